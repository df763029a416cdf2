// Keeps the URL in step with the state, so that links and the browser's Back work.

import { formatState, type State } from "./state";

/** Browsers limit how often a page may rewrite its URL. */
const DELAY_MS = 150;
/** A page inside a notebook has none of its own. */
const HAS_URL = /^(file|https?):$/.test(location.protocol);
/** A change of one of these is a step to go back from. */
const STEPS = ["dispatch", "view", "finding", "zoom", "before", "after"] as const;

export class History {
  private latest?: State;
  private timer = 0;

  /** The browser has moved to another entry, which the next state then only rewrites. */
  leave(): void {
    clearTimeout(this.timer);
    this.latest = undefined;
  }

  keep(state: State): void {
    const { latest } = this;
    this.leave();
    if (!HAS_URL) return;
    this.latest = state;
    if (latest && STEPS.some((key) => latest[key] !== state[key])) {
      history.replaceState(null, "", formatState(latest));
      history.pushState(null, "", formatState(state));
    } else {
      this.timer = setTimeout(() => history.replaceState(null, "", formatState(state)), DELAY_MS);
    }
  }
}
