// The JSON parts of a report, derived from `src/report/` of this crate. Do not edit.

export const FORMAT_VERSION = 2;

export type Alignment = "aligned" | "estimated" | "own";

export type Awaited = { row: number,
/**
 * Of the wait's cycles.
 */
chargedShare: number, };

export type Barrier = { row: number,
/**
 * Which SIMD came last most often.
 */
mostlyLast: string,
/**
 * The wave that was latest of all: its id, its cycle on its engine's clock, and words.
 */
latest: [number, number, string] | null, };

export type Blamed = { row: number,
/**
 * Of wave time.
 */
share: string, };

export type Change = { name: string, detail: string, cycles: [number, number], };

/**
 * Columns, by row.
 */
export type Costs = { hits: Array<number>, latency: Array<number>, stall: Array<number>, idle: Array<number>,
/**
 * Latency and idle cycles in which the SIMD did no other work. Known only over all waves.
 */
exposed: Array<number> | null, };

export type Diff = { kernels: Array<KernelDiff>,
/**
 * Why there are no kernels, if there are none.
 */
absence: string | null, unpaired: Array<string>, };

export type Dispatch = { gpu: string | null, location: string,
/**
 * What is worth knowing, and no warning.
 */
notes: Array<string>, kernels: Array<Kernel>, mainLoops: Array<MainLoop>, pipes: Array<Pipe>, engines: Array<Engine>, counterNames: Array<string>, clocks: Alignment, shaderHz: number | null,
/**
 * How many instructions one block of the overview sums up.
 */
blockInstructions: number, rows: Rows, costs: Costs,
/**
 * All instructions, those that match no row included.
 */
totalHits: number, totalLatency: number, hasStallAndIdle: boolean, symbols: Array<Symbol>,
/**
 * Inline stacks, innermost frame first.
 */
stacks: Array<Array<Frame>>, files: Array<SourceFile>,
/**
 * Costliest first.
 */
loops: Array<Loop>, waits: Array<Wait>, barriers: Array<Barrier>,
/**
 * Each a consumer, a producer, their registers, and whether the value goes around a loop.
 */
handovers: Array<[number, number, string, boolean]>, };

export type Edit = {
/**
 * What to do with each of the rows.
 */
action: string, rows: Array<number>,
/**
 * The row in front of which they go.
 */
before: number | null,
/**
 * What goes there in their place, if they stay where they are.
 */
insertion: string | null,
/**
 * What a trace cannot show, and has to hold.
 */
mustHold: string | null, };

export type Engine = { number: number,
/**
 * Added to the times of its waves and steps, it gives the shared axis.
 */
offset: number, occupancy: Steps, otherSimd: Steps, counters: Array<Steps>, waves: Array<WaveData>, };

export type Finding = { title: string, evidence: string, advice: string,
/**
 * A cause that the trace cannot prove, and what the counters say of it.
 */
suspicion: string | null, gain: string, sites: Array<Blamed>, edit: Edit | null, };

export type Frame = { file: number, line: number | null, function: string | null, };

export type Heading = { title: string, isFigure: boolean, };

export type Index = { formatVersion: number,
/**
 * The capture's, then the baseline's.
 */
dispatches: Array<Listed>,
/**
 * The dispatch to open first.
 */
first: number, hasDiff: boolean,
/**
 * Whether some dispatches may be builds of one kernel.
 */
hasRanking: boolean,
/**
 * Whether they come from several captures, so that the page opens on their ranking.
 */
hasSeveralCaptures: boolean,
/**
 * Gravest first.
 */
warnings: Array<Warning>, };

export type Kernel = { name: string, shortName: string, verdict: Verdict | null, findings: Array<Finding>,
/**
 * What limits the trust in its figures.
 */
caveats: Array<string>,
/**
 * Each a label and a value.
 */
facts: Array<[string, string]>,
/**
 * Where the wave cycles went.
 */
parts: Array<Part>, };

export type KernelDiff = { name: string,
/**
 * The dispatches that the details are of.
 */
dispatches: [number | null, number | null], verdict: string,
/**
 * As a share; 0 within the noise.
 */
significantChange: number,
/**
 * What the verdict rests on.
 */
basis: string, why: string | null,
/**
 * How B's cycles are scaled, if a wave does another amount of work there.
 */
scaling: string | null, warnings: Array<string>, findings: Array<Change>, parts: Array<Change>, loops: Array<Change>, lines: Array<Change>, pairs: Array<Pair>, };

