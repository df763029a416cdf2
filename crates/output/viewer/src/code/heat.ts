import { kindColour, KINDS, stallKind } from "../data/kinds";
import { sum } from "../data/sorted";
import type { Selection } from "../selection";
import { element } from "../ui/dom";
import { count } from "../ui/numbers";

/** Without a kind, they are idle. */
type Part = [cycles: number, kind: number | null];

/** The latency that some rows show together, by kind. */
export function partsOf({ trace, costs }: Selection, rows: number[]): Part[] {
  const byKind = KINDS.map(() => 0);
  for (const row of rows) {
    const [kind, stalled] = [
      trace.data.rows.kind[row],
      Math.min(costs.stall[row], costs.latency[row]),
    ];
    byKind[kind] += costs.latency[row] - stalled;
    byKind[stallKind(kind)] += stalled;
  }
  const hits = costs.isMean ? sum(rows, (row) => costs.hits[row]) : 1;
  return byKind.map((cycles, kind) => [cycles / hits, kind]);
}

/** A number beside a bar whose full length is `peak` cycles. */
export function heatCell(value: number, parts: Part[], peak: number): HTMLElement {
  const bars = parts
    .filter(([cycles]) => cycles > 0)
    .map(([cycles, kind]) =>
      element("i", { style: `width:${(100 * cycles) / peak}%;background:${kindColour(kind)}` }),
    );
  return element(
    "span",
    { className: "heat" },
    element("b", {}, count(value)),
    element("span", { className: "bar" }, ...bars),
  );
}
