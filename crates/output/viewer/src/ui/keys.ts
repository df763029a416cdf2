// The keyboard, and the help that lists it.

import { stepLine, stepMatch, stepRank } from "../cursor";
import type { Direction } from "../data/executions";
import { clamp } from "../data/sorted";
import * as go from "../navigate";
import type { Selection } from "../selection";
import { CHOICES } from "../state";
import { stepWave } from "../timeline/step-wave";
import { div, element } from "./dom";
import { switchTheme } from "./theme";

/** With two keys, the first goes back and the second forward. */
type Binding = [
  keys: string[],
  meaning: string,
  act: (selection: Selection, direction: Direction) => unknown,
];

function cycle<T>(all: readonly T[], current: T): T {
  return all[(all.indexOf(current) + 1) % all.length];
}

async function stepFinding(selection: Selection, direction: Direction): Promise<void> {
  const { length } = selection.findings;
  if (length)
    await go.showFinding(
      selection,
      clamp((selection.state.finding ?? -1) + direction, 0, length - 1),
    );
}

function panByScreen(selection: Selection, direction: Direction): void {
  const [from, to] = go.visibleSpan(selection);
  go.pan(selection, (direction * (to - from)) / 8);
}

export function toggleTheme({ store }: Selection): void {
  switchTheme();
  store.announce("theme");
}

function focusBox(selector: string): void {
  const box = document.querySelector<HTMLInputElement>(selector);
  box?.focus();
  box?.select();
}

function clear({ store }: Selection): void {
  const selected = { finding: null, row: null, line: null, wave: null, instruction: null };
  store.set({ ...selected, search: "", measureFrom: null, measureTo: null });
}

const BINDINGS: Binding[] = [
  [["F", "f"], "Previous, next finding", stepFinding],
  [["ArrowUp", "ArrowDown"], "Previous, next line", stepLine],
  [["H", "h"], "Through the costliest instructions, or the largest changes", stepRank],
  [["/"], "Search", () => focusBox(".search input")],
  [["N", "n"], "Previous, next match", stepMatch],
  [
    ["c"],
    "Costs as total, mean, one wave or one iteration",
    (s) =>
      go.setScope(
        s,
        cycle(CHOICES.scope.slice(0, s.trace.waves.length ? undefined : 2), s.state.scope),
      ),
  ],
  [
    ["o"],
    "The code by address or by cost",
    (s) => s.store.set({ order: s.state.order === "address" ? "latency" : "address" }),
  ],
  [
    ["e"],
    "Disassembly and source, or one of them",
    (s) => s.store.set({ panes: cycle(CHOICES.panes, s.state.panes) }),
  ],
  [["g"], "Go to a cycle or a wave", () => focusBox(".go-to")],
  [["z"], "Zoom the timeline to the selection", go.showInTimeline],
  [["ArrowLeft", "ArrowRight"], "Previous, next instruction of the wave", go.stepInstruction],
  [["[", "]"], "Previous, next iteration", go.stepIteration],
  [["k", "j"], "Wave above, below", stepWave],
  [["s", "w"], "Zoom out, in", (s, direction) => go.zoom(s, 1.5 ** -direction)],
  [["a", "d"], "Pan left, right", panByScreen],
  [["0"], "Whole dispatch", (s) => go.showSpan(s, s.trace.span)],
  [
    ["p"],
    "Lanes by wave or by pipe",
    (s) => s.store.set({ lanes: cycle(CHOICES.lanes, s.state.lanes) }),
  ],
  [["v"], "Next view", (s) => s.store.set({ view: cycle(s.views(), s.state.view) })],
  [["t"], "Light or dark", toggleTheme],
  [["Escape"], "Clear the selection, the search and the measurement", clear],
  [["?"], "This help", () => showHelp()],
];

const ARROWS: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

export function showHelp(): void {
  const lines = BINDINGS.flatMap(([keys, meaning]) => [
    div("", ...keys.map((key) => element("kbd", {}, ARROWS[key] ?? key))),
    div("", meaning),
  ]);
  const pointer =
    "In the timeline, the wheel zooms, a drag pans, and a drag with Shift measures. Over the names, the wheel scrolls. Tab reaches the source and the splitters, which the arrows then move.";
  const help = element(
    "dialog",
    { onclick: () => help.close(), onclose: () => help.remove() },
    element("h2", {}, "Keys"),
    div("keys", ...lines),
    element("p", {}, pointer),
  );
  document.body.append(help);
  help.showModal();
}

export function pressKey(selection: Selection, event: KeyboardEvent): void {
  const takers = `input:not([type=checkbox]), dialog${event.key.startsWith("Arrow") ? ", select" : ""}`;
  const isTaken =
    event.defaultPrevented || (event.target instanceof Element && event.target.closest(takers));
  const binding = BINDINGS.find(([keys]) => keys.includes(event.key));
  // AltGr, which some layouts need for brackets, shows as Ctrl with Alt.
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (!binding || isTaken || isShortcut) return;
  const [keys, , act] = binding;
  event.preventDefault();
  act(selection, event.key === keys.at(-1) ? 1 : -1);
}
