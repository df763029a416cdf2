// Latency by inline stack: callers above, and the instructions themselves at the bottom.

import { kindColour } from "./data/kinds";
import { groupBy, sum } from "./data/sorted";
import type { Trace } from "./data/trace";
import { showRow } from "./navigate";
import type { Selection } from "./selection";
import { div, element, fill, link, span } from "./ui/dom";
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
  let paths: string[][] | undefined;
  let focus: string[] = [];

  const zoomTo = (names: string[]): void => {
    focus = names;
    draw();
  };
  const boxes = (rows: number[], above: string[], shownCycles: number): HTMLElement[] => {
    const { latency, totalLatency } = selection.costs;
    const whole = sum(rows, (row) => latency[row]);
    const groups = [...groupBy(rows, (row) => paths?.[row][above.length])];
    const sized = groups.map(([name, own]) => ({
      name,
      own,
      cycles: sum(own, (row) => latency[row]),
    }));
    return sized
      .sort((a, b) => b.cycles - a.cycles)
      .flatMap(({ name, own, cycles }) => {
        if (name === undefined || cycles < shownCycles * NARROWEST_SHARE) return [];
        const names = [...above, name];
        const hottest = own.reduce((best, row) => (latency[row] > latency[best] ? row : best));
        const isLeaf = paths?.[hottest].length === names.length;
        const box = element(
          "button",
          {
            className: isLeaf ? "box leaf" : "box",
            style: isLeaf
              ? `--kind:${kindColour(trace.data.rows.kind[hottest])}`
              : `--share:${Math.round((45 * cycles) / shownCycles) + 22}%`,
            title: `${name}\n${counted(cycles, "cycle")}, ${percent(cycles, totalLatency)}\nClick to ${isLeaf ? "see the code" : "zoom"}`,
            onclick: () => (isLeaf ? showRow(selection, hottest) : zoomTo(names)),
          },
          span("", name),
          span("share", percent(cycles, totalLatency)),
        );
        box.classList.toggle("selected", own.includes(store.state.row ?? -1));
        return [
          element(
            "div",
            { className: "stack", style: `width:${(100 * cycles) / whole}%` },
            box,
            div("callees", ...boxes(own, names, shownCycles)),
          ),
        ];
      });
  };
  const draw = (): void => {
    if (store.state.view !== "flame") return;
    const { latency, scope } = selection.costs;
    const all = (paths ??= latency.map((_, row) => path(trace, row)));
    const rows = [...all.keys()].filter(
      (row) => latency[row] > 0 && focus.every((name, depth) => all[row][depth] === name),
    );
    fill(
      trail,
      span("muted grow", `Latency of ${scope}, by inline stack`),
      focus.length > 0 && link("Zoom out", () => zoomTo([])),
    );
    fill(
      graph,
      ...boxes(
        rows,
        [],
        sum(rows, (row) => latency[row]),
      ),
      !rows.length && div("empty", "No instruction here is matched to code."),
    );
  };
  store.watch(["view", "costs", "row"], draw);
  return div("pane flame", trail, graph);
}
