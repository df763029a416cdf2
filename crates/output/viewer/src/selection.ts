// What the state means for one dispatch: the selected wave and iteration, marked rows and costs.

import type { Cursor } from "./cursor";
import { rangeCosts, type ScopedCosts, shownCost } from "./data/costs";
import { type Iteration, iterationAt } from "./data/executions";
import type { Costs, Engine, Finding, Index } from "./data/format";
import type { Instructions } from "./data/instructions";
import { findMatches, type Matches } from "./data/matches";
import { largest, sum } from "./data/sorted";
import type { Trace } from "./data/trace";
import type { Wave } from "./data/waves";
import { type State, Store } from "./state";

export class Selection {
  readonly store: Store;
  readonly findings: Finding[];
  iteration: Iteration | null = null;
  /** The rows of the selected source line or finding. */
  marked = new Set<number>();
  matches!: Matches;
  /** The lines of the diff, once one is loaded. */
  diff?: Cursor;
  costs!: ScopedCosts;
  /** The moment that steps from lane to lane keep to, until something else is selected. */
  moment: number | null = null;

  constructor(
    readonly index: Index,
    readonly trace: Trace,
    state: State,
  ) {
    this.findings = trace.data.kernels.flatMap((kernel) => kernel.findings);
    this.store = new Store(this.valid(state));
    this.store.watch(["wave"], () => this.loadWave());
    this.store.watch(["wave", "instruction"], () => (this.moment = null));
    this.store.watch(["wave", "instruction", "waves"], () => {
      const { executed } = this;
      this.iteration = executed && iterationAt(executed.detail, executed.index);
    });
    this.store.watch(["finding", "file", "line"], () => this.mark());
    this.store.watch(["search"], () => (this.matches = findMatches(trace, this.state.search)));
    this.store.watch(["scope", "wave", "instruction", "waves"], () => this.addUp());
  }

  get state(): Readonly<State> {
    return this.store.state;
  }

  get wave(): Wave | undefined {
    return this.trace.wave(this.state.wave);
  }

  get finding(): Finding | undefined {
    return this.findings[this.state.finding ?? -1];
  }

  /** The engine whose clock the ruler shows. */
  get engine(): Engine | undefined {
    const { engines } = this.trace.data;
    const number = (this.wave ?? this.trace.waves.at(0))?.engine;
    return engines.find((engine) => engine.number === number) ?? engines.at(0);
  }

  /** The selected instruction, once its wave is loaded. */
  get executed(): { wave: Wave; detail: Instructions; index: number } | null {
    const [wave, index] = [this.wave, this.state.instruction];
    return wave?.detail && index !== null ? { wave, detail: wave.detail, index } : null;
  }

  /** The views that there is something to show in. */
  views({ before, after }: State = this.state): State["view"][] {
    const has: Record<State["view"], boolean> = {
      code: true,
      flame: true,
      loop: this.trace.data.mainLoops.length > 0,
      diff: this.index.hasDiff || (this.index.hasRanking && before !== null && after !== null),
      compare: this.index.hasRanking,
    };
    return (Object.keys(has) as State["view"][]).filter((view) => has[view]);
  }

  /** The rows in the order in which the code shows them. */
  orderedRows(): number[] {
    const { costs, state } = this;
    const { order } = state;
    const rows = [...costs.hits.keys()];
    if (order === "address") return rows;
    const keys = rows.map((row) =>
      order === "hits" ? costs.hits[row] : shownCost(costs, order, [row]),
    );
    return rows.filter((row) => costs.hits[row] > 0).sort((a, b) => keys[b] - keys[a]);
  }

  restore(state: State): void {
    this.store.set(this.valid(state));
  }

  /** A URL may have been edited, or belong to another report. */
  private valid(state: State): State {
    const below = (value: number | null, limit: number): number | null =>
      value !== null && value < limit ? value : null;
    const { trace } = this;
    const wave = trace.wave(state.wave);
    return {
      ...state,
      view: this.views(state).includes(state.view) ? state.view : "code",
      wave: wave?.id ?? null,
      instruction: below(state.instruction, wave?.instructions ?? 0),
      row: below(state.row, trace.rowCount),
      file: below(state.file, trace.data.files.length),
      finding: below(state.finding, this.findings.length),
    };
  }

  private loadWave(): void {
    const { wave } = this;
    if (wave && !wave.detail)
      void this.trace.loader.load(wave).then(() => this.store.announce("waves"));
  }

  private mark(): void {
    const { file, line } = this.state;
    const ofLine = this.trace.lineRows[file ?? -1]?.get(line ?? -1);
    this.marked = new Set(ofLine ?? this.finding?.sites.map(({ row }) => row));
  }

  private addUp(): void {
    const [scope, compute] = this.scope();
    if (scope === this.costs?.scope) return;
    const sums = compute();
    const costs = { ...sums, scope, isMean: this.state.scope === "mean" };
    const bar = (row: number): number =>
      shownCost(costs, "latency", [row]) + shownCost(costs, "idle", [row]);
    const { data } = this.trace;
    const totalLatency = sums === data.costs ? data.totalLatency : sum(sums.latency, (it) => it);
    this.costs = { ...costs, peak: largest(sums.hits.map((_, row) => bar(row))), totalLatency };
    this.store.announce("costs");
  }

  private scope(): [string, () => Costs] {
    const { wave, iteration, trace, state } = this;
    const totals = (): Costs => trace.data.costs;
    if (state.scope === "total") return ["all waves", totals];
    if (state.scope === "mean") return ["one execution, on average", totals];
    const detail = wave?.detail;
    if (!detail) return ["all waves (select a wave that has instructions)", totals];
    const whole = { first: 0, end: wave.instructions };
    const costsOf = (range: typeof whole) => () => rangeCosts(trace.rowCount, detail, range);
    if (state.scope === "wave") return [`wave ${wave.id}`, costsOf(whole)];
    if (!iteration) return [`wave ${wave.id} (select an instruction in a loop)`, costsOf(whole)];
    const { number, of, loopNumber, first } = iteration;
    const from = detail.time[first] - wave.offset;
    return [
      `iteration ${number} of ${of}, loop ${loopNumber}, wave ${wave.id}, from cycle ${from}`,
      costsOf(iteration),
    ];
  }
}
