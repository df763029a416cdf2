// Left of the disassembly: brackets around loops, and arrows along dependences.

import type { Selection } from "../selection";
import { fill, svg } from "../ui/dom";
import { LINE_PX } from "../ui/virtual-list";
import { dependencesOf } from "./dependences";
import type { Lines } from "./lines";

const WIDTH_PX = 42;
/** Waits with less of the latency than this have arrows only while they are selected. */
const ALWAYS_SHOWN_SHARE = 0.01;
const MOST_ARROWS = 64;

export function gutter(selection: Selection, lines: Lines): SVGElement {
  const { trace, store } = selection;
  const { loops, waits, costs, totalLatency } = trace.data;
  const middle = (row: number): number => (lines.ofRow[row] + 0.5) * LINE_PX;
  const bracket = ({ first, last, depth }: (typeof loops)[number]): SVGElement =>
    svg("path", {
      class: "bracket",
      d: `M${9 + 4 * Math.min(depth, 3)} ${middle(first) - LINE_PX}h-5V${middle(last)}h5`,
    });
  const arrow = (tail: number, head: number, className: string, shiftPx = 0): SVGElement => {
    const reach = Math.min(30, 8 + 3 * Math.log2(1 + Math.abs(tail - head)));
    const [edge, from, to] = [WIDTH_PX - 2, middle(tail), middle(head) + shiftPx];
    const turn = Math.sign(to - from) * 4;
    const shaft = `M${edge} ${from}h${4 - reach}q-4 0-4 ${turn}V${to - turn}q0 ${turn} 4 ${turn}H${edge}`;
    return svg("path", { class: className, d: `${shaft}m-4-3l4 3l-4 3` });
  };
  const drawing = svg("svg", { class: "gutter", width: WIDTH_PX });
  const costly = waits.filter(
    ({ row, sources }) => sources.length && costs.latency[row] >= totalLatency * ALWAYS_SHOWN_SHARE,
  );
  store.watch(["row", "instruction", "waves", "order", "finding"], () => {
    const { row, order } = store.state;
    if (order !== "address") return fill(drawing);
    const selected = (row === null ? [] : dependencesOf(selection, row)).flatMap(
      ({ kind, isInward, others }) =>
        others.slice(0, MOST_ARROWS).map(({ row: other, isMinor }) => {
          const [from, to] = isInward ? [other, row ?? other] : [row ?? other, other];
          return arrow(from, to, `arrow selected ${kind}${isMinor ? " minor" : ""}`);
        }),
    );
    const { rows = [], before = null, insertion } = selection.finding?.edit ?? {};
    const moves =
      before === null || insertion
        ? []
        : rows.map((moved) => arrow(moved, before, "arrow edit", -LINE_PX / 2));
    const faint = costly
      .filter((wait) => wait.row !== row)
      .map((wait) => arrow(wait.row, wait.sources[0].row, "arrow"));
    fill(drawing, ...loops.map(bracket), ...faint, ...selected.reverse(), ...moves);
  });
  return drawing;
}
