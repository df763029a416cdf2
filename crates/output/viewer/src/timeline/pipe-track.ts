// How busy a pipe is: that of one SIMD, or on average that of all traced ones.

import type { Pipe } from "../data/format";
import { KINDS } from "../data/kinds";
import { lastAtOrBefore } from "../data/sorted";
import type { Span, Trace } from "../data/trace";
import { BLOCK_VALUES, type Wave } from "../data/waves";
import { percent } from "../ui/numbers";
import { Axis } from "./axis";
import { busyCycles, busyInSight } from "./columns";
import { describeInstruction } from "./describe";
import { type Frame, type Hit, label, type Track } from "./frame";
import { PipeUse, residence } from "./pipe-use";

/** The pipes of some SIMDs. Their tracks share one reading for each frame. */
export class Pipes {
  private latest?: PipeUse;
  private readonly waves: Wave[];
  private readonly spans: Span[];

  constructor(
    private readonly trace: Trace,
    private readonly simds: Wave[][],
  ) {
    [this.waves, this.spans] = [simds.flat(), simds.flatMap(residence)];
  }

  isUsed({ kinds }: Pipe): boolean {
    const isBusy = (cycles: number, at: number): boolean =>
      cycles > 0 && kinds.includes((at % BLOCK_VALUES) - KINDS.length);
    return this.waves.some(({ blockValues }) => blockValues.some(isBusy));
  }

  /** The mean over the SIMDs, as a curve. Over the whole dispatch, its figure is that of `explain`. */
  meanTrack(pipe: Pipe): Track {
    return {
      name: pipe.name,
      figure: ({ axis }) => {
        const isWhole = axis.from <= this.trace.span[0] && axis.to >= this.trace.span[1];
        return percent((isWhole ? pipe.share : null) ?? this.latest?.share(pipe) ?? 0);
      },
      height: 14,
      draw: (frame, top) => this.drawUse(frame, pipe, top + 2, 12),
      hit: (axis, time) => this.useAt(axis, pipe, time),
    };
  }

  /** One SIMD, down to the instructions that hold its pipe. */
  track(name: string, pipe: Pipe): Track {
    return {
      name,
      waves: this.waves,
      figure: () => percent(this.latest?.share(pipe) ?? 0),
      height: 15,
      mostHeight: 26,
      draw: (frame, top, height) => {
        this.drawUse(frame, pipe, top + 2, height - 2);
        for (const kind of pipe.kinds) this.drawBoxes(frame, kind, top + 2, height - 2);
      },
      hit: (axis, time) => this.instructionAt(axis, pipe, time) ?? this.useAt(axis, pipe, time),
    };
  }

  /** The pale ground is the time in which a SIMD has a wave, which the figure is a share of. */
  private drawUse(
    { sampler, raster, palette }: Frame,
    pipe: Pipe,
    top: number,
    height: number,
  ): void {
    if (this.latest?.sampler !== sampler)
      this.latest = new PipeUse(sampler, this.trace.data.pipes, this.simds, this.spans);
    const colours = palette.kinds.map((colour, kind) =>
      pipe.kinds.includes(kind) ? colour : undefined,
    );
    raster.stack(this.latest.resident, [palette.idle], top, height, this.simds.length);
    raster.stack(this.latest.busy, colours, top, height, this.simds.length);
  }

  private drawBoxes(frame: Frame, pipe: number, top: number, height: number): void {
    const { axis, pen, palette, selection } = frame;
    for (const { detail } of this.waves.filter((wave) => axis.shows(wave))) {
      if (!detail) continue;
      const box = (at: number): [number, number] => {
        const issue = detail.time[at] + detail.stall[at];
        return [
          axis.nearX(issue),
          axis.nearX(issue + busyCycles(detail, at, this.trace.data.rows.holdCycles)),
        ];
      };
      const [first, end] = axis.cyclesPerPixel < 4 ? busyInSight(detail, axis) : [0, 0];
      for (let at = first; at < end; at++) {
        const [left, right] = box(at);
        if (detail.kind[at] !== pipe || right - left < 5) continue;
        pen.fillStyle = palette.kinds[pipe].css;
        pen.fillRect(left, top, right - left, height);
        pen.fillStyle = palette.background.css;
        pen.fillRect(Math.floor(left), top, 1, height);
        label(
          frame,
          this.trace.text(detail.row[at]),
          left,
          right,
          top + height / 2,
          palette.kinds[pipe].ink,
        );
      }
      const selected = selection.executed;
      if (selected?.detail !== detail || detail.kind[selected.index] !== pipe) continue;
      const [left, right] = box(selected.index);
      [pen.strokeStyle, pen.lineWidth] = [palette.text.css, 2];
      pen.strokeRect(left, top, Math.max(2, right - left), height);
    }
  }

  private useAt(axis: Axis, pipe: Pipe, time: number): Hit | undefined {
    const x = Math.floor(axis.x(time));
    const scope = this.simds.length > 1 ? "of the traced SIMDs that have a wave" : "of the time";
    const share = this.latest?.share(pipe, x, x + 1);
    return share === undefined
      ? undefined
      : { lines: [`${pipe.name}: ${percent(share)} busy, ${scope}`] };
  }

  private instructionAt(axis: Axis, pipe: Pipe, time: number): Hit | undefined {
    for (const wave of this.waves) {
      const { detail } = wave;
      if (!detail || lastAtOrBefore(detail.time, time) < 0) continue;
      const [first, end] = busyInSight(detail, new Axis([time, time], 1));
      for (let at = end - 1; at >= first; at--) {
        const since = time - detail.time[at] - detail.stall[at];
        const isBusy =
          since >= 0 &&
          since <= busyCycles(detail, at, this.trace.data.rows.holdCycles) + axis.cyclesPerPixel;
        if (pipe.kinds.includes(detail.kind[at]) && isBusy)
          return {
            wave,
            instruction: at,
            lines: describeInstruction(this.trace, wave, detail, at),
          };
      }
    }
    return undefined;
  }
}
