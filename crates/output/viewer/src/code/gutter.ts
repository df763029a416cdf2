// Left of the disassembly: brackets around loops, and arrows from waits to what they waited for.

import type { Selection } from "../selection";
import { fill, svg } from "../ui/dom";
import { LINE_PX } from "../ui/virtual-list";
import type { Lines } from "./lines";

const WIDTH_PX = 52;
/** Waits with less of the latency than this have arrows only while they are selected. */
const ALWAYS_SHOWN_SHARE = 0.01;

export function gutter({ trace, store }: Selection, lines: Lines): SVGElement {
  const { loops, waits, costs, total } = trace.data;
  const middle = (row: number): number => (lines.ofRow[row] + 0.5) * LINE_PX;
  const bracket = ({ first, last, depth }: (typeof loops)[number]): SVGElement =>
    svg("path", {
      class: "bracket",
      d: `M${9 + 4 * Math.min(depth, 3)} ${middle(first) - LINE_PX}h-5V${middle(last)}h5`,
    });
  const arrow = (wait: number, source: number, className: string): SVGElement => {
    const reach = Math.min(34, 9 + 4 * Math.log2(1 + Math.abs(wait - source)));
    const [edge, from, to] = [WIDTH_PX - 2, middle(wait), middle(source)];
    const turn = Math.sign(to - from) * 4;
    const shaft = `M${edge} ${from}h${4 - reach}q-4 0-4 ${turn}V${to - turn}q0 ${turn} 4 ${turn}H${edge}`;
    return svg("path", { class: className, d: `${shaft}m-4-3l4 3l-4 3` });
  };
  const drawing = svg("svg", { class: "gutter", width: WIDTH_PX });
  store.watch(["row"], () => {
    const arrows = waits.flatMap(({ row, sources }) =>
      sources.flatMap((source, rank) => {
        if ([row, source.row].includes(store.state.row ?? -1))
          return [arrow(row, source.row, "arrow selected")];
        return rank === 0 && costs.latency[row] >= total.latency * ALWAYS_SHOWN_SHARE
          ? [arrow(row, source.row, "arrow")]
          : [];
      }),
    );
    fill(drawing, ...loops.map(bracket), ...arrows);
  });
  return drawing;
}
