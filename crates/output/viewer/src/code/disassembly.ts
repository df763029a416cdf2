// The instructions with their costs.

import { kindColour } from "../data/kinds";
import { selectRow, setScope, showInTimeline } from "../navigate";
import type { Selection } from "../selection";
import { choice } from "../ui/choice";
import { button, div, element, span, swatch } from "../ui/dom";
import { counted } from "../ui/numbers";
import { VirtualList } from "../ui/virtual-list";
import { columnNames, costCells, setColumnWidths } from "./columns";
import { gutter } from "./gutter";
import { type Line, Lines } from "./lines";
import { minimap } from "./minimap";
import { rowDetails } from "./row-details";

function line(selection: Selection, { row, heading }: Line): HTMLElement {
  if (heading)
    return div(
      `line heading ${heading.className}`,
      element("b", { title: heading.name }, heading.name),
      span("muted", heading.summary),
    );
  const { trace, state, costs, marked, matches } = selection;
  const [text, mnemonic] = [trace.text(row), trace.mnemonic(row)];
  const edit = selection.finding?.edit;
  const tag = edit?.rows.includes(row)
    ? edit.action
    : edit?.before === row && `↑ ${edit.insertion ?? "to here"}`;
  const made = div(
    "line instruction",
    span("address", trace.data.rows.address[row]),
    element(
      "span",
      { className: "text", title: text },
      swatch(kindColour(trace.data.rows.kind[row])),
      mnemonic,
      span("operands", text.slice(mnemonic.length)),
      tag && span("edit-tag", tag),
    ),
    ...costCells(selection, row),
  );
  made.classList.toggle("selected", row === state.row);
  made.classList.toggle("marked", marked.has(row));
  made.classList.toggle("match", matches.rows.has(row));
  made.classList.toggle("edit-target", edit?.before === row);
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
  const { trace, store } = selection;
  // Totals have no waves to select.
  if (!trace.waves.length) [...scopes.children].slice(2).forEach((scope) => scope.remove());
  const widen = button(
    "More columns",
    "Hide the source, to make room for all columns (e)",
    () => store.set({ panes: "code" }),
    "more-columns",
  );
  const source = button("Source", "Show the source beside the code (e)", () =>
    store.set({ panes: "both" }),
  );
  store.watch(["panes"], () => {
    widen.hidden = !trace.hasSource || store.state.panes === "code";
    source.hidden = !trace.hasSource || store.state.panes !== "code";
  });
  return div("toolbar", scopes, summary, widen, source);
}

export function disassembly(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  if (!trace.rowCount) return div("pane empty", "This dispatch has no code to show.");
  const lines = new Lines(trace.data);
  const list = new VirtualList("Disassembly", (at) => line(selection, lines.all[at]));
  const follow = (): void => {
    const at = lines.ofRow[store.state.row ?? -1] as number | undefined;
    if (at === undefined) list.refresh();
    else list.reveal(at);
  };
  store.watch(["order", "costs"], () => {
    lines.arrange(selection.orderedRows(), store.state.order === "address");
    list.setLength(lines.all.length);
  });
  store.watch(["order"], () => {
    const { latency } = selection.costs;
    const costliest = latency.reduce(
      (best, cycles, row) => (cycles > latency[best] ? row : best),
      0,
    );
    list.reveal(store.state.order === "address" ? lines.ofRow[store.state.row ?? costliest] : 0);
  });
  list.content.append(gutter(selection, lines));
  list.listen("click", (at) => selectRow(selection, lines.all[at].row));
  list.listen("dblclick", () => showInTimeline(selection));
  store.watch(["search", "file", "line", "finding"], list.refresh);
  store.watch(["row", "view", "panes"], follow);
  store.watch(["finding"], () => {
    const { row } = store.state;
    const edit = selection.finding?.edit;
    const other =
      edit?.before ?? edit?.rows.at(0) ?? trace.waits.get(row ?? -1)?.sources.at(0)?.row;
    if (row !== null && other !== undefined) list.reveal(lines.ofRow[row], lines.ofRow[other]);
  });
  const body = div("beside", list.element, minimap(selection, lines, list.element));
  const pane = div(
    "pane disassembly",
    toolbar(selection),
    columnNames(selection),
    body,
    rowDetails(selection),
  );
  setColumnWidths(pane, trace.data);
  return pane;
}
