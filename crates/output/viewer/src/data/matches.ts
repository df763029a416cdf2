import type { Trace } from "./trace";

/** The rows whose instruction, address, function, `file:line` or source text has `query`. */
export function matchingRows(trace: Trace, query: string): number[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const has = (text: string | null | undefined): boolean =>
    text?.toLowerCase().includes(wanted) ?? false;
  const { rows, stacks } = trace.data;
  const inSource = stacks.map((frames) =>
    frames.some(
      (frame) => has(frame.function) || has(trace.place(frame)) || has(trace.sourceText(frame)),
    ),
  );
  return [...rows.text.keys()].filter(
    (row) =>
      has(rows.text[row]) || rows.address[row].startsWith(wanted) || inSource[rows.stack[row]],
  );
}
