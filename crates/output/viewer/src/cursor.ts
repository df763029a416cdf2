// Moves through the list that is in view: the disassembly, or the diff.

import type { Direction } from "./data/executions";
import { clamp } from "./data/sorted";
import { selectLine, showRow } from "./navigate";
import type { Selection } from "./selection";

export interface Cursor {
  readonly current: number | null;
  /** In the order in which they are shown. */
  readonly lines: number[];
  /** The lines that the search finds, in order. */
  readonly matches: number[];
  /** The lines that matter, the most first. */
  readonly ranked: number[];
  select(line: number): void;
}

/** In the code, the source lines that only the search finds are numbered after the rows. */
export function cursorOf(selection: Selection): Cursor {
  const { state, diff, trace, matches, costs } = selection;
  if (diff && state.view === "diff") return diff;
  const inSource = matches.lines.findIndex(
    ({ file, line }) => file === state.file && line === state.line,
  );
  return {
    current: inSource < 0 ? state.row : trace.rowCount + inSource,
    get lines() {
      return selection.orderedRows();
    },
    matches: [...matches.rows, ...matches.lines.map((_, at) => trace.rowCount + at)],
    get ranked() {
      const { latency } = costs;
      return [...latency.keys()]
        .filter((row) => latency[row] > 0)
        .sort((a, b) => latency[b] - latency[a]);
    },
    select(at) {
      if (at < trace.rowCount) return showRow(selection, at);
      const { file, line } = matches.lines[at - trace.rowCount];
      selectLine(selection, file, line);
    },
  };
}

function stepAmong(cursor: Cursor, lines: number[], direction: Direction): void {
  const next = lines.indexOf(cursor.current ?? -1) + direction;
  if (lines.length) cursor.select(lines[clamp(next, 0, lines.length - 1)]);
}

export function stepLine(selection: Selection, direction: Direction): void {
  const cursor = cursorOf(selection);
  stepAmong(
    cursor,
    cursor.current === null && cursor.ranked.length ? cursor.ranked : cursor.lines,
    direction,
  );
}

export function stepRank(selection: Selection, direction: Direction): void {
  const cursor = cursorOf(selection);
  stepAmong(cursor, cursor.ranked, direction);
}

export function stepMatch(selection: Selection, direction: Direction): void {
  const cursor = cursorOf(selection);
  const { current, matches } = cursor;
  const lines = direction > 0 ? matches : matches.toReversed();
  const next =
    lines.find((line) => current === null || (line - current) * direction > 0) ?? lines.at(0);
  if (next !== undefined) cursor.select(next);
}
