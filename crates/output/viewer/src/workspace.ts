// Arranges the views under the header.

import { disassembly } from "./code/disassembly";
import { SourcePane } from "./code/source";
import { diffPane } from "./diff/pane";
import { rankingPane } from "./diff/ranking";
import { flameGraph } from "./flame";
import { loopPicture } from "./loop-picture";
import type { Selection } from "./selection";
import { timeline } from "./timeline/timeline";
import { div, element, keepingFocus } from "./ui/dom";
import { sideBar } from "./ui/side-bar";
import { splitter } from "./ui/splitter";

function codePanes(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  const listing = disassembly(selection);
  const code = div("code", listing);
  if (!trace.hasSource) return code;
  const between = splitter("x", "--disassembly-width", "Width of the disassembly");
  const source = new SourcePane(selection).element;
  code.append(between, source);
  code.classList.toggle(
    "without-text",
    trace.data.files.every(({ text }) => text === null),
  );
  store.watch(["panes"], () =>
    keepingFocus(code, () => {
      const { panes } = store.state;
      [listing.hidden, source.hidden] = [panes === "source", panes === "code"];
      between.hidden = panes !== "both";
      code.classList.toggle("split", panes === "both");
    }),
  );
  return code;
}

export function workspace(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  const [code, flame, loop] = [codePanes(selection), flameGraph(selection), loopPicture(selection)];
  const views = div("views", code, flame);
  views.classList.toggle("without-code", !trace.rowCount);
  views.classList.toggle("without-waves", trace.rowCount > 0 && !trace.waves.length);
  const panes = div("trace", views);
  if (trace.data.engines.length)
    panes.append(splitter("y", "--views-height", "Height of the code"), timeline(selection));
  const between = splitter("x", "--side-width", "Width of the side bar");
  const dispatch = div("workspace", sideBar(selection), between, panes, loop);
  const [diff, compare] = [diffPane(selection), rankingPane(selection)];
  const main = element("main", {}, dispatch, diff, compare);
  store.watch(["view"], () =>
    keepingFocus(main, () => {
      const { view } = store.state;
      for (const [name, pane] of Object.entries({ code, flame, loop, diff, compare }))
        pane.hidden = name !== view;
      panes.hidden = view === "loop";
      dispatch.hidden = view === "diff" || view === "compare";
    }),
  );
  return main;
}
