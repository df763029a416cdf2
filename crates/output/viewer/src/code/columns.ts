// The figures beside the disassembly, and their heads, which sort it.

import { type Figure, shownCost } from "../data/costs";
import { largest } from "../data/sorted";
import type { Dispatch } from "../data/format";
import type { Selection } from "../selection";
import type { State } from "../state";
import { button, type Child, div, element, span } from "../ui/dom";
import { count, percent } from "../ui/numbers";
import { heatCell, partsOf } from "./heat";

export function costCells(selection: Selection, row: number): Child[] {
  const { costs, trace } = selection;
  if (!costs.hits[row]) return [];
  const shown = (figure: Figure): number => shownCost(costs, figure, [row]);
  const optional = (figure: Figure): HTMLElement =>
    span(`number ${figure}`, shown(figure) > 0 && count(shown(figure)));
  const isWorthAShare = costs.latency[row] >= costs.totalLatency / 1000;
  return [
    span("number hits", count(costs.hits[row])),
    heatCell(shown("latency"), [...partsOf(selection, [row]), [shown("idle"), null]], costs.peak),
    span("number share", isWorthAShare && percent(costs.latency[row], costs.totalLatency)),
    ...(["stall", "idle", "exposed"] as const)
      .filter((it) => trace.data.hasStallAndIdle && trace.data.costs[it])
      .map(optional),
  ];
}

export function columnNames({ store, trace }: Selection): HTMLElement {
  const { costs, hasStallAndIdle } = trace.data;
  const name = (
    order: State["order"],
    className: string,
    label: string,
    title: string,
  ): HTMLElement => {
    const sort = (): void => store.set({ order: store.state.order === order ? "address" : order });
    const head = button(label, `${title}. Click to sort by it (o)`, sort, className);
    store.watch(["order"], () =>
      head.setAttribute("aria-pressed", String(store.state.order === order)),
    );
    return head;
  };
  return div(
    "line instruction column-names",
    name("address", "address", "Address", "The order of the program"),
    span("text", "Instruction"),
    name("hits", "number hits", "Hits", "Executions"),
    span(
      "heat",
      name(
        "latency",
        "number",
        "Latency",
        "Cycles from the first attempt to the end, the stall included",
      ),
    ),
    element("span", { className: "number share", title: "Its share of all latency" }, "% lat."),
    hasStallAndIdle &&
      name("stall", "number stall", "Stall", "Cycles from the first attempt to the issue"),
    hasStallAndIdle &&
      name(
        "idle",
        "number idle",
        "Idle",
        "Cycles between the previous instruction and the first attempt",
      ),
    hasStallAndIdle &&
      costs.exposed &&
      name(
        "exposed",
        "number exposed",
        "Exposed",
        "Latency and idle cycles in which the SIMD did no other work",
      ),
  );
}

export function setColumnWidths(pane: HTMLElement, { rows, costs }: Dispatch): void {
  const widths = {
    address: Math.max(7, largest(rows.address.map(({ length }) => length))),
    hits: Math.max(4, count(largest(costs.hits)).length),
    cycles: Math.max(
      7,
      count(largest([...costs.latency, ...costs.idle, ...(costs.exposed ?? [])])).length,
    ),
  };
  for (const [name, characters] of Object.entries(widths))
    pane.style.setProperty(`--${name}`, `${characters}ch`);
}
