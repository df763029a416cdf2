// How busy a pipe is: that of one SIMD, or on average that of all traced ones.

import { KINDS } from "../data/kinds";
import { lastAtOrBefore } from "../data/sorted";
import type { Trace } from "../data/trace";
import { BLOCK_VALUES, type Wave } from "../data/waves";
import { percent } from "../ui/numbers";
import { Axis } from "./axis";
import { busyCycles, busyInSight, type Columns, type Sampler } from "./columns";
import { describeInstruction } from "./describe";
import { type Frame, type Hit, label, type Track } from "./frame";

/** gfx9 traces when a memory instruction issues, but not for how long its pipe stays busy. */
export function pipeName({ data }: Trace, pipe: number): string {
  const { key, name } = KINDS[pipe];
  return data.gfxip === 9 && (key === "memory" || key === "lds") ? `${name} issue` : name;
}

/** The pipes of some waves. Their tracks share one reading for each frame. */
export class Pipes {
  private latest?: { sampler: Sampler; columns: Columns };

  constructor(
    private readonly trace: Trace,
    private readonly waves: Wave[],
    private readonly simds: number,
  ) {}

  isUsed(pipe: number): boolean {
    const isBusy = (cycles: number, at: number): boolean =>
      cycles > 0 && at % BLOCK_VALUES === KINDS.length + pipe;
    return this.waves.some(({ blockValues }) => blockValues.some(isBusy));
  }

  /** The mean over the SIMDs, as a curve. */
  meanTrack(pipe: number): Track {
    return {
      name: pipeName(this.trace, pipe),
      figure: () => this.meanUse(pipe),
      height: 16,
      draw: (frame, top) => this.drawUse(frame, pipe, top + 2, 14),
      hit: (axis, time) => this.useAt(axis, pipe, time),
    };
  }

  /** One SIMD, down to the instructions that hold its pipe. */
  track(name: string, pipe: number): Track {
    return {
      name,
      waves: this.waves,
      figure: () => this.meanUse(pipe),
      height: 15,
      mostHeight: 26,
      draw: (frame, top, height) => {
        this.drawUse(frame, pipe, top + 2, height - 2);
        this.drawBoxes(frame, pipe, top + 2, height - 2);
      },
      hit: (axis, time) => this.instructionAt(axis, pipe, time) ?? this.useAt(axis, pipe, time),
    };
  }

  private drawUse(
    { sampler, raster, palette }: Frame,
    pipe: number,
    top: number,
    height: number,
  ): void {
    if (this.latest?.sampler !== sampler)
      this.latest = { sampler, columns: sampler.pipes(this.waves) };
    raster.fill(0, sampler.axis.width, top, height, palette.panel);
    raster.stack(
      this.latest.columns,
      palette.kinds.map((colour, kind) => (kind === pipe ? colour : undefined)),
      top,
      height,
      this.simds,
    );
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

  /** Over the cycles in sight. */
  private meanUse(pipe: number): string {
    if (!this.latest) return "";
    const { values, layers, axis } = this.latest.columns;
    let busy = 0;
    for (let at = pipe; at < values.length; at += layers) busy += values[at];
    return percent(Math.min(1, busy / axis.width / this.simds));
  }

  private useAt(axis: Axis, pipe: number, time: number): Hit | undefined {
    const columns = this.latest?.columns;
    const busy = columns?.values[Math.floor(axis.x(time)) * columns.layers + pipe];
    if (busy === undefined) return undefined;
    const scope = this.simds > 1 ? `, on average over ${this.simds} traced SIMDs` : "";
    return {
      lines: [
        `${pipeName(this.trace, pipe)}: ${percent(Math.min(1, busy / this.simds))} busy${scope}`,
      ],
    };
  }

  private instructionAt(axis: Axis, pipe: number, time: number): Hit | undefined {
    for (const wave of this.waves) {
      const { detail } = wave;
      if (!detail || lastAtOrBefore(detail.time, time) < 0) continue;
      const [first, end] = busyInSight(detail, new Axis([time, time], 1));
      for (let at = end - 1; at >= first; at--) {
        const since = time - detail.time[at] - detail.stall[at];
        const isBusy =
          since >= 0 &&
          since <= busyCycles(detail, at, this.trace.data.rows.holdCycles) + axis.cyclesPerPixel;
        if (detail.kind[at] === pipe && isBusy)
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
