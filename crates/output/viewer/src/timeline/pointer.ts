// The wheel zooms, a drag pans, a drag with Shift or on the ruler measures, and a click selects.

import { fitSelection, pan, selectInstruction, zoom } from "../navigate";
import type { Selection } from "../selection";
import { tooltip } from "../ui/tooltip";
import { NAMES_PX, type Plot } from "./plot";
import { RULER_PX } from "./ruler";

/** A press that moves less than this is a click. */
const CLICK_PX = 4;
const ZOOM_PER_WHEEL_PX = 0.003;
const WHEEL_LINE_PX = 30;

async function select(selection: Selection, plot: Plot, x: number, y: number): Promise<void> {
  if (plot.fold(y)) return;
  const wave = plot.hit(x, y)?.wave;
  const detail = wave && (await selection.trace.loader.load(wave));
  const instruction = plot.hit(x, y)?.instruction;
  selection.store.set({ measureFrom: null, measureTo: null });
  if (wave && detail && instruction !== undefined)
    selectInstruction(selection, wave, detail, instruction);
  else selection.store.set({ wave: wave?.id ?? null, instruction: null });
}

export function followPointer(selection: Selection, plot: Plot): void {
  const { overlay } = plot;
  const timeAt = ({ offsetX }: MouseEvent): number => plot.axis.time(offsetX - NAMES_PX);
  let press: {
    x: number;
    y: number;
    time: number;
    scrollTop: number;
    measures: boolean;
    isDrag: boolean;
  } | null = null;

  overlay.addEventListener(
    "wheel",
    (event) => {
      if (event.offsetX < NAMES_PX) return;
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (sideways)
        pan(selection, (event.deltaX || event.deltaY) * unit * plot.axis.cyclesPerPixel);
      else zoom(selection, Math.exp(event.deltaY * unit * ZOOM_PER_WHEEL_PX), timeAt(event));
      tooltip(event, []);
    },
    { passive: false },
  );
  overlay.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const { offsetX: x, offsetY: y } = event;
    press = {
      x,
      y,
      time: timeAt(event),
      scrollTop: plot.element.scrollTop,
      measures: event.shiftKey || y < RULER_PX,
      isDrag: false,
    };
    overlay.setPointerCapture(event.pointerId);
  };
  overlay.onpointermove = (event) => {
    tooltip(event, press ? [] : (plot.hit(event.offsetX, event.offsetY)?.lines ?? []));
    if (!press) return;
    press.isDrag ||= Math.hypot(event.offsetX - press.x, event.offsetY - press.y) > CLICK_PX;
    if (!press.isDrag) return;
    if (press.measures) {
      const ends = [press.time, timeAt(event)].map((time) => Math.max(0, Math.round(time)));
      return selection.store.set({ measureFrom: Math.min(...ends), measureTo: Math.max(...ends) });
    }
    pan(selection, press.time - timeAt(event));
    plot.element.scrollTop = press.scrollTop + press.y - event.offsetY;
  };
  overlay.onpointerup = () => {
    if (press && !press.isDrag) void select(selection, plot, press.x, press.y);
    press = null;
  };
  overlay.onpointercancel = () => (press = null);
  overlay.onpointerleave = (event) => tooltip(event, []);
  overlay.ondblclick = () => fitSelection(selection);
}
