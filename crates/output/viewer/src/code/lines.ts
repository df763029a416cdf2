// The lines of the disassembly: instructions, under the headings of symbols and loops.

import type { Dispatch } from "../data/format";
import { groupBy } from "../data/sorted";

export type Line = { row: number; heading?: { className: string; name: string; summary: string } };

export class Lines {
  readonly all: Line[] = [];
  /** The line of each row. */
  readonly ofRow: number[] = [];

  constructor({ symbols, loops, rows }: Dispatch) {
    const headings = groupBy(
      [
        ...symbols.map(({ first, name }) => ({
          row: first,
          heading: { className: "symbol", name, summary: "" },
        })),
        ...loops
          .toSorted((a, b) => a.depth - b.depth)
          .map(({ first, name, summary }) => ({
            row: first,
            heading: { className: "loop", name, summary },
          })),
      ],
      ({ row }) => row,
    );
    for (const row of rows.text.keys()) {
      this.all.push(...(headings.get(row) ?? []));
      this.ofRow.push(this.all.push({ row }) - 1);
    }
  }
}
