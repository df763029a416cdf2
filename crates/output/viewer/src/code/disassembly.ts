// The instructions with their costs.

import { kindColour, PIPES, stallKind } from "../data/kinds";
import { largest } from "../data/sorted";
import { selectRow, setScope, showInTimeline } from "../navigate";
import type { Selection } from "../selection";
import { choice } from "../ui/choice";
import { type Child, div, element, span, swatch } from "../ui/dom";
import { count, counted, percent } from "../ui/numbers";
import { VirtualList } from "../ui/virtual-list";
import { gutter } from "./gutter";
import { heatCell } from "./heat";
import { type Line, Lines } from "./lines";
import { minimap } from "./minimap";
import { rowDetails } from "./row-details";

function costCells({ costs, trace, state }: Selection, row: number): Child[] {
  if (!costs.hits[row]) return [];
  const [latency, stall, idle, kind] = [
    costs.latency[row],
    costs.stall[row],
    costs.idle[row],
    trace.data.rows.kind[row],
  ];
  const stalled = kind < PIPES ? Math.min(stall, latency) : 0;
  const optional = (cycles: number): string =>
    trace.data.hasStallAndIdle && cycles ? count(cycles) : "";
  return [
    span("number hits", count(costs.hits[row])),
    heatCell(
      latency,
      [
        [latency - stalled, kindColour(kind)],
        [stalled, kindColour(stallKind(kind))],
        [idle, kindColour(null)],
      ],
      costs.peak,
    ),
    span(
      "number share",
      state.scope !== "mean" &&
        latency >= costs.totalLatency / 1000 &&
        percent(latency, costs.totalLatency),
    ),
    span("number stall", optional(stall)),
    span("number idle", optional(idle)),
    span("number exposed", optional(costs.exposed?.[row] ?? 0)),
  ];
}

function line(selection: Selection, { row, heading }: Line): HTMLElement {
  if (heading)
    return div(
      `line heading ${heading.className}`,
      element("b", { title: heading.name }, heading.name),
      span("muted", heading.summary),
    );
  const { trace, state, costs, marked, matches } = selection;
  const [text, mnemonic] = [trace.text(row), trace.mnemonic(row)];
  const made = div(
    "line instruction",
    span("address", trace.data.rows.address[row]),
    element(
      "span",
      { className: "text", title: text },
      swatch(kindColour(trace.data.rows.kind[row])),
      mnemonic,
      span("operands", text.slice(mnemonic.length)),
    ),
    ...costCells(selection, row),
  );
  made.classList.toggle("selected", row === state.row);
  made.classList.toggle("marked", marked.has(row));
  made.classList.toggle("match", matches.has(row));
  made.classList.toggle("unused", !costs.hits[row]);
  return made;
}

function toolbar(selection: Selection): HTMLElement {
  const summary = span("muted grow scope");
  selection.store.watch(["costs"], () => {
    const { scope, totalLatency } = selection.costs;
    summary.textContent = summary.title =
      selection.state.scope === "mean" ? scope : `${counted(totalLatency, "cycle")} in ${scope}`;
  });
  const scopes = choice(
    selection.store,
    "scope",
    [
      ["total", "Total", "The sum over all waves (c)"],
      ["mean", "Mean", "For one execution, on average (c)"],
      ["wave", "Wave", "The sum over the selected wave (c)"],
      ["iteration", "Iteration", "The sum over the selected iteration (c)"],
    ],
    (scope) => setScope(selection, scope),
  );
  return div("toolbar", scopes, summary);
}

function columnNames(): HTMLElement {
  const name = (className: string, label: string, title: string): HTMLElement =>
    element("span", { className, title }, label);
  return div(
    "line instruction column-names",
    span("address", "Address"),
    span("text", "Instruction"),
    name("number hits", "Hits", "Executions"),
    span(
      "heat",
      name("number", "Latency", "Cycles from the first attempt to the end, the stall included"),
    ),
    span("number share", "Share"),
    name("number stall", "Stall", "Cycles from the first attempt to the issue"),
    name("number idle", "Idle", "Cycles between the previous instruction and the first attempt"),
    name(
      "number exposed",
      "Exposed",
      "Latency and idle cycles in which the SIMD did no other work",
    ),
  );
}

export function disassembly(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  if (!trace.rowCount) return div("pane empty", "This dispatch has no code to show.");
  const lines = new Lines(trace.data);
  const list = new VirtualList("Disassembly", (at) => line(selection, lines.all[at]));
  list.setLength(lines.all.length);
  list.content.append(gutter(selection, lines));
  list.listen("click", (at) => selectRow(selection, lines.all[at].row));
  list.listen("dblclick", () => showInTimeline(selection));
  store.watch(["costs", "search", "file", "line", "finding"], list.refresh);
  store.watch(["row", "view"], () =>
    store.state.row === null ? list.refresh() : list.reveal(lines.ofRow[store.state.row]),
  );
  store.watch(["finding"], () => {
    const { row } = store.state;
    const source = trace.waits.get(row ?? -1)?.sources.at(0);
    if (row !== null && source) list.reveal(lines.ofRow[row], lines.ofRow[source.row]);
  });
  if (store.state.row === null) {
    const { latency } = trace.data.costs;
    list.reveal(
      lines.ofRow[latency.reduce((best, cycles, row) => (cycles > latency[best] ? row : best), 0)],
    );
  }
  const body = div("beside", list.element, minimap(selection, lines, list.element));
  const pane = div(
    "pane disassembly",
    toolbar(selection),
    columnNames(),
    body,
    rowDetails(selection),
  );
  const { rows, costs } = trace.data;
  const widths = {
    address: largest(rows.address.map(({ length }) => length)),
    hits: count(largest(costs.hits)).length,
    cycles: count(largest([...costs.latency, ...costs.idle, ...(costs.exposed ?? [])])).length,
  };
  for (const [name, characters] of Object.entries(widths)) {
    pane.style.setProperty(`--${name}`, `${Math.max(characters, name === "hits" ? 4 : 7)}ch`);
  }
  return pane;
}
