// Finds rows, iterations and dependencies among the instructions that a wave executed.

import type { Loop } from "./format";
import { partitionPoint } from "./sorted";
import type { Instructions } from "./waves";

/** Indexes of instructions; `end` is one past the last. */
export interface Range {
  first: number;
  end: number;
}

export type Direction = 1 | -1;

export function endTime({ time, stall, duration }: Instructions, index: number): number {
  return time[index] + Math.max(stall[index], duration[index]);
}

/** The nearest execution of `row` beyond `index`, or -1. */
export function nextExecution(
  detail: Instructions,
  row: number,
  index: number,
  direction: Direction,
): number {
  if (direction > 0) return detail.row.indexOf(row, index + 1);
  return index > 0 ? detail.row.lastIndexOf(row, index - 1) : -1;
}

export function executions(detail: Instructions, row: number): number[] {
  const found = [];
  for (let at = detail.row.indexOf(row); at >= 0; at = detail.row.indexOf(row, at + 1))
    found.push(at);
  return found;
}

/** The iteration of `loop` that holds the instruction `index`, and its number in the wave. */
export function iterationAt(
  detail: Instructions,
  loop: Loop,
  index: number,
): (Range & { number: number; of: number }) | null {
  const starts = executions(detail, loop.header);
  const number = partitionPoint(starts.length, (at) => starts[at] <= index);
  if (number === 0) return null;
  const first = starts[number - 1];
  // Calls leave the loop's rows and come back, so its end is found from the far side.
  let end = starts[number] ?? detail.row.length;
  while (detail.row[end - 1] < loop.first || detail.row[end - 1] > loop.last) end--;
  return index < end ? { first, end, number, of: starts.length } : null;
}

/** The operations that the wait at `index` waited for. */
export function waitedFor({ waitedFor: pairs }: Instructions, index: number): number[] {
  const found = [];
  let at = 2 * partitionPoint(pairs.length / 2, (pair) => pairs[2 * pair] < index);
  for (; pairs[at] === index; at += 2) found.push(pairs[at + 1]);
  return found;
}
