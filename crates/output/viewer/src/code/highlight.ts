// Just enough colour to read C++, Python and assembly, a line at a time.

import { type Child, span } from "../ui/dom";

const KEYWORDS =
  /\b(?:if|elif|else|for|while|do|return|break|continue|def|class|struct|template|typename|const|constexpr|static|inline|void|auto|using|import|with)\b/;

export function highlighted(line: string, path: string): Child[] {
  const comment = line.search(
    path.endsWith(".py") ? /#/ : /\.s$/i.test(path) ? /;|\/\// : /\/\/|^\s*\/\*/,
  );
  const code = comment < 0 ? line : line.slice(0, comment);
  const pieces = code.split(new RegExp(`(${KEYWORDS.source})`));
  return [
    ...pieces.map((piece, at) => (at % 2 ? span("keyword", piece) : piece)),
    comment >= 0 && span("muted", line.slice(comment)),
  ];
}
