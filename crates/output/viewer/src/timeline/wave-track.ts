// The waves of one slot, one after another.

import { endTime, waitedFor } from "../data/executions";
import type { Instructions } from "../data/instructions";
import { PIPES, stallKind } from "../data/kinds";
import { lastAtOrBefore, sum } from "../data/sorted";
import type { Trace } from "../data/trace";
import type { Wave } from "../data/waves";
import { counted } from "../ui/numbers";
import { inSight } from "./columns";
import { describeGap, describeInstruction, describeWave } from "./describe";
import { type Frame, label, type Track } from "./frame";

/** Above the lane is room for the marks of the selected row. */
const MARGIN_PX = 4;
/** Boxes get edges once they are this wide. */
const EDGED_PX = 5;
const LABELLED_PX = 56;
const MOST_MARKS_SCANNED_PER_PIXEL = 100;

function drawBoxes(frame: Frame, detail: Instructions, top: number, height: number): void {
  const { axis, pen, palette, selection } = frame;
  const [first, end] = inSight(detail.time, axis);
  if (end - first > 4 * axis.width) return;
  for (let at = first; at < end; at++) {
    const [left, right] = [axis.nearX(detail.time[at]), axis.nearX(endTime(detail, at))];
    if (right - left < EDGED_PX) continue;
    const kind = detail.kind[at];
    const issue =
      kind < PIPES ? Math.min(right, axis.nearX(detail.time[at] + detail.stall[at])) : left;
    const isOnStall = issue - left > right - issue;
    if (4 / axis.cyclesPerPixel >= EDGED_PX) {
      pen.fillStyle = palette.background.css;
      pen.fillRect(Math.floor(left), top, 1, height);
    }
    const [from, to] = isOnStall ? [left, issue] : [issue, right];
    if (to - from > LABELLED_PX)
      label(
        frame,
        selection.trace.text(detail.row[at]),
        from,
        to,
        top + height / 2,
        palette.kinds[isOnStall ? stallKind(kind) : kind].ink,
      );
  }
}

/** Every execution of the selected row, or of the selected source line. */
function drawMarks(
  { axis, raster, palette, selection }: Frame,
  detail: Instructions,
  top: number,
): void {
  const { state, marked } = selection;
  const [first, end] = inSight(detail.time, axis);
  if (state.row === null || end - first > MOST_MARKS_SCANNED_PER_PIXEL * axis.width) return;
  for (let at = first; at < end; at++) {
    if (detail.row[at] !== state.row && !(state.line !== null && marked.has(detail.row[at])))
      continue;
    const left = axis.x(detail.time[at]);
    raster.fill(left, Math.max(left + 1, axis.x(endTime(detail, at))), top - 3, 2, palette.text);
  }
}

function drawSelected(
  { axis, pen, palette }: Frame,
  detail: Instructions,
  at: number,
  top: number,
  height: number,
): void {
  const outline = (index: number): number => {
    const left = axis.nearX(detail.time[index]);
    const width = Math.max(2, axis.nearX(endTime(detail, index)) - left);
    pen.strokeRect(left, top, width, height);
    return left + width / 2;
  };
  [pen.strokeStyle, pen.lineWidth] = [palette.text.css, 2];
  outline(at);
  pen.lineWidth = 1.25;
  for (const { index, isCharged } of waitedFor(detail, at)) {
    const [from, to] = [axis.nearX(detail.time[at]), outline(index)];
    if (from - to < 6 || !isCharged) continue;
    const arrow = new Path2D(
      `M${from} ${top}C${from} ${top - 15} ${to} ${top - 17} ${to} ${top - 1}m-3-5l3 5l4-4`,
    );
    for (const [colour, width] of [
      [palette.background, 4],
      [palette.text, 1.5],
    ] as const) {
      [pen.strokeStyle, pen.lineWidth] = [colour.css, width];
      pen.stroke(arrow);
    }
  }
}

function drawWave(frame: Frame, wave: Wave, top: number, height: number): void {
  const { axis, raster, pen, palette, selection } = frame;
  const [left, right] = [axis.nearX(wave.begin), axis.nearX(wave.end)];
  if (wave.detail && right - left > 8) {
    drawBoxes(frame, wave.detail, top, height);
    drawMarks(frame, wave.detail, top);
  }
  if (right - left > 8) raster.fill(left, Math.floor(left) + 1, top, height, palette.muted);
  if (
    wave.chunk === null &&
    wave.count === 1 &&
    wave.instructions &&
    right - left > 200 &&
    axis.cyclesPerPixel < 16
  ) {
    label(frame, "Instructions left out of this file", left, right, top + 6, palette.text.css);
  }
  if (wave !== selection.wave) return;
  if (selection.executed)
    return drawSelected(frame, selection.executed.detail, selection.executed.index, top, height);
  [pen.strokeStyle, pen.lineWidth] = [palette.accent.css, 2];
  pen.strokeRect(left, top, right - left, height);
}

function wavesInSight(waves: Wave[]): string {
  const all = sum(waves, (wave) => wave.count);
  if (all > 2) return counted(all, "wave");
  return all ? `wave${all > 1 ? "s" : ""} ${waves.map(({ id }) => id).join(", ")}` : "";
}

/** Where a lane shows several waves, each carries its number. */
function drawNumber({ axis, pen, palette }: Frame, wave: Wave, top: number): void {
  const [left, text] = [Math.max(0, axis.x(wave.begin)), `${wave.id}`];
  const width = 7 * text.length + 4;
  if (wave.count > 1 || axis.nearX(wave.end) - left < 2 * width) return;
  pen.fillStyle = palette.background.css;
  pen.fillRect(left, top, width, 11);
  pen.fillStyle = palette.text.css;
  pen.fillText(text, left + 2, top + 6);
}

export function waveTrack(trace: Trace, name: string, waves: Wave[]): Track {
  return {
    name,
    waves,
    figure: ({ axis }) => wavesInSight(waves.filter((wave) => axis.shows(wave))),
    height: 16,
    mostHeight: 46,
    draw(frame, trackTop, trackHeight) {
      const { axis, raster, palette } = frame;
      const [top, height] = [trackTop + MARGIN_PX, trackHeight - MARGIN_PX];
      const visible = waves.filter((wave) => axis.shows(wave));
      for (const { begin, end } of visible)
        raster.fill(axis.x(begin), axis.x(end), top, height, palette.idle);
      raster.stack(frame.sampler.activity(visible), palette.kinds, top, height);
      for (const wave of visible) drawWave(frame, wave, top, height);
      if (visible.length > 1) for (const wave of visible) drawNumber(frame, wave, top);
    },
    hit(axis, time) {
      const wave = waves.findLast(
        ({ begin, end }) =>
          begin <= time + axis.cyclesPerPixel && time - axis.cyclesPerPixel <= end,
      );
      if (!wave) return undefined;
      const { detail } = wave;
      if (!detail) return { wave, lines: describeWave(trace, wave) };
      const at = lastAtOrBefore(detail.time, time);
      // An instruction narrower than a pixel still counts as hit.
      if (at >= 0 && time < Math.max(endTime(detail, at), detail.time[at] + axis.cyclesPerPixel))
        return { wave, instruction: at, lines: describeInstruction(trace, wave, detail, at) };
      const instruction = Math.min(at + 1, detail.row.length - 1);
      return { wave, instruction, lines: describeGap(trace, wave, detail, at + 1) };
    },
  };
}
