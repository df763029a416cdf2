// The account of one wave, as `src/report/instructions.rs` of this crate encodes it.

import type { Numbers } from "./parts";

/** Columns with one entry for each executed instruction. Their turns lie end to end. */
export interface Instructions {
  /** -1 where it matches no code. */
  row: Int32Array;
  kind: Uint8Array;
  /** Of its first attempt. Before that, from the end of the previous turn, the wave is idle. */
  time: Float64Array;
  stall: Uint32Array;
  busy: Uint32Array;
  /** As `wavelens stats` counts them, which differs from the turns where instructions overlap. */
  costs: Record<"idle" | "stall" | "latency", Uint32Array>;
  /** One entry for each operation of each wait, in order of wait. */
  links: Record<"wait" | "operation" | "flags", Uint32Array>;
  /** In order of start, outer ones first. `index` counts from 0 in each visit. */
  iterations: Record<"loop" | "index" | "first" | "end", Uint32Array>;
}

export const [CHARGED, ESTIMATED] = [1, 2];

function columns<K extends string>(length: number, ...names: K[]): Record<K, Uint32Array> {
  const entries = names.map((name) => [name, new Uint32Array(length)]);
  return Object.fromEntries(entries) as Record<K, Uint32Array>;
}

function readLinks(numbers: Numbers): Instructions["links"] {
  const links = columns(numbers.unsigned(), "wait", "operation", "flags");
  for (let at = 0, wait = 0; at < links.wait.length; at++) {
    links.wait[at] = wait += numbers.unsigned();
    const packed = numbers.unsigned();
    [links.operation[at], links.flags[at]] = [wait - Math.floor(packed / 4), packed % 4];
  }
  return links;
}

function readIterations(numbers: Numbers): Instructions["iterations"] {
  const all = columns(numbers.unsigned(), "loop", "index", "first", "end");
  for (let at = 0, first = 0; at < all.loop.length; at++) {
    all.loop[at] = numbers.unsigned();
    all.index[at] = numbers.unsigned();
    all.first[at] = first += numbers.unsigned();
    all.end[at] = first + numbers.unsigned();
  }
  return all;
}

export function readInstructions(count: number, begin: number, numbers: Numbers): Instructions {
  const [row, kind, time] = [new Int32Array(count), new Uint8Array(count), new Float64Array(count)];
  const { stall, busy } = columns(count, "stall", "busy");
  const costs = columns(count, "idle", "stall", "latency");
  for (let at = 0, last = -1; at < count; at++) row[at] = last += numbers.signed();
  for (const column of [kind, costs.idle, stall, busy])
    for (let at = 0; at < count; at++) column[at] = numbers.unsigned();
  for (let at = 0, end = begin; at < count; at++) {
    time[at] = end + costs.idle[at];
    end = time[at] + stall[at] + busy[at];
    costs.idle[at] += numbers.signed();
    costs.stall[at] = stall[at] + numbers.signed();
    costs.latency[at] = stall[at] + busy[at] + numbers.signed();
  }
  const links = readLinks(numbers);
  return { row, kind, time, stall, busy, costs, links, iterations: readIterations(numbers) };
}
