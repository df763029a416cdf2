// How busy the pipes of some SIMDs are in each pixel column.

import type { Pipe } from "../data/format";
import { PIPES } from "../data/kinds";
import { sum } from "../data/sorted";
import type { Span } from "../data/trace";
import type { Wave } from "../data/waves";
import { Columns, type Sampler } from "./columns";

/** When a SIMD has a wave. */
export function residence(waves: Wave[]): Span[] {
  const spans: [number, number][] = [];
  for (const { begin, end } of waves.toSorted((a, b) => a.begin - b.begin)) {
    const last = spans.at(-1);
    if (last && begin <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([begin, end]);
  }
  return spans;
}

/** A pipe does one thing at a time: more work queues into the next columns, or shares the cycle. */
function limit({ values }: Columns, { kinds, queues }: Pipe): void {
  for (let at = 0; at < values.length; at += PIPES) {
    let work = 0;
    for (const kind of kinds) work += values[at + kind];
    if (work <= 1) continue;
    for (const kind of kinds) {
      const done = values[at + kind] / work;
      if (queues && at + PIPES < values.length)
        values[at + PIPES + kind] += values[at + kind] - done;
      values[at + kind] = done;
    }
  }
}

export class PipeUse {
  /** Summed over the SIMDs, by kind. */
  readonly busy: Columns;
  /** How many of the SIMDs have a wave. */
  readonly resident: Columns;

  constructor(
    readonly sampler: Sampler,
    pipes: Pipe[],
    simds: Wave[][],
    spans: Span[],
  ) {
    [this.busy, this.resident] = [new Columns(sampler.axis, PIPES), new Columns(sampler.axis, 1)];
    const { values } = this.busy;
    for (const own of sampler.pipes(simds)) {
      for (const pipe of pipes) limit(own, pipe);
      for (let at = 0; at < values.length; at++) values[at] += own.values[at];
    }
    for (const [begin, end] of spans) this.resident.add(0, begin, end, 1);
  }

  /** Over some columns, of the time in which a SIMD has a wave: the measure of `explain`. */
  share({ kinds }: Pipe, first = 0, end = this.sampler.axis.width): number {
    let [busy, resident] = [0, 0];
    for (let x = first; x < end; x++) {
      busy += sum(kinds, (kind) => this.busy.values[x * PIPES + kind]);
      resident += this.resident.values[x];
    }
    return resident ? Math.min(1, busy / resident) : 0;
  }
}
