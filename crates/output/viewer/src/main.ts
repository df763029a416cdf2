// Opens the dispatch that the URL names, and keeps the URL in step with the selection.

import { FORMAT_VERSION, type Index } from "./data/format";
import { jsonPart } from "./data/parts";
import { Trace } from "./data/trace";
import type { Diff } from "./diff/format";
import { Selection } from "./selection";
import { formatState, parseState, type State } from "./state";
import { div, fill } from "./ui/dom";
import { header } from "./ui/header";
import { pressKey } from "./ui/keys";
import { followSystemTheme } from "./ui/theme";
import { toast } from "./ui/toast";
import { workspace } from "./workspace";

/** Browsers limit how often a page may rewrite its URL. */
const URL_DELAY_MS = 150;
/** A page inside a notebook has none of its own. */
const HAS_URL = /^(file|https?):$/.test(location.protocol);

class App {
  private selection?: Selection;
  private urlTimer = 0;
  private latestOpening = 0;

  constructor(
    private readonly root: Element,
    private readonly index: Index,
    private readonly diff: Diff | null,
  ) {
    followSystemTheme(() => this.selection?.store.announce("theme"));
    addEventListener("keydown", (event) => this.selection && pressKey(this.selection, event));
    addEventListener("hashchange", ({ newURL }) => void this.open(new URL(newURL).hash));
    addEventListener("open-state", (event) => {
      const hash = (event as CustomEvent<string>).detail;
      if (HAS_URL) location.hash = hash;
      else void this.open(hash);
    });
  }

  async open(hash: string): Promise<void> {
    const { index } = this;
    const state = parseState(hash || (index.hasDiff ? "view=diff" : ""));
    if (state.view === "diff" && !index.hasDiff) state.view = "code";
    if (!index.dispatches[state.dispatch ?? -1]) state.dispatch = index.first;
    const dispatch = state.dispatch ?? index.first;
    const opening = ++this.latestOpening;
    clearTimeout(this.urlTimer);
    this.root.ariaBusy = "true";
    const trace =
      this.selection?.state.dispatch === dispatch
        ? this.selection.trace
        : await Trace.load(dispatch);
    if (opening !== this.latestOpening) return;
    const selection = (this.selection = new Selection(trace, state));
    document.title = `${index.dispatches[dispatch].kernel ?? "No kernel"} · Wavelens`;
    const main = workspace(selection, index.issues, this.diff);
    fill(this.root, header(index, selection), main);
    this.root.ariaBusy = "false";
    selection.store.watch(
      null,
      () => selection === this.selection && this.keepInUrl(selection.state),
    );
  }

  private keepInUrl(state: State): void {
    clearTimeout(this.urlTimer);
    if (!HAS_URL) return;
    this.urlTimer = setTimeout(
      () => history.replaceState(null, "", formatState(state)),
      URL_DELAY_MS,
    );
  }
}

async function start(root: Element): Promise<void> {
  addEventListener("unhandledrejection", ({ reason }) => {
    const message = reason instanceof Error ? reason.message : String(reason);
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
  await new App(root, index, index.hasDiff ? await jsonPart<Diff>("diff") : null).open(
    location.hash,
  );
}

void start(document.getElementById("app") ?? document.body);
