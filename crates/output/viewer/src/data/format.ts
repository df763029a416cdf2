// The JSON parts of a report, as `src/report/` of this crate writes them.

export const FORMAT_VERSION = 1;

export interface Index {
  formatVersion: number;
  dispatches: { label: string; kernel: string | null; latency: number }[];
  /** The dispatch to open first. */
  first: number;
  hasDiff: boolean;
  issues: Issue[];
}

export interface Issue {
  isNote: boolean;
  text: string;
}

export interface Costs {
  hits: number[];
  latency: number[];
  stall: number[];
  idle: number[];
  /** Latency and idle cycles in which the SIMD did no other work. Known only over all waves. */
  exposed?: number[];
}

export interface Frame {
  file: number;
  line: number | null;
  function: string | null;
}

export interface Finding {
  title: string;
  evidence: string;
  advice: string;
  /** A cause that the trace cannot prove. */
  suspicion: string | null;
  /** The most that a cure could save, as a share of the wave cycles. */
  gainShare: number;
  rows: number[];
}

export interface Kernel {
  name: string;
  shortName: string;
  findings: Finding[];
  /** What limits the trust in its figures. */
  caveats: string[];
  facts: [label: string, value: string][];
  /** Where the wave cycles went. */
  cycles: { name: string; kind: number | null; cycles: number }[];
}

export interface Loop {
  kernel: number;
  name: string;
  summary: string;
  /** The row at which each iteration starts. */
  header: number;
  first: number;
  last: number;
  depth: number;
}

export interface Wait {
  row: number;
  sources: { row: number; cycles: number }[];
}

/** A value that holds from each time to the next, and is 0 before the first. */
export interface Steps {
  times: number[];
  values: number[];
}

export interface Region {
  name: string;
  begin: number;
  end: number;
  depth: number;
}

export interface WaveData {
  kernel: number | null;
  cu: number;
  simd: number;
  slot: number;
  begin: number;
  end: number;
  complete: boolean;
  instructions: number;
  /** The part with its instructions; null if it was left out. */
  chunk: string | null;
  regions: Region[];
}

export interface Engine {
  number: number;
  /** Added to the times of its waves and steps, it gives the shared axis. */
  offset: number;
  occupancy: Steps;
  otherSimd: Steps;
  counters: Steps[];
  waves: WaveData[];
}

export interface Dispatch {
  gpu: string | null;
  gfxip: number | null;
  location: string;
  issues: Issue[];
  hasStallAndIdle: boolean;
  rows: {
    address: string[];
    text: string[];
    stack: number[];
    kind: number[];
    holdCycles: number[];
  };
  costs: Costs;
  /** All instructions, those that match no row included. */
  total: { hits: number; latency: number };
  symbols: { name: string; first: number; end: number }[];
  /** Inline stacks, innermost frame first. */
  stacks: Frame[][];
  files: { path: string; text: string | null }[];
  kernels: Kernel[];
  loops: Loop[];
  waits: Wait[];
  engines: Engine[];
  counterNames: string[];
  clocks: "aligned" | "estimated" | "own";
  shaderHz: number | null;
  /** How many instructions one block of the overview sums up. */
  blockInstructions: number;
}
