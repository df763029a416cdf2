// The cost of each row, in the scope that the user chose.

import type { Range } from "./executions";
import type { Costs } from "./format";
import type { Instructions } from "./waves";

export function meanCosts({ hits, latency, stall, idle, exposed }: Costs): Costs {
  const mean = (totals: number[]): number[] => totals.map((total, row) => total / (hits[row] || 1));
  return {
    hits,
    latency: mean(latency),
    stall: mean(stall),
    idle: mean(idle),
    exposed: exposed && mean(exposed),
  };
}

/** Part of one wave, by the formulas of `wavelens stats`, so that all waves add up to its totals. */
export function rangeCosts(
  rows: number,
  begin: number,
  detail: Instructions,
  { first, end }: Range,
): Costs {
  const zeros = (): number[] => new Array<number>(rows).fill(0);
  const costs = { hits: zeros(), latency: zeros(), stall: zeros(), idle: zeros() };
  for (let at = 0, busyUntil = begin; at < end; at++) {
    const row = detail.row[at];
    if (row < 0) continue;
    if (at >= first) {
      costs.hits[row]++;
      costs.latency[row] += detail.duration[at];
      costs.stall[row] += detail.stall[at];
      costs.idle[row] += Math.max(0, detail.time[at] - busyUntil);
    }
    busyUntil = Math.max(busyUntil, detail.time[at] + detail.duration[at]);
  }
  return costs;
}
