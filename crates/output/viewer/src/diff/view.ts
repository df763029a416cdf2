// Two builds side by side, instruction against instruction.

import type { Cursor } from "../cursor";
import { largest } from "../data/sorted";
import { openState, type Store } from "../state";
import { type Child, div, element, fill, link, span } from "../ui/dom";
import { count, signed } from "../ui/numbers";
import { splitter } from "../ui/splitter";
import { VirtualList } from "../ui/virtual-list";
import {
  bySize,
  type Diff,
  direction,
  growth,
  type KernelDiff,
  type Pair,
  type Site,
} from "./format";
import { summary } from "./summary";

/** Without a pair, it is the kernel's heading. */
type Line = { kernel: KernelDiff; pair?: Pair };

const SIGNS = { same: "", moved: "↕", changed: "~", removed: "−", added: "+" };
const SIDES = ["Before", "After"];

export class DiffView implements Cursor {
  readonly element: HTMLElement;
  private readonly lines: Line[];
  private readonly list = new VirtualList("Instructions before and after", (at) => this.line(at));
  private readonly details = div("details");
  readonly ranked: number[];
  private readonly peak: number;

  constructor(
    diff: Diff,
    private readonly store: Store,
  ) {
    this.lines = diff.kernels.flatMap((kernel) => [
      { kernel },
      ...kernel.pairs.map((pair) => ({ kernel, pair })),
    ]);
    const pairs = this.lines.flatMap(({ pair }, at) => (pair ? [{ ...pair, at }] : []));
    this.ranked = bySize(pairs).map(({ at }) => at);
    this.peak = largest(pairs.map((pair) => Math.abs(growth(pair)))) || 1;
    this.list.setLength(this.lines.length);
    this.list.listen("click", (pair) => store.set({ pair }));
    const side = (name: string): HTMLElement =>
      span("side", span("text", name), span("number", "Cycles per wave"));
    const names = div(
      "line pair column-names",
      side(SIDES[0]),
      span("growth", span(""), span("number", "Change")),
      side(SIDES[1]),
    );
    const show = (shown: Pair): void =>
      store.set({ pair: this.lines.findIndex(({ pair }) => pair === shown) });
    this.element = div(
      "workspace diff",
      summary(diff, show),
      splitter("x", "--side-width"),
      div("pane", names, div("beside", this.list.element), this.details),
    );
    store.watch(["search"], this.list.refresh);
    store.watch(["pair"], () => this.follow());
  }

  get current(): number | null {
    return this.store.state.pair;
  }

  get length(): number {
    return this.lines.length;
  }

  get matches(): number[] {
    return [...this.lines.keys()].filter((at) =>
      this.lines[at].pair?.sites.some((site) => this.isMatch(site)),
    );
  }

  select(pair: number): void {
    this.store.set({ pair });
  }

  private isMatch(site: Site | null): boolean {
    const wanted = this.store.state.search.trim().toLowerCase();
    return (
      wanted !== "" &&
      [site?.address, site?.text, site?.place].some((text) => text?.toLowerCase().includes(wanted))
    );
  }

  private follow(): void {
    const at = this.store.state.pair;
    const { kernel, pair } = (this.lines[at ?? -1] as Line | undefined) ?? {};
    this.list.reveal(at ?? this.ranked.at(0) ?? 0);
    const opener = (site: Site | null, side: number): Child =>
      site &&
      link(`${SIDES[side]}: ${site.address}${site.place ? `, ${site.place}` : ""}`, () =>
        openState({ dispatch: kernel?.dispatches[side] ?? null, row: site.row }),
      );
    fill(
      this.details,
      div(
        "",
        span(
          "muted",
          pair ? "Open with its timeline" : "Click an instruction to open it in either build.",
        ),
        ...(pair?.sites.map(opener) ?? []),
      ),
      div(
        "muted",
        "+ added · − removed · ~ other constants · ↕ moved · a line at the edge marks a loop",
      ),
    );
  }

  private side(pair: Pair, side: number): HTMLElement {
    const site = pair.sites[side];
    if (!site) return span("side absent-side");
    const [mnemonic] = site.text.split(" ", 1);
    const made = span(
      `side ${pair.likeness}`,
      span("sign", SIGNS[pair.likeness]),
      span("address", site.address),
      element(
        "span",
        { className: "text", title: site.text },
        mnemonic,
        span("operands", site.text.slice(mnemonic.length)),
      ),
      span("number", count(pair.cycles[side])),
    );
    made.classList.toggle("in-loop", site.loop !== null);
    made.classList.toggle("match", this.isMatch(site));
    return made;
  }

  private line(at: number): HTMLElement {
    const { kernel, pair } = this.lines[at];
    if (!pair)
      return div("line heading", element("b", {}, kernel.name), span("muted", kernel.verdict));
    const change = Math.round(growth(pair) * 10) / 10;
    const bar = element("i", { style: `width:${(50 * Math.abs(change)) / this.peak}%` });
    const middle = span(
      `growth ${direction(change)}`,
      span("bar", bar),
      span("number", change !== 0 && signed(change)),
    );
    const made = div("line pair", this.side(pair, 0), middle, this.side(pair, 1));
    made.classList.toggle("selected", at === this.store.state.pair);
    return made;
  }
}
