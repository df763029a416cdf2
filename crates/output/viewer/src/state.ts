// Everything that the user has selected. The URL keeps it.

export const CHOICES = {
  view: ["code", "flame", "loop", "diff", "compare"],
  scope: ["total", "mean", "wave", "iteration"],
  lanes: ["wave", "pipe"],
  panes: ["both", "code", "source"],
  order: ["address", "latency", "exposed", "stall", "idle", "hits"],
} as const;

type Choices = { -readonly [K in keyof typeof CHOICES]: (typeof CHOICES)[K][number] };

const NUMBERS = [
  "finding",
  "row",
  "file",
  "line",
  "wave",
  "instruction",
  "from",
  "to",
  "measureFrom",
  "measureTo",
  "pair",
  "before",
  "after",
] as const;

const TEXTS = ["dispatch", "search", "zoom"] as const;

/** `instruction` counts within `wave`; `from` and `to` are the visible cycles; `before` and `after`
 * are rows of the ranking; `zoom` has a line for each box above the flame graph's top one. */
export type State = Choices &
  Record<(typeof NUMBERS)[number], number | null> &
  Record<(typeof TEXTS)[number], string>;

export function parseState(hash: string): State {
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  const number = (key: string): number | null => {
    const value = Number.parseInt(given.get(key) ?? "");
    return Number.isSafeInteger(value) && value >= 0 ? value : null;
  };
  return Object.fromEntries([
    ...NUMBERS.map((key) => [key, number(key)]),
    ...Object.entries(CHOICES).map(([key, all]) => [
      key,
      all.find((one) => one === given.get(key)) ?? all[0],
    ]),
    ...TEXTS.map((key) => [key, given.get(key) ?? ""]),
  ]) as State;
}

export function formatState(state: State): string {
  const defaults = parseState("");
  const given = new URLSearchParams();
  for (const key of Object.keys(state) as (keyof State)[]) {
    const value = state[key];
    // The view is always named, since a report with a diff opens on that.
    if (value === defaults[key] && key !== "view") continue;
    given.set(key, String(typeof value === "number" ? Math.round(value) : value));
  }
  return `#${given.toString()}`;
}

/** Changes that are no part of the state: new costs, newly loaded waves, or other colours. */
type Topic = keyof State | "costs" | "waves" | "theme";

export class Store {
  private readonly listeners: { topics: Topic[] | null; listener: () => void }[] = [];

  constructor(public state: Readonly<State>) {}

  /** Calls `listener` now, and whenever one of `topics` is announced; with null, any. */
  watch(topics: Topic[] | null, listener: () => void): void {
    this.listeners.push({ topics, listener });
    listener();
  }

  set(change: Partial<State>): void {
    const changed = (Object.keys(change) as (keyof State)[]).filter(
      (key) => change[key] !== this.state[key],
    );
    this.state = { ...this.state, ...change };
    this.announce(...changed);
  }

  announce(...changed: Topic[]): void {
    for (const { topics, listener } of this.listeners) {
      if (changed.some((topic) => topics?.includes(topic) ?? true)) listener();
    }
  }
}

/** Leaves for another dispatch, which only the page as a whole can load. */
export function openState(change: Partial<State>): void {
  dispatchEvent(new CustomEvent("open-state", { detail: { ...parseState(""), ...change } }));
}
