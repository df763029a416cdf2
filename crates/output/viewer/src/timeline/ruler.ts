// The cycle ruler, with the selected iteration and the user's measurement.

import { endTime } from "../data/executions";
import type { Span } from "../data/trace";
import { count, cyclesAndTime } from "../ui/numbers";
import type { Frame } from "./frame";

export const RULER_PX = 22;
const TICK_SPACING_PX = 110;

/** Marks a span over the tracks and names it on the ruler. Returns the columns of the name. */
function drawSpan(
  { axis, pen, palette, raster }: Frame,
  [from, to]: Span,
  text: string,
): Span | null {
  const [left, right] = [axis.nearX(from), axis.nearX(to)];
  if (right < 0 || left > axis.width) return null;
  pen.fillStyle = palette.accent.css;
  for (const x of [left, right]) pen.fillRect(Math.round(x), 0, 1, raster.image.height);
  pen.fillRect(left, RULER_PX - 3, right - left, 3);
  const width = pen.measureText(text).width + 12;
  const start = Math.max(0, Math.min(axis.width - width, (left + right - width) / 2));
  pen.fillRect(start, 3, width, RULER_PX - 6);
  pen.fillStyle = palette.accent.ink;
  pen.fillText(text, start + 6, RULER_PX / 2);
  return [start, start + width];
}

function drawChosenSpan(frame: Frame, measured: Span | null): Span | null {
  const { iteration, executed, trace } = frame.selection;
  const length = ([from, to]: Span): string => cyclesAndTime(to - from, trace.data.shaderHz);
  if (measured) return drawSpan(frame, measured, length(measured));
  if (!iteration || !executed) return null;
  const { detail } = executed;
  const isFollowed = detail.row[iteration.end] === iteration.loop.header;
  const span: Span = [
    detail.time[iteration.first],
    isFollowed ? detail.time[iteration.end] : endTime(detail, iteration.end - 1),
  ];
  return drawSpan(
    frame,
    span,
    `Iteration ${count(iteration.number)} of ${count(iteration.of)} · ${length(span)}`,
  );
}

export function drawRuler(frame: Frame, measured: Span | null): void {
  const { axis, pen, palette } = frame;
  const taken = drawChosenSpan(frame, measured);
  const least = Math.max(1, TICK_SPACING_PX * axis.cyclesPerPixel);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  for (let tick = Math.ceil(axis.from / step); tick * step <= axis.to; tick++) {
    const x = Math.round(axis.x(tick * step));
    const text = count(Math.abs(tick * step));
    if (taken && x < taken[1] && x + pen.measureText(text).width + 8 > taken[0]) continue;
    pen.fillStyle = palette.muted.css;
    pen.fillRect(x, 6, 1, RULER_PX - 6);
    pen.fillText(text, x + 4, RULER_PX / 2);
  }
}
