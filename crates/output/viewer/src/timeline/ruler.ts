// The cycle ruler, on the clock of one engine, with the selected iteration and the user's measurement.

import { spanOf } from "../data/executions";
import type { Span } from "../data/trace";
import { count, cyclesAndTime } from "../ui/numbers";
import type { Colour, Frame } from "./frame";

export const RULER_PX = 22;
const TICK_SPACING_PX = 110;

/** Marks a span over the tracks and names it, `top` pixels down. Returns the columns of the name. */
function drawSpan(
  { axis, pen, raster }: Frame,
  [from, to]: Span,
  text: string,
  colour: Colour,
  top: number,
): Span | null {
  const [left, right] = [axis.nearX(from), axis.nearX(to)];
  if (right < 0 || left > axis.width) return null;
  pen.fillStyle = colour.css;
  for (const x of [left, right]) pen.fillRect(Math.round(x), top, 1, raster.image.height);
  pen.fillRect(left, top + RULER_PX - 3, right - left, 3);
  const width = pen.measureText(text).width + 12;
  const start = Math.max(0, Math.min(axis.width - width, (left + right - width) / 2));
  pen.fillRect(start, top + 3, width, RULER_PX - 6);
  pen.fillStyle = colour.ink;
  pen.fillText(text, start + 6, top + RULER_PX / 2);
  return [start, start + width];
}

export function drawRuler(frame: Frame): void {
  const { axis, pen, palette, selection } = frame;
  const { iteration, executed, trace, state } = selection;
  const length = ([from, to]: Span): string => cyclesAndTime(to - from, trace.data.shaderHz);
  let taken = null;
  if (iteration && executed) {
    const span = spanOf(executed.detail, executed.wave.begin, iteration);
    const name = `Iteration ${count(iteration.number)} of ${count(iteration.of)}`;
    taken = drawSpan(frame, span, `${name} · ${length(span)}`, palette.accent, 0);
  }
  if (state.measureFrom !== null && state.measureTo !== null) {
    const span = [state.measureFrom, state.measureTo] as const;
    drawSpan(frame, span, length(span), palette.text, RULER_PX - 3);
  }
  const offset = selection.engine?.offset ?? 0;
  const least = Math.max(1, TICK_SPACING_PX * axis.cyclesPerPixel);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  for (let tick = Math.ceil((axis.from - offset) / step); tick * step + offset <= axis.to; tick++) {
    const x = Math.round(axis.x(tick * step + offset));
    const text = count(tick * step || 0);
    const right = x + pen.measureText(text).width + 4;
    if (taken && x < taken[1] && right + 4 > taken[0]) continue;
    pen.fillStyle = palette.muted.css;
    pen.fillRect(x, 6, 1, RULER_PX - 6);
    // Half a number would read as another.
    if (right <= axis.width) pen.fillText(text, x + 4, RULER_PX / 2);
  }
}
