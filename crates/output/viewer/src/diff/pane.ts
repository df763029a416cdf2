// Loads the diff that the state names: of two rows of the ranking, or else with the baseline.

import type { Diff } from "../data/format";
import { jsonPart } from "../data/parts";
import type { Selection } from "../selection";
import { div, fill } from "../ui/dom";
import { DiffView } from "./view";

export function diffPane(selection: Selection): HTMLElement {
  const { store, index } = selection;
  const pane = div("workspace");
  let [wanted, view]: [string, DiffView?] = [""];
  const load = async (name: string): Promise<void> => {
    fill(pane, div("empty", "Comparing…"));
    const diff = await jsonPart<Diff>(name).catch((error: Error) => error);
    if (name !== wanted) return;
    if (diff instanceof Error) wanted = "";
    selection.diff = view = diff instanceof Error ? undefined : new DiffView(diff, index, store);
    fill(pane, view?.element ?? div("empty", (diff as Error).message));
    if (document.activeElement === document.body) pane.querySelector<HTMLElement>(".list")?.focus();
  };
  store.watch(["view", "before", "after"], () => {
    const { before, after } = store.state;
    const name = before === null || after === null ? "diff" : `diff-${before}-${after}`;
    if (store.state.view === "diff" && name !== wanted) void load((wanted = name));
  });
  store.watch(["pair", "search"], () => view?.follow());
  return pane;
}
