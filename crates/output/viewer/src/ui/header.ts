import type { Index } from "../data/format";
import type { Selection } from "../selection";
import { openState, type State } from "../state";
import { choice } from "./choice";
import { button, element, span } from "./dom";
import { showHelp, toggleTheme } from "./keys";
import { counted } from "./numbers";
import { searchBox } from "./search";

function dispatchPicker({ dispatches }: Index, current: number): HTMLElement {
  if (dispatches.length === 1) {
    return element(
      "h1",
      {},
      [dispatches[0].kernel, dispatches[0].label].filter(Boolean).join(" · "),
    );
  }
  const options = dispatches.map(
    ({ label, kernel, latency }, at) =>
      new Option(
        `${label} · ${counted(latency, "cycle")} · ${kernel ?? "no instructions"}`,
        "",
        false,
        at === current,
      ),
  );
  const picker = element(
    "select",
    { ariaLabel: "Dispatch", onchange: () => openState({ dispatch: picker.selectedIndex }) },
    ...options,
  );
  return picker;
}

export function header(index: Index, selection: Selection): HTMLElement {
  const { store, trace } = selection;
  const views: [State["view"], string, string][] = [
    ["code", "Code", "Disassembly and source (v)"],
    ["flame", "Flame graph", "Cycles by inline stack (v)"],
  ];
  if (index.hasDiff) views.push(["diff", "Diff", "The two captures side by side (v)"]);
  return element(
    "header",
    {},
    span("brand", "Wavelens"),
    dispatchPicker(index, store.state.dispatch ?? index.first),
    element("span", { className: "muted grow", title: trace.data.location }, trace.data.gpu),
    choice(store, "view", views),
    searchBox(selection),
    button("◐", "Light or dark (t)", () => toggleTheme(selection)),
    button("?", "Keys (?)", showHelp),
  );
}
