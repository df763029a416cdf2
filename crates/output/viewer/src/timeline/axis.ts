import type { Span } from "../data/trace";

/** Maps cycles to the pixel columns of the plot. */
export class Axis {
  readonly from: number;
  readonly to: number;
  readonly cyclesPerPixel: number;

  constructor(
    [from, to]: Span,
    readonly width: number,
  ) {
    [this.from, this.to, this.cyclesPerPixel] = [from, to, (to - from) / width];
  }

  x(time: number): number {
    return (time - this.from) / this.cyclesPerPixel;
  }

  /** As `x`, but never far outside the plot, where a canvas loses precision. */
  nearX(time: number): number {
    return Math.max(-8, Math.min(this.width + 8, this.x(time)));
  }

  time(x: number): number {
    return this.from + x * this.cyclesPerPixel;
  }

  shows({ begin, end }: { begin: number; end: number }): boolean {
    return begin <= this.to && end >= this.from;
  }
}
