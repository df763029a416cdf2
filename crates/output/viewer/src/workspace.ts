// Arranges the views under the header.

import { disassembly } from "./code/disassembly";
import { SourcePane } from "./code/source";
import type { Issue } from "./data/format";
import type { Diff } from "./diff/format";
import { DiffView } from "./diff/view";
import { flameGraph } from "./flame";
import type { Selection } from "./selection";
import { timeline } from "./timeline/timeline";
import { div, element } from "./ui/dom";
import { sideBar } from "./ui/findings";
import { splitter } from "./ui/splitter";

export function workspace(selection: Selection, issues: Issue[], diff: Diff | null): HTMLElement {
  const { trace, store } = selection;
  const code = div("code", disassembly(selection));
  if (trace.lineRows.some((lines) => lines.size > 0)) {
    code.append(splitter("x", "--disassembly-width"), new SourcePane(selection).element);
  }
  const flame = flameGraph(selection);
  const panes = div("trace", div(trace.rowCount ? "views" : "views without-code", code, flame));
  if (trace.data.engines.length) panes.append(splitter("y", "--views-height"), timeline(selection));
  const dispatch = div(
    "workspace",
    sideBar(selection, issues),
    splitter("x", "--side-width"),
    panes,
  );
  const diffView = diff ? new DiffView(diff, store) : undefined;
  selection.diff = diffView;
  store.watch(["view"], () => {
    const { view } = store.state;
    code.hidden = view !== "code";
    flame.hidden = view !== "flame";
    dispatch.hidden = view === "diff";
    if (diffView) diffView.element.hidden = view !== "diff";
  });
  return element("main", {}, dispatch, diffView?.element);
}
