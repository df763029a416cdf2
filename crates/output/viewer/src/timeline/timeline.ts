// The timeline's pane: its controls, the plot, and the legend.

import { showInTimeline, showSpan, stepIteration, zoom } from "../navigate";
import type { Selection } from "../selection";
import { choice } from "../ui/choice";
import { button, div, element, span } from "../ui/dom";
import { legend } from "../ui/legend";
import { describeInstruction, describeWave } from "./describe";
import { goToBox } from "./go-to";
import { Plot } from "./plot";
import { followPointer } from "./pointer";

const CLOCKS = {
  aligned: "Engines aligned by the real-time clock",
  estimated: "Engines aligned by first waves: an estimate",
  own: "Engines not aligned: no clock readings",
};

function status(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  const text = element("span", { className: "muted status", role: "status" });
  store.watch(["wave", "instruction", "waves"], () => {
    const { executed, wave } = selection;
    const lines = executed
      ? describeInstruction(trace, executed.wave, executed.detail, executed.index)
      : wave && describeWave(trace, wave);
    text.textContent = text.title =
      lines?.join(" · ") ?? "The wheel zooms, a drag pans, and a drag on the ruler measures.";
  });
  return text;
}

export function timeline(selection: Selection): HTMLElement {
  const { engines, clocks } = selection.trace.data;
  const plot = new Plot(selection);
  followPointer(selection, plot);
  // Totals with occupancy.json have only the curve of resident waves.
  const hasWaves = selection.trace.waves.length > 0;
  const controls = div(
    "toolbar",
    hasWaves &&
      choice(selection.store, "lanes", [
        ["wave", "By wave", "A lane for each wave slot (p)"],
        ["pipe", "By pipe", "A lane for each pipe of each SIMD (p)"],
      ]),
    div(
      "choice",
      button("−", "Zoom out (s)", () => zoom(selection, 2)),
      button("+", "Zoom in (w)", () => zoom(selection, 0.5)),
      button("All", "The whole dispatch (0)", () => showSpan(selection, selection.trace.span)),
      hasWaves && button("Selection", "Zoom to the selection (z)", () => showInTimeline(selection)),
    ),
    hasWaves &&
      selection.trace.data.loops.length > 0 &&
      div(
        "choice",
        button("‹", "Previous iteration ([)", () => stepIteration(selection, -1)),
        button("Iteration ›", "Next iteration (])", () => stepIteration(selection, 1)),
      ),
    hasWaves && goToBox(selection),
    span("muted grow clocks", engines.length > 1 && CLOCKS[clocks]),
  );
  return div("pane timeline", controls, plot.element, status(selection), legend());
}
