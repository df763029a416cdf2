// Finds rows, iterations and waits in the account of a wave.

import { CHARGED, ESTIMATED, type Instructions } from "./instructions";
import { lastAtOrBefore, partitionPoint } from "./sorted";

/** Indexes of instructions; `end` is one past the last. */
export interface Range {
  first: number;
  end: number;
}

export interface Iteration extends Range {
  /** Its place among the wave's. */
  at: number;
  loopNumber: number;
  /** From 1, in its visit to the loop. */
  number: number;
  of: number;
}

export type Direction = 1 | -1;

export function endTime({ time, stall, busy }: Instructions, index: number): number {
  return time[index] + stall[index] + busy[index];
}

/** From the start of the first turn to the end of the last, in a wave that starts at `begin`. */
export function spanOf(
  detail: Instructions,
  begin: number,
  { first, end }: Range,
): [number, number] {
  return [first ? endTime(detail, first - 1) : begin, endTime(detail, end - 1)];
}

export function executions(detail: Instructions, row: number): number[] {
  const found = [];
  for (let at = detail.row.indexOf(row); at >= 0; at = detail.row.indexOf(row, at + 1))
    found.push(at);
  return found;
}

function neighbour(
  { iterations: { loop } }: Instructions,
  at: number,
  direction: Direction,
): number {
  if (direction > 0) return loop.indexOf(loop[at], at + 1);
  return at > 0 ? loop.lastIndexOf(loop[at], at - 1) : -1;
}

function iteration(detail: Instructions, at: number): Iteration | null {
  if (at < 0) return null;
  const { loop, index, first, end } = detail.iterations;
  let last = at;
  for (let next; index[(next = neighbour(detail, last, 1))] > 0;) last = next;
  const [number, of] = [index[at] + 1, index[last] + 1];
  return { at, loopNumber: loop[at], number, of, first: first[at], end: end[at] };
}

/** The iteration of the innermost loop that holds the instruction `index`. */
export function iterationAt(detail: Instructions, index: number): Iteration | null {
  let at = lastAtOrBefore(detail.iterations.first, index);
  while (at >= 0 && detail.iterations.end[at] <= index) at--;
  return iteration(detail, at);
}

/** The wave's next or previous iteration of the same loop. */
export function nextIteration(
  detail: Instructions,
  { at }: Iteration,
  direction: Direction,
): Iteration | null {
  return iteration(detail, neighbour(detail, at, direction));
}

/** From an instruction outside the loops: the first iteration after it, or the last one before. */
export function iterationBeyond(
  detail: Instructions,
  index: number,
  direction: Direction,
): Iteration | null {
  const { first } = detail.iterations;
  const at = lastAtOrBefore(first, index) + Number(direction > 0);
  return at < first.length ? iteration(detail, at) : null;
}

export interface Awaited {
  index: number;
  /** Whether it was the last to finish, or is taken to be. */
  isCharged: boolean;
  isEstimate: boolean;
}

/** The operations that the wait at `index` proved finished, those charged with it first. */
export function waitedFor(
  { links: { wait, operation, flags } }: Instructions,
  index: number,
): Awaited[] {
  const found = [];
  for (let at = partitionPoint(wait.length, (at) => wait[at] < index); wait[at] === index; at++) {
    const [isCharged, isEstimate] = [CHARGED, ESTIMATED].map((flag) => (flags[at] & flag) > 0);
    found.push({ index: operation[at], isCharged, isEstimate });
  }
  return found.sort((a, b) => Number(b.isCharged) - Number(a.isCharged));
}
