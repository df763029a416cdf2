// Two builds side by side, instruction against instruction.

import type { Cursor } from "../cursor";
import type { Diff, Index, KernelDiff, Listed, Pair, Site } from "../data/format";
import { parseQuery } from "../data/matches";
import { largest } from "../data/sorted";
import { openState, type Store } from "../state";
import { type Child, div, element, fill, link, span } from "../ui/dom";
import { count, signed } from "../ui/numbers";
import { splitter } from "../ui/splitter";
import { VirtualList } from "../ui/virtual-list";
import { bySize, direction, growth } from "./changes";
import { summary } from "./summary";

/** Without a pair, it is the kernel's heading. */
type Line = { kernel: KernelDiff; pair?: Pair };

const SIGNS = { same: "", moved: "↕", changed: "~", removed: "−", added: "+" };
const SIDES = ["Before", "After"];

export class DiffView implements Cursor {
  readonly element: HTMLElement;
  private readonly all: Line[];
  private readonly list = new VirtualList("Instructions before and after", (at) => this.line(at));
  private readonly details = div("details");
  readonly ranked: number[];
  private readonly peak: number;

  constructor(
    diff: Diff,
    private readonly index: Index,
    private readonly store: Store,
  ) {
    this.all = diff.kernels.flatMap((kernel) => [
      { kernel },
      ...kernel.pairs.map((pair) => ({ kernel, pair })),
    ]);
    const pairs = this.all.flatMap(({ pair }, at) => (pair ? [{ ...pair, at }] : []));
    this.ranked = bySize(pairs).map(({ at }) => at);
    this.peak = largest(pairs.map((pair) => Math.abs(growth(pair)))) || 1;
    this.list.setLength(this.all.length);
    this.list.listen("click", (pair) => store.set({ pair }));
    const side = (at: number): HTMLElement => {
      const label = this.dispatch(diff.kernels.at(0), at)?.label.replace(/, (before|after)$/, "");
      const own = `${SIDES[at]} (${"AB"[at]})`;
      const name = diff.kernels.length === 1 && label ? `${own}: ${label}` : own;
      const isScaled = at > 0 && diff.kernels.some(({ scaling }) => scaling);
      return span(
        "side",
        span("text", name),
        span("number", isScaled ? "Per wave of A" : "Per wave"),
      );
    };
    const names = div(
      "line pair column-names",
      side(0),
      span("growth", span(""), span("number", "Change")),
      side(1),
    );
    const show = (shown: Pair): void =>
      store.set({ pair: this.all.findIndex(({ pair }) => pair === shown) });
    this.element = div(
      "workspace diff",
      summary(diff, show),
      splitter("x", "--side-width", "Width of the side bar"),
      diff.kernels.length > 0 && div("pane", names, div("beside", this.list.element), this.details),
    );
    this.follow();
  }

  get current(): number | null {
    return this.store.state.pair;
  }

  get lines(): number[] {
    return [...this.all.keys()];
  }

  get matches(): number[] {
    return [...this.all.keys()].filter((at) =>
      this.all[at].pair?.sites.some((site) => this.isMatch(site)),
    );
  }

  select(pair: number): void {
    this.store.set({ pair });
  }

  private dispatch(kernel: KernelDiff | undefined, side: number): Listed | undefined {
    return this.index.dispatches[kernel?.dispatches[side] ?? -1];
  }

  private isMatch(site: Site | null): boolean {
    const query = parseQuery(this.store.state.search);
    if (!query || !site) return false;
    return (
      query.isIn(site.text) || query.isIn(site.place) || query.names(site.codeObject, site.address)
    );
  }

  follow(): void {
    const at = this.store.state.pair;
    const { kernel, pair } = (this.all[at ?? -1] as Line | undefined) ?? {};
    this.list.reveal(at ?? this.ranked.at(0) ?? 0);
    const opener = (site: Site | null, side: number): Child =>
      site &&
      link(`${SIDES[side]}: ${site.address}${site.place ? `, ${site.place}` : ""}`, () =>
        openState({ dispatch: this.dispatch(kernel, side)?.key ?? "", row: site.row }),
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
    made.classList.toggle("in-loop", site.isInLoop);
    made.classList.toggle("match", this.isMatch(site));
    return made;
  }

  private line(at: number): HTMLElement {
    const { kernel, pair } = this.all[at];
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
