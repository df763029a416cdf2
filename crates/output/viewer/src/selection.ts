// What the state means for one dispatch: the selected wave and iteration, marked rows and costs.

import type { Cursor } from "./cursor";
import { meanCosts, rangeCosts } from "./data/costs";
import { iterationAt } from "./data/executions";
import type { Costs, Finding, Loop } from "./data/format";
import { matchingRows } from "./data/matches";
import { largest, sum } from "./data/sorted";
import type { Trace } from "./data/trace";
import type { Instructions, Wave } from "./data/waves";
import { type State, Store } from "./state";

export type Iteration = NonNullable<ReturnType<typeof iterationAt>> & { loop: Loop };

export interface ScopedCosts extends Costs {
  /** In words, what was added up. */
  scope: string;
  totalLatency: number;
  /** The most that a row has of latency and idle cycles together. */
  peak: number;
}

export class Selection {
  readonly store: Store;
  readonly findings: Finding[];
  iteration: Iteration | null = null;
  /** The rows of the selected source line or finding. */
  marked = new Set<number>();
  /** The rows that the search found, in order. */
  matches = new Set<number>();
  /** The lines of the diff, if the report has one. */
  diff?: Cursor;
  costs!: ScopedCosts;

  constructor(
    readonly trace: Trace,
    state: State,
  ) {
    this.findings = trace.data.kernels.flatMap((kernel) => kernel.findings);
    this.store = new Store(this.valid(state));
    this.store.watch(["wave"], () => this.loadWave());
    this.store.watch(["wave", "instruction", "waves"], () => this.findIteration());
    this.store.watch(["finding", "file", "line"], () => this.mark());
    this.store.watch(
      ["search"],
      () => (this.matches = new Set(matchingRows(trace, this.state.search))),
    );
    this.store.watch(["scope", "wave", "instruction", "waves"], () => this.addUp());
  }

  get state(): Readonly<State> {
    return this.store.state;
  }

  get wave(): Wave | undefined {
    return this.trace.waves[this.state.wave ?? -1];
  }

  /** The selected instruction, once its wave is loaded. */
  get executed(): { wave: Wave; detail: Instructions; index: number } | null {
    const [wave, index] = [this.wave, this.state.instruction];
    return wave?.detail && index !== null ? { wave, detail: wave.detail, index } : null;
  }

  /** A URL may have been edited, or belong to another report. */
  private valid(state: State): State {
    const below = (value: number | null, limit: number): number | null =>
      value !== null && value < limit ? value : null;
    const { trace } = this;
    const wave = below(state.wave, trace.waves.length);
    return {
      ...state,
      wave,
      instruction: below(state.instruction, trace.waves[wave ?? -1]?.instructions ?? 0),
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

  private findIteration(): void {
    this.iteration = null;
    if (!this.executed) return;
    const { detail, index } = this.executed;
    const loop = this.trace.loopsAround(detail.row[index]).at(-1);
    const found = loop && iterationAt(detail, loop, index);
    if (found) this.iteration = { ...found, loop };
  }

  private mark(): void {
    const { finding, file, line } = this.state;
    const ofLine = this.trace.lineRows[file ?? -1]?.get(line ?? -1);
    this.marked = new Set(ofLine ?? this.findings[finding ?? -1]?.rows);
  }

  private addUp(): void {
    const [scope, compute] = this.scope();
    if (scope === this.costs?.scope) return;
    const costs = compute();
    const peak = largest(costs.latency.map((latency, row) => latency + costs.idle[row]));
    const isTotal = costs === this.trace.data.costs;
    const totalLatency = isTotal
      ? this.trace.data.total.latency
      : sum(costs.latency, (cycles) => cycles);
    this.costs = { ...costs, scope, peak, totalLatency };
    this.store.announce("costs");
  }

  private scope(): [string, () => Costs] {
    const { wave, iteration, trace, state } = this;
    const totals = trace.data.costs;
    if (state.scope === "total") return ["all waves", () => totals];
    if (state.scope === "mean") return ["one execution, on average", () => meanCosts(totals)];
    const detail = wave?.detail;
    if (!detail) return ["all waves (select a wave that has instructions)", () => totals];
    const whole = { first: 0, end: wave.instructions };
    const costsOf = (range: typeof whole) => () =>
      rangeCosts(trace.rowCount, wave.begin, detail, range);
    if (state.scope === "wave") return [`wave ${wave.id}`, costsOf(whole)];
    if (!iteration) return [`wave ${wave.id} (select an instruction in a loop)`, costsOf(whole)];
    return [
      `iteration ${iteration.number} of ${iteration.of}, ${iteration.loop.name}, wave ${wave.id}`,
      costsOf(iteration),
    ];
  }
}
