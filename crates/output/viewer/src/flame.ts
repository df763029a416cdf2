// Latency by inline stack: callers above, and the instructions themselves at the bottom.

import { shownCost } from "./data/costs";
import { kindColour } from "./data/kinds";
import { groupBy, sum } from "./data/sorted";
import type { Trace } from "./data/trace";
import { showRow } from "./navigate";
import type { Selection } from "./selection";
import { div, element, fill, keepingFocus, link, span } from "./ui/dom";
import { counted, percent } from "./ui/numbers";

/** Boxes with less than this share of the width are not drawn. */
const NARROWEST_SHARE = 0.002;

/** The names above a row. Loops stand in for an inline stack where there is none. */
function path(trace: Trace, row: number): string[] {
  const { symbols, stacks, rows } = trace.data;
  const symbol = symbols.find(({ first, end }) => first <= row && row < end)?.name ?? "(no symbol)";
  const frames = stacks[rows.stack[row]].toReversed().flatMap((frame, depth) => {
    const line = `${trace.place(frame)} ${trace.sourceText(frame)?.trim() ?? ""}`.trim();
    return depth > 0 && frame.function ? [frame.function, line] : [line];
  });
  const callers = frames.length ? frames : trace.loopsAround(row).map(({ name }) => name);
  return [symbol, ...callers, trace.mnemonic(row)];
}

export function flameGraph(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  const [graph, trail] = [div("graph"), div("toolbar")];
  let paths: string[][] = [];
  const latencyOf = (rows: number[]): number => sum(rows, (row) => selection.costs.latency[row]);
  const zoomTo = (names: string[]): void => store.set({ zoom: names.join("\n") });

  const box = (names: string[], rows: number[], widthShare: number): HTMLElement => {
    const { costs } = selection;
    const hottest = rows.reduce((best, row) =>
      costs.latency[row] > costs.latency[best] ? row : best,
    );
    const [name, isLeaf] = [names[names.length - 1], paths[hottest].length === names.length];
    const share = percent(latencyOf(rows), costs.totalLatency);
    const cycles = counted(shownCost(costs, "latency", rows), "cycle");
    const made = element(
      "button",
      {
        className: isLeaf ? "box leaf" : "box",
        style: isLeaf
          ? `--kind:${kindColour(trace.data.rows.kind[hottest])}`
          : `--share:${Math.round(45 * widthShare) + 22}%`,
        ariaLabel: `${name}, ${share}`,
        title: `${name}\n${cycles}${costs.isMean ? " for each hit" : ""}, ${share} of all latency\nClick to ${isLeaf ? "see the code" : "zoom"}`,
        onclick: () => (isLeaf ? showRow(selection, hottest) : zoomTo(names)),
      },
      span("", name),
      span("share", costs.isMean ? cycles : share),
    );
    made.classList.toggle("selected", rows.includes(store.state.row ?? -1));
    return made;
  };
  /** The callers in `focus` fill the width, and keep their figures. */
  const stacks = (
    rows: number[],
    above: string[],
    focus: string[],
    shownCycles: number,
  ): HTMLElement[] => {
    const caller = focus.at(above.length);
    const whole = latencyOf(rows);
    const groups = [...groupBy(rows, (row) => paths[row].at(above.length))];
    return groups
      .map(([name, own]) => ({ name, own, cycles: latencyOf(own) }))
      .sort((a, b) => b.cycles - a.cycles)
      .flatMap(({ name, own, cycles }) => {
        const isShown =
          caller === undefined ? cycles >= shownCycles * NARROWEST_SHARE : name === caller;
        if (name === undefined || !isShown) return [];
        const [names, full] = [[...above, name], caller === undefined ? shownCycles : cycles];
        return element(
          "div",
          {
            className: "stack",
            style: `width:${caller === undefined ? (100 * cycles) / whole : 100}%`,
          },
          box(names, own, cycles / full),
          div("callees", ...stacks(own, names, focus, full)),
        );
      });
  };
  const draw = (): void => {
    if (store.state.view !== "flame") return;
    const { latency, scope, isMean } = selection.costs;
    if (!paths.length) paths = latency.map((_, row) => path(trace, row));
    const rows = [...paths.keys()].filter((row) => latency[row] > 0);
    const wanted = store.state.zoom ? store.state.zoom.split("\n") : [];
    const exists = rows.some((row) => wanted.every((name, depth) => paths[row][depth] === name));
    const focus = exists ? wanted : [];
    fill(
      trail,
      span(
        "muted grow",
        `Latency of ${scope}, by inline stack${isMean ? "; the widths are of the totals" : ""}`,
      ),
      focus.length > 0 && link("Zoom out", () => zoomTo([])),
    );
    fill(
      graph,
      ...stacks(rows, [], focus, latencyOf(rows)),
      !rows.length && div("empty", "No instruction here is matched to code."),
    );
  };
  const pane = div("pane flame", trail, graph);
  store.watch(["view", "costs", "row", "zoom"], () => keepingFocus(pane, draw));
  return pane;
}
