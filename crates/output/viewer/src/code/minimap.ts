// The heat of the whole listing in one strip. A click goes to the costliest row nearby.

import { shownCost } from "../data/costs";
import { selectRow } from "../navigate";
import type { Selection } from "../selection";
import { element, oncePerFrame } from "../ui/dom";
import { themeColour } from "../ui/theme";
import { LINE_PX } from "../ui/virtual-list";
import type { Lines } from "./lines";

const WIDTH_PX = 20;
const REACH_PX = 4;

export function minimap(selection: Selection, lines: Lines, list: HTMLElement): HTMLElement {
  const canvas = element("canvas", { title: "Latency over the whole listing" });
  const contentHeight = (): number => Math.max(lines.all.length * LINE_PX, canvas.height);
  const top = (row: number): number =>
    (lines.ofRow[row] * LINE_PX * canvas.height) / contentHeight();
  const draw = oncePerFrame(() => {
    [canvas.width, canvas.height] = [WIDTH_PX, list.clientHeight];
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const { costs, marked, matches } = selection;
    const scale = canvas.height / list.scrollHeight;
    pen.fillStyle = themeColour("border");
    pen.fillRect(0, list.scrollTop * scale, WIDTH_PX, Math.max(3, list.clientHeight * scale));
    pen.fillStyle = themeColour("heat");
    lines.ofRow.forEach((_, row) => {
      const share = shownCost(costs, "latency", [row]) / costs.peak;
      pen.fillRect(5, Math.floor(top(row)), (WIDTH_PX - 5) * Math.sqrt(share), 2);
    });
    pen.fillStyle = themeColour("accent");
    for (const row of [...marked, ...matches.rows]) pen.fillRect(0, Math.floor(top(row)), 4, 2);
  });
  canvas.onclick = ({ offsetY }) => {
    const { latency } = selection.costs;
    const reach = Math.max(REACH_PX, canvas.height / lines.all.length);
    const near = [...latency.keys()].filter((row) => Math.abs(top(row) - offsetY) <= reach);
    if (near.length)
      selectRow(
        selection,
        near.reduce((best, row) => (latency[row] > latency[best] ? row : best)),
      );
  };
  // It also serves as the scroll bar.
  canvas.onpointerdown = ({ pointerId }) => canvas.setPointerCapture(pointerId);
  canvas.onpointermove = ({ pointerId, offsetY }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    list.scrollTop = (offsetY / canvas.height) * list.scrollHeight - list.clientHeight / 2;
  };
  list.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(list);
  selection.store.watch(["costs", "theme", "search", "line", "file", "finding", "order"], draw);
  return element("div", { className: "minimap" }, canvas);
}
