// Waves at two levels of detail: blocks, which are always there, and instructions, on demand.

import type { Dispatch, WaveData } from "./format";
import { type Instructions, readInstructions } from "./instructions";
import { KINDS, PIPES } from "./kinds";
import { type Numbers, numbersPart } from "./parts";
import { groupBy } from "./sorted";

/** A block holds the cycles of each kind, then the busy cycles of each pipe. */
export const BLOCK_VALUES = KINDS.length + PIPES;

/** How many decoded instructions to keep: about 350 MB. */
export const KEPT_INSTRUCTIONS = 10e6;

/** Its times, unlike those of its `regions`, are on the shared axis. */
export interface Wave extends WaveData {
  engine: number;
  offset: number;
  /** The start of each block, then the end of the last. */
  blockTimes: Float64Array;
  blockValues: Float32Array;
  detail?: Instructions;
}

export function readWaves(dispatch: Dispatch, overview: Numbers): Wave[] {
  const waves: Wave[] = [];
  for (const { number, offset, waves: listed } of dispatch.engines) {
    for (const wave of listed) {
      const { blocks } = wave;
      const blockTimes = new Float64Array(blocks + 1);
      const blockValues = new Float32Array(blocks * BLOCK_VALUES);
      const [begin, end] = [wave.begin + offset, wave.end + offset];
      blockTimes[0] = begin;
      for (let block = 0, at = 0; block < blocks; block++) {
        blockTimes[block + 1] = blockTimes[block] + overview.unsigned();
        for (let value = 0; value < BLOCK_VALUES; value++) blockValues[at++] = overview.unsigned();
      }
      waves.push({
        ...wave,
        engine: number,
        offset,
        begin,
        end,
        blockTimes,
        blockValues,
      });
    }
  }
  return waves;
}

/** Loads the instructions of waves, and forgets those not wanted for longest. */
export class WaveLoader {
  private readonly chunks: Map<string | null, Wave[]>;
  /** In order of last use. */
  private readonly loads = new Map<string, { done: Promise<void>; wantedAt: number }>();

  constructor(waves: Wave[]) {
    this.chunks = groupBy(waves, (wave) => wave.chunk);
  }

  /** Undefined for a wave that was left out. */
  async load(wave: Wave): Promise<Instructions | undefined> {
    const { chunk } = wave;
    if (chunk === null) return undefined;
    const done = this.loads.get(chunk)?.done ?? this.read(chunk);
    this.loads.delete(chunk);
    this.loads.set(chunk, { done, wantedAt: performance.now() });
    await done;
    return wave.detail;
  }

  private async read(chunk: string): Promise<void> {
    try {
      const numbers = await numbersPart(chunk);
      for (const wave of this.chunks.get(chunk) ?? [])
        wave.detail = readInstructions(wave.instructions, wave.begin, numbers);
      this.trim(chunk);
    } catch (error) {
      this.loads.delete(chunk);
      throw error;
    }
  }

  /** What was wanted in the last seconds stays, or a large view would load itself for ever. */
  private trim(newest: string): void {
    let kept = 0;
    for (const [chunk, { wantedAt }] of [...this.loads].reverse()) {
      const waves = this.chunks.get(chunk) ?? [];
      for (const wave of waves) kept += wave.instructions;
      const isStale = chunk !== newest && waves[0].detail && wantedAt < performance.now() - 5000;
      if (kept <= KEPT_INSTRUCTIONS || !isStale) continue;
      this.loads.delete(chunk);
      for (const wave of waves) wave.detail = undefined;
    }
  }
}
