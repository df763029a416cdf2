// Under the disassembly: where the selected row comes from, and its links to waits.

import { sum } from "../data/sorted";
import { selectRow } from "../navigate";
import type { Selection } from "../selection";
import { type Child, div, fill, link, span } from "../ui/dom";
import { count, percent } from "../ui/numbers";

function figures({ trace }: Selection, row: number): string {
  const { costs, hasStallAndIdle } = trace.data;
  if (!costs.hits[row]) return "Never executed.";
  const means = Object.entries({
    latency: costs.latency,
    idle: hasStallAndIdle && costs.idle,
    exposed: costs.exposed,
  }).flatMap(([name, totals]) =>
    totals ? [`${name} ${count(totals[row] / costs.hits[row])}`] : [],
  );
  const loop = trace.loopsAround(row).at(-1);
  return `${loop ? `${loop.name}. ` : ""}Mean cycles: ${means.join(", ")}.`;
}

function dependencies(selection: Selection, row: number): Child[] {
  const { trace } = selection;
  const to = (other: number, more = ""): HTMLElement =>
    link(`${trace.data.rows.address[other]} ${trace.mnemonic(other)}${more}`, () =>
      selectRow(selection, other),
    );
  const sources = trace.waits.get(row)?.sources ?? [];
  const charged = sum(sources, ({ cycles }) => cycles);
  if (sources.length)
    return [
      span("muted", "Waits for"),
      ...sources.map((source) => to(source.row, ` (${percent(source.cycles, charged)})`)),
    ];
  const waits = trace.data.waits.filter((wait) =>
    wait.sources.some((source) => source.row === row),
  );
  return waits.length ? [span("muted", "Awaited at"), ...waits.map((wait) => to(wait.row))] : [];
}

export function rowDetails(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  const details = div("details");
  store.watch(["row"], () => {
    const { row } = store.state;
    if (row === null)
      return fill(
        details,
        div(
          "muted",
          "Click an instruction for its source and waits; double-click to see it in the timeline.",
        ),
      );
    const stack = trace
      .frames(row)
      .flatMap((frame, depth) => [
        span("muted", depth ? "←" : "From"),
        link(trace.place(frame), () => store.set({ file: frame.file, line: frame.line })),
      ]);
    fill(
      details,
      div("", span("", figures(selection, row)), ...stack),
      div("", ...dependencies(selection, row)),
    );
  });
  return details;
}
