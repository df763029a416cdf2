// The level of detail: what share of each pixel column went to each kind of work, or to each pipe.
// Far out it is read from blocks, and close in from instructions, at a cost bounded by the width.

import { endTime } from "../data/executions";
import type { Instructions } from "../data/instructions";
import { KINDS, PIPES, stallKind } from "../data/kinds";
import { lastAtOrBefore, sum } from "../data/sorted";
import type { Trace } from "../data/trace";
import { BLOCK_VALUES, KEPT_INSTRUCTIONS, type Wave } from "../data/waves";
import type { Axis } from "./axis";

/** Beyond these many instructions for each pixel, in one wave or in one track, blocks serve. */
const WAVE_DETAIL_PER_PIXEL = 24;
const TRACK_DETAIL_PER_PIXEL = 200;
/** A pipe may still be busy with an instruction this many before the first visible one. */
const LOOK_BACK = 32;

/** `layers` values for each pixel column. */
export class Columns {
  readonly values: Float32Array;

  constructor(
    readonly axis: Axis,
    readonly layers: number,
  ) {
    this.values = new Float32Array(axis.width * layers);
  }

  /** Adds `height` to one layer from `begin` to `end`, and its due part to columns half covered. */
  add(layer: number, begin: number, end: number, height: number): void {
    const { values, layers, axis } = this;
    let x = Math.max(0, axis.x(begin));
    const right = Math.min(axis.width, axis.x(end));
    for (let column = x | 0; x < right; x = ++column) {
      values[column * layers + layer] += (Math.min(right, column + 1) - x) * height;
    }
  }

  /** Spreads the cycles `source[at..]`, one number for each layer, evenly from `begin` to `end`. */
  spread(source: Float32Array, at: number, begin: number, end: number): void {
    const { values, layers, axis } = this;
    const cycles = Math.max(1, end - begin);
    let x = Math.max(0, axis.x(begin));
    const right = Math.min(axis.width, axis.x(begin + cycles));
    for (let column = x | 0; x < right; x = ++column) {
      const weight = (Math.min(right, column + 1) - x) / cycles;
      for (let layer = 0; layer < layers; layer++)
        values[column * layers + layer] += source[at + layer] * weight;
    }
  }
}

/** The indexes of the sorted `times` that start something in sight, as first and end. */
export function inSight(times: Float64Array, axis: Axis): [number, number] {
  return [Math.max(0, lastAtOrBefore(times, axis.from)), lastAtOrBefore(times, axis.to) + 1];
}

/** Reads waves for one frame, and asks for the instructions that a better one needs. */
export class Sampler {
  constructor(
    private readonly trace: Trace,
    readonly axis: Axis,
    private readonly want: (wave: Wave) => void,
  ) {}

  activity(waves: Wave[]): Columns {
    const columns = new Columns(this.axis, KINDS.length);
    for (const [wave, detail] of this.withDetail(waves)) {
      if (detail) addActivity(columns, detail);
      else addBlocks(columns, wave, 0);
    }
    return columns;
  }

  /** For the waves of each SIMD, the work that they give each pipe. */
  pipes(simds: Wave[][]): Columns[] {
    const details = new Map(this.withDetail(simds.flat()));
    return simds.map((waves) => {
      const columns = new Columns(this.axis, PIPES);
      for (const wave of waves.filter((wave) => details.has(wave))) {
        const detail = details.get(wave);
        if (detail) addPipes(columns, detail, this.trace.data.rows.holdCycles);
        else addBlocks(columns, wave, KINDS.length);
      }
      return columns;
    });
  }

  private withDetail(waves: Wave[]): [Wave, Instructions | undefined][] {
    const { axis, trace } = this;
    const visible = waves.filter((wave) => axis.shows(wave));
    const perPixel = (wave: Wave): number => {
      const [first, end] = inSight(wave.blockTimes, axis);
      return (
        Math.min(wave.instructions, (end - first - 1) * trace.data.blockInstructions) / axis.width
      );
    };
    const fits =
      sum(visible, perPixel) <= TRACK_DETAIL_PER_PIXEL &&
      (visible.length < 2 || sum(visible, (wave) => wave.instructions) <= KEPT_INSTRUCTIONS);
    return visible.map((wave) => {
      const isWorthIt =
        fits &&
        wave.chunk !== null &&
        perPixel(wave) <= WAVE_DETAIL_PER_PIXEL &&
        wave.end - wave.begin >= axis.cyclesPerPixel;
      if (isWorthIt) this.want(wave);
      return [wave, isWorthIt ? wave.detail : undefined];
    });
  }
}

function addBlocks(columns: Columns, { blockTimes, blockValues }: Wave, firstValue: number): void {
  const [first, end] = inSight(blockTimes, columns.axis);
  for (let block = first; block < Math.min(end, blockTimes.length - 1); block++) {
    columns.spread(
      blockValues,
      block * BLOCK_VALUES + firstValue,
      blockTimes[block],
      blockTimes[block + 1],
    );
  }
}

function addActivity(columns: Columns, detail: Instructions): void {
  const { time, stall, kind } = detail;
  const [first, end] = inSight(time, columns.axis);
  for (let at = first; at < end; at++) {
    const issue = time[at] + stall[at];
    if (issue > time[at]) columns.add(stallKind(kind[at]), time[at], issue, 1);
    columns.add(kind[at], issue, endTime(detail, at), 1);
  }
}

/** The cycles for which an instruction keeps its pipe busy, from its issue. */
export function busyCycles({ row, costs }: Instructions, at: number, holdCycles: number[]): number {
  return Math.max(costs.latency[at] - costs.stall[at], row[at] < 0 ? 0 : holdCycles[row[at]]);
}

/** As `inSight`, with those that started earlier and may still be busy. */
export function busyInSight({ time }: Instructions, axis: Axis): [number, number] {
  const [first, end] = inSight(time, axis);
  return [Math.max(0, first - LOOK_BACK), end];
}

function addPipes(columns: Columns, detail: Instructions, holdCycles: number[]): void {
  const { time, stall, kind } = detail;
  const [first, end] = busyInSight(detail, columns.axis);
  for (let at = first; at < end; at++) {
    const issue = time[at] + stall[at];
    if (kind[at] < PIPES)
      columns.add(kind[at], issue, issue + busyCycles(detail, at, holdCycles), 1);
  }
}
