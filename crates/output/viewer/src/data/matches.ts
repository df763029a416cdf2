// What a search finds.

import type { Trace } from "./trace";

export interface Query {
  /** Whether a text has it. */
  isIn(text: string | null | undefined): boolean;
  /** Whether it is an address, whole as the commands take it or the start of a hexadecimal one. */
  names(codeObject: number, address: string): boolean;
}

export function parseQuery(query: string): Query | null {
  const wanted = query.trim().toLowerCase();
  const [, object, address] = /^(?:(0x[\da-f]+|\d+):)?(0x[\da-f]+|\d+)$/.exec(wanted) ?? [];
  const whole = address && `0x${BigInt(address).toString(16)}`;
  if (!wanted) return null;
  return {
    isIn: (text) => text?.toLowerCase().includes(wanted) ?? false,
    names: (codeObject, own) =>
      own.startsWith(wanted) || (own === whole && (!object || Number(object) === codeObject)),
  };
}

export interface Matches {
  /** Those whose instruction, address, function, `file:line` or source text has the query. */
  rows: Set<number>;
  /** The source lines that have it, and no code. */
  lines: { file: number; line: number }[];
}

export function findMatches(trace: Trace, text: string): Matches {
  const query = parseQuery(text);
  if (!query) return { rows: new Set(), lines: [] };
  const { rows, stacks } = trace.data;
  const inSource = stacks.map((frames) =>
    frames.some((frame) =>
      [frame.function, trace.place(frame), trace.sourceText(frame)].some((it) => query.isIn(it)),
    ),
  );
  const isMatch = (row: number): boolean =>
    query.isIn(rows.text[row]) ||
    query.names(rows.codeObject[row], rows.address[row]) ||
    inSource[rows.stack[row]];
  const lines = trace.sourceLines.flatMap((texts, file) =>
    texts.flatMap((own, at) =>
      query.isIn(own) && !trace.lineRows[file].has(at + 1) ? [{ file, line: at + 1 }] : [],
    ),
  );
  return { rows: new Set([...rows.text.keys()].filter(isMatch)), lines };
}
