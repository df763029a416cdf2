import { cursorOf, stepMatch } from "../cursor";
import type { Selection } from "../selection";
import { div, element, span } from "./dom";

export function searchBox(selection: Selection): HTMLElement {
  const { store } = selection;
  const input = element("input", {
    type: "search",
    placeholder: "Search code, address or source  /",
    ariaLabel: "Search",
    oninput: () => {
      store.set({ search: input.value });
      const { matches, current } = cursorOf(selection);
      if (!matches.includes(current ?? -1)) stepMatch(selection, 1);
    },
    onkeydown: (event) => {
      if (event.key === "Enter") stepMatch(selection, event.shiftKey ? -1 : 1);
      if (event.key === "Escape") {
        store.set({ search: "" });
        input.blur();
      }
    },
  });
  store.watch(["search"], () => (input.value = store.state.search));
  const found = span("found");
  store.watch(["search", "row", "line", "pair", "view"], () => {
    const { matches, current } = cursorOf(selection);
    found.textContent = store.state.search
      ? `${matches.indexOf(current ?? -1) + 1}/${matches.length}`
      : "";
  });
  return div("search", input, found);
}
