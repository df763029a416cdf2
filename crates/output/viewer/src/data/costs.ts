// The cost of each row, in the scope that the user chose.

import type { Range } from "./executions";
import type { Costs } from "./format";
import type { Instructions } from "./instructions";
import { sum } from "./sorted";

export type Figure = "latency" | "stall" | "idle" | "exposed";

export interface ScopedCosts extends Costs {
  /** In words, what was added up. */
  scope: string;
  /** Whether figures are shown for each hit. The columns hold sums all the same. */
  isMean: boolean;
  totalLatency: number;
  /** The most that a row shows of latency and idle cycles together. */
  peak: number;
}

/** What some rows show together. A mean is over all their hits, as in `wavelens stats`. */
export function shownCost(
  costs: Costs & { isMean: boolean },
  figure: Figure,
  rows: number[],
): number {
  const total = sum(rows, (row) => costs[figure]?.[row] ?? 0);
  return costs.isMean ? total / (sum(rows, (row) => costs.hits[row]) || 1) : total;
}

/** Part of one wave. All waves add up to the totals of `wavelens stats`. */
export function rangeCosts(rows: number, detail: Instructions, { first, end }: Range): Costs {
  const zeros = (): number[] => new Array<number>(rows).fill(0);
  const costs = { hits: zeros(), latency: zeros(), stall: zeros(), idle: zeros(), exposed: null };
  for (let at = first; at < end; at++) {
    const row = detail.row[at];
    if (row < 0) continue;
    costs.hits[row]++;
    costs.latency[row] += detail.costs.latency[at];
    costs.stall[row] += detail.costs.stall[at];
    costs.idle[row] += detail.costs.idle[at];
  }
  return costs;
}
