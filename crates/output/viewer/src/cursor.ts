// Moves through the list that is in view: the disassembly, or the diff.

import type { Direction } from "./data/executions";
import { clamp } from "./data/sorted";
import { showRow } from "./navigate";
import type { Selection } from "./selection";

export interface Cursor {
  readonly current: number | null;
  readonly length: number;
  /** The lines that the search finds, in order. */
  readonly matches: number[];
  /** The lines that matter, the most first. */
  readonly ranked: number[];
  select(line: number): void;
}

export function cursorOf(selection: Selection): Cursor {
  const {
    state,
    diff,
    trace,
    costs: { latency },
  } = selection;
  if (diff && state.view === "diff") return diff;
  return {
    current: state.row,
    length: trace.rowCount,
    matches: [...selection.matches],
    get ranked() {
      return [...latency.keys()]
        .filter((row) => latency[row] > 0)
        .sort((a, b) => latency[b] - latency[a]);
    },
    select: (row) => showRow(selection, row),
  };
}

export function stepLine(selection: Selection, direction: Direction): void {
  const cursor = cursorOf(selection);
  const next = cursor.current === null ? (cursor.ranked.at(0) ?? 0) : cursor.current + direction;
  if (cursor.length) cursor.select(clamp(next, 0, cursor.length - 1));
}

export function stepRank(selection: Selection, direction: Direction): void {
  const cursor = cursorOf(selection);
  const { ranked, current } = cursor;
  if (ranked.length)
    cursor.select(ranked[clamp(ranked.indexOf(current ?? -1) + direction, 0, ranked.length - 1)]);
}

export function stepMatch(selection: Selection, direction: Direction): void {
  const cursor = cursorOf(selection);
  const { current, matches } = cursor;
  const lines = direction > 0 ? matches : matches.toReversed();
  const next =
    lines.find((line) => current === null || (line - current) * direction > 0) ?? lines.at(0);
  if (next !== undefined) cursor.select(next);
}
