// Just enough colour to read C++, Python and assembly, a line at a time.

import { clamp } from "../data/sorted";
import { type Child, span } from "../ui/dom";

const KEYWORDS =
  /\b(?:if|elif|else|for|while|do|return|break|continue|def|class|struct|template|typename|const|constexpr|static|inline|void|auto|using|import|with)\b/;

/** The part of a line from one place to another. */
export function highlighted(line: string, path: string, from: number, to: number): Child[] {
  const comment = line.search(
    path.endsWith(".py") ? /#/ : /\.s$/i.test(path) ? /;|\/\// : /\/\/|^\s*\/\*/,
  );
  const codeEnd = comment < 0 ? to : clamp(comment, from, to);
  const pieces = line.slice(from, codeEnd).split(new RegExp(`(${KEYWORDS.source})`));
  return [
    ...pieces.map((piece, at) => (at % 2 ? span("keyword", piece) : piece)),
    codeEnd < to && span("muted", line.slice(codeEnd, to)),
  ];
}
