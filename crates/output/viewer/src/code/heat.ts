import { element } from "../ui/dom";
import { count } from "../ui/numbers";

/** A number on a bar whose parts are cycles and colours, and whose full length is `peak` cycles. */
export function heatCell(
  value: number,
  parts: [cycles: number, colour: string][],
  peak: number,
): HTMLElement {
  const bars = parts
    .filter(([cycles]) => cycles > 0)
    .map(([cycles, colour]) =>
      element("i", { style: `width:${(100 * cycles) / peak}%;background:${colour}` }),
    );
  return element(
    "span",
    { className: "heat" },
    element("b", {}, count(value)),
    element("span", { className: "bar" }, ...bars),
  );
}
