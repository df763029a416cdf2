// The lines of the disassembly: instructions, under the headings of symbols and loops.

import type { Dispatch } from "../data/format";
import { groupBy } from "../data/sorted";

export type Line = { row: number; heading?: { className: string; name: string; summary: string } };

export class Lines {
  all: Line[] = [];
  /** The line of each row that is shown. */
  ofRow: number[] = [];
  private readonly headings: Map<number, Line[]>;

  constructor({ symbols, loops }: Dispatch) {
    this.headings = groupBy(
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
  }

  arrange(rows: number[], hasHeadings: boolean): void {
    [this.all, this.ofRow] = [[], []];
    for (const row of rows) {
      if (hasHeadings) this.all.push(...(this.headings.get(row) ?? []));
      this.ofRow[row] = this.all.push({ row }) - 1;
    }
  }
}
