import type { Listed } from "../data/format";
import type { Selection } from "../selection";
import { openState, type State } from "../state";
import { choice } from "./choice";
import { button, element, span } from "./dom";
import { showHelp, toggleTheme } from "./keys";
import { searchBox } from "./search";

const VIEWS: [State["view"], string, string][] = [
  ["code", "Code", "Disassembly and source (v)"],
  ["flame", "Flame graph", "Cycles by inline stack (v)"],
  ["loop", "Main loop", "A mean iteration, by pipe (v)"],
  ["diff", "Diff", "Two builds side by side (v)"],
  ["compare", "Compare", "All builds, fastest first (v)"],
];

const words = (...parts: (string | null)[]): string => parts.filter(Boolean).join(" · ");
const markOf = ({ mark }: Listed): string | null => mark && `⚠ ${mark}`;

function dispatchPicker({ index: { dispatches }, store }: Selection): HTMLElement {
  const [only] = dispatches;
  if (dispatches.length === 1)
    return element("h1", {}, words(only.kernel, only.label, markOf(only)));
  const picker = element(
    "select",
    { ariaLabel: "Dispatch", onchange: () => openState({ dispatch: picker.value }) },
    ...dispatches.map((it) => new Option(words(markOf(it), it.label, it.size, it.kernel), it.key)),
  );
  store.watch(["dispatch"], () => (picker.value = store.state.dispatch));
  return picker;
}

export function header(selection: Selection): HTMLElement {
  const { store, trace } = selection;
  const views = choice(store, "view", VIEWS);
  store.watch(["before", "after"], () =>
    VIEWS.forEach(([view], at) =>
      views.children[at].toggleAttribute("hidden", !selection.views().includes(view)),
    ),
  );
  return element(
    "header",
    {},
    span("brand", "Wavelens"),
    dispatchPicker(selection),
    element("span", { className: "muted grow", title: trace.data.location }, trace.data.gpu),
    views,
    searchBox(selection),
    button("◐", "Light or dark (t)", () => toggleTheme(selection)),
    button("?", "Keys (?)", showHelp),
  );
}
