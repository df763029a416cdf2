// Opens the dispatch that the URL names.

import { FORMAT_VERSION, type Index } from "./data/format";
import { jsonPart } from "./data/parts";
import { Trace } from "./data/trace";
import { History } from "./history";
import { Selection } from "./selection";
import { parseState, type State } from "./state";
import { div, fill } from "./ui/dom";
import { header } from "./ui/header";
import { pressKey } from "./ui/keys";
import { followSystemTheme } from "./ui/theme";
import { toast } from "./ui/toast";
import { warnings } from "./ui/warnings";
import { workspace } from "./workspace";

class App {
  private selection?: Selection;
  private readonly history = new History();
  private readonly warnings: HTMLElement;
  private latestOpening = 0;

  constructor(
    private readonly root: Element,
    private readonly index: Index,
  ) {
    this.warnings = warnings(index);
    followSystemTheme(() => this.selection?.store.announce("theme"));
    addEventListener("keydown", (event) => this.selection && pressKey(this.selection, event));
    addEventListener("hashchange", ({ newURL }) => void this.follow(new URL(newURL).hash));
    addEventListener("open-state", (event) => void this.open((event as CustomEvent<State>).detail));
  }

  follow(hash: string): Promise<void> {
    const { hasDiff, hasSeveralCaptures } = this.index;
    const opening = hasDiff ? "view=diff" : hasSeveralCaptures ? "view=compare" : "";
    this.history.leave();
    return this.open(parseState(hash || opening));
  }

  private async open(wanted: State): Promise<void> {
    const { index, selection: shown } = this;
    const named = index.dispatches.findIndex(({ key }) => key === wanted.dispatch);
    const number = named < 0 ? index.first : named;
    const { key, label, kernel } = index.dispatches[number];
    // Its rows and waves would be those of another dispatch.
    const isLost = named < 0 && wanted.dispatch !== "";
    if (isLost) toast(`This report has no dispatch ${wanted.dispatch}. It shows ${label}.`);
    const state = { ...(isLost ? parseState("") : wanted), dispatch: key };
    const opening = ++this.latestOpening;
    this.root.ariaBusy = "true";
    try {
      if (shown?.state.dispatch === key) return shown.restore(state);
      const trace = await Trace.load(number);
      if (opening !== this.latestOpening) return;
      this.show(new Selection(index, trace, state));
      document.title = `${kernel ?? "No kernel"} · Wavelens`;
    } finally {
      if (opening === this.latestOpening) {
        this.root.ariaBusy = "false";
        // After a failure, this takes the picker and the URL back to what is still shown.
        this.selection?.store.announce("dispatch");
      }
    }
  }

  private show(selection: Selection): void {
    this.selection = selection;
    fill(this.root, header(selection), this.warnings, workspace(selection));
    selection.store.watch(null, () => {
      if (selection === this.selection) this.history.keep(selection.state);
    });
  }
}

async function start(root: Element): Promise<void> {
  addEventListener("unhandledrejection", (event) => {
    const message = event.reason instanceof Error ? event.reason.message : String(event.reason);
    root.ariaBusy = "false";
    if (root.querySelector("main")) toast(message);
    else fill(root, div("empty", message));
  });
  const index = await jsonPart<Index>("index");
  if (index.formatVersion !== FORMAT_VERSION) {
    throw new Error(
      `This page reads format ${FORMAT_VERSION}, but its data has format ${index.formatVersion}.`,
    );
  }
  await new App(root, index).follow(location.hash);
}

void start(document.getElementById("app") ?? document.body);
