// One dispatch, with the indexes that the views share.

import type { Barrier, Dispatch, Frame, Loop, Wait } from "./format";
import { jsonPart, numbersPart } from "./parts";
import { groupBy, largest } from "./sorted";
import { readWaves, type Wave, WaveLoader } from "./waves";

export type Span = readonly [from: number, to: number];

export class Trace {
  readonly loader: WaveLoader;
  readonly waits: Map<number, Wait>;
  readonly barriers: Map<number, Barrier>;
  private readonly byId: Map<number, Wave>;
  /** For each file and line, the rows whose inline stack names it. */
  readonly lineRows: Map<number, number[]>[];
  /** The lines of each file; none where its text is absent. */
  readonly sourceLines: string[][];
  /** The whole dispatch on the shared axis. */
  readonly span: Span;

  static async load(dispatch: number): Promise<Trace> {
    const parts = [jsonPart<Dispatch>(`${dispatch}`), numbersPart(`${dispatch}-overview`)] as const;
    const [data, overview] = await Promise.all(parts);
    return new Trace(data, readWaves(data, overview));
  }

  private constructor(
    readonly data: Dispatch,
    readonly waves: Wave[],
  ) {
    this.loader = new WaveLoader(waves);
    this.sourceLines = data.files.map(({ text }) => text?.split(/\r\n?|\n/) ?? []);
    this.waits = new Map(data.waits.map((wait) => [wait.row, wait]));
    this.barriers = new Map(data.barriers.map((barrier) => [barrier.row, barrier]));
    this.byId = new Map(waves.map((wave) => [wave.id, wave]));
    const places = data.rows.stack.flatMap((stack, row) =>
      data.stacks[stack].map((frame) => ({ ...frame, row })),
    );
    const byFile = groupBy(
      places.filter(({ line }) => line !== null),
      ({ file }) => file,
    );
    this.lineRows = data.files.map((_, file) => {
      const byLine = [...groupBy(byFile.get(file) ?? [], ({ line }) => line ?? 0)];
      return new Map(byLine.map(([line, at]) => [line, [...new Set(at.map(({ row }) => row))]]));
    });
    const occupied = data.engines.filter(({ occupancy }) => occupancy.times.length > 0);
    const spans = [
      ...waves.map(({ begin, end }) => [begin, end]),
      ...occupied.map(({ occupancy: { times }, offset }) => [
        times[0] + offset,
        times[times.length - 1] + offset,
      ]),
    ];
    const end = largest(spans.map(([, to]) => to));
    this.span = [spans.reduce((first, [from]) => Math.min(first, from), end), end + 1];
  }

  get rowCount(): number {
    return this.data.rows.text.length;
  }

  get hasSource(): boolean {
    return this.lineRows.some((lines) => lines.size > 0);
  }

  wave(id: number | null): Wave | undefined {
    return this.byId.get(id ?? -1);
  }

  /** Innermost first, without frames that have no line. */
  frames(row: number): Frame[] {
    return this.data.stacks[this.data.rows.stack[row]].filter(({ line }) => line !== null);
  }

  fileName(file: number): string {
    return this.data.files[file].path.replace(/^.*[/\\]/, "");
  }

  place({ file, line }: Frame): string {
    return `${this.fileName(file)}:${line ?? "?"}`;
  }

  sourceText({ file, line }: Frame): string | undefined {
    return this.sourceLines[file][(line ?? 0) - 1];
  }

  text(row: number): string {
    return this.data.rows.text[row] ?? "";
  }

  mnemonic(row: number): string {
    return this.data.rows.text[row]?.split(" ", 1)[0] ?? "?";
  }

  /** The loops around a row, outermost first. */
  loopsAround(row: number): Loop[] {
    return this.data.loops
      .filter(({ first, last }) => first <= row && row <= last)
      .sort((a, b) => a.depth - b.depth);
  }
}