export type Listed = {
/**
 * What a link calls it. It stays when dispatches are added.
 */
key: string, label: string, kernel: string | null,
/**
 * How much it holds.
 */
size: string,
/**
 * `partial`, `totals only` or the like.
 */
mark: string | null, };

export type Loop = { kernel: number, number: number, name: string, summary: string,
/**
 * The row at which each iteration starts.
 */
header: number, first: number, last: number, depth: number, };

/**
 * The mean iteration of the waves of one slot.
 */
export type LoopLane = { slot: number, iterations: number, cycles: number,
/**
 * How far the first lane is through an iteration when one starts here, if they keep step.
 */
phase: number | null,
/**
 * In the order in which they run. They add up to `cycles`.
 */
turns: Array<LoopTurn>, };

export type LoopTurn = { row: number,
/**
 * Idle, stall and busy.
 */
cycles: [number, number, number], pipeCycles: number, };

export type MainLoop = { kernel: number, number: number,
/**
 * The SIMD that it shows.
 */
place: string, lanes: Array<LoopLane>,
/**
 * Of all lanes, as steps: from this share of the iteration on, so many.
 */
bytesInFlight: Array<[number, number]>, };

export type Pair = { likeness: "same" | "moved" | "changed" | "removed" | "added", sites: [Site | null, Site | null], cycles: [number, number], };

export type Part = { name: string, kind: number | null, cycles: number,
/**
 * Of wave time.
 */
share: number, };

export type Pipe = { name: string,
/**
 * The kinds of instruction that it runs.
 */
kinds: Array<number>,
/**
 * Whether work that meets a busy pipe queues. If not, the two share the cycle.
 */
queues: boolean,
/**
 * How busy it is while a SIMD has a wave, over the whole dispatch, where `explain` tells.
 */
share: number | null, };

export type Ranked = { cells: Array<string>,
/**
 * Its median dispatch.
 */
dispatch: number | null, warnings: Array<string>, };

/**
 * The part `diff-A-B` holds row A against row B, for A below B.
 */
export type Ranking = { columns: Array<Heading>,
/**
 * Fastest first.
 */
rows: Array<Ranked>,
/**
 * Only so many rows have a diff with each other. All have one with the first.
 */
rowsWithDiffs: number, };

export type Region = { name: string, begin: number, end: number, depth: number, };

/**
 * Columns, by row.
 */
export type Rows = { address: Array<string>, codeObject: Array<number>, text: Array<string>, stack: Array<number>, kind: Array<number>,
/**
 * For how long it holds the matrix unit, where the trace does not tell.
 */
holdCycles: Array<number>, };

export type Site = { row: number, address: string, codeObject: number, text: string, place: string | null, isInLoop: boolean, };

export type SourceFile = { path: string, text: string | null, };

/**
 * A value that holds from each time to the next, and is 0 before the first.
 */
export type Steps = { times: Array<number>, values: Array<number>, };

export type Symbol = { name: string, first: number, end: number, };

export type Verdict = {
/**
 * The elapsed time, and what bounds the kernel.
 */
headline: string, reason: string,
/**
 * What the cycles are of, such as `an iteration of loop 1`.
 */
piece: string, measuredCycles: number | null,
/**
 * Each a name and its cycles, highest first.
 */
floors: Array<[string, number]>, work: string | null, whatIf: Array<WhatIf>, isCalibrated: boolean, };

export type Wait = { row: number,
/**
 * Whether, for most cycles, several operations could have ended it.
 */
isEstimate: boolean,
/**
 * All that it proved finished, the most charged first.
 */
sources: Array<Awaited>, };

/**
 * The same warning of several dispatches is one.
 */
export type Warning = {
/**
 * Whole sentences, with the remedy.
 */
text: string, files: Array<string>, makesPartial: boolean,
/**
 * None if it is about the capture as a whole.
 */
dispatches: Array<number>, };

/**
 * One wave, or several that followed each other in one slot. Times are on its engine's clock.
 */
export type WaveData = {
/**
 * As `wavelens explain --wave` takes it; of several waves, that of the first.
 */
id: number, count: number, kernel: number | null, cu: number, simd: number, slot: number, begin: number, end: number, complete: boolean, instructions: number,
/**
 * How many blocks of the overview it has.
 */
blocks: number,
/**
 * The part with its instructions; null if they were left out.
 */
chunk: string | null, regions: Array<Region>, };

export type WhatIf = { change: string, gain: string, };
