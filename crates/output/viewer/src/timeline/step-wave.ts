import type { Direction } from "../data/executions";
import { clamp, lastAtOrBefore } from "../data/sorted";
import type { Wave } from "../data/waves";
import { selectInstruction, visibleSpan } from "../navigate";
import type { Selection } from "../selection";
import { slots } from "./tracks";

/** Selects what the wave in the next lane was doing at the same moment. */
export async function stepWave(selection: Selection, direction: Direction): Promise<void> {
  const { trace, executed, store } = selection;
  const lanes = slots(trace.waves.filter(({ instructions }) => instructions > 0));
  if (!lanes.length) return;
  const [from, to] = visibleSpan(selection);
  const time = selection.moment ?? executed?.detail.time[executed.index] ?? (from + to) / 2;
  const current = lanes.findIndex((lane) => lane.some((wave) => wave === selection.wave));
  const distance = ({ begin, end }: Wave): number => Math.max(0, begin - time, time - end);
  const wave = lanes[clamp(current + direction, 0, lanes.length - 1)].reduce((best, other) =>
    distance(other) < distance(best) ? other : best,
  );
  const detail = executed && (await trace.loader.load(wave));
  if (detail)
    selectInstruction(selection, wave, detail, Math.max(0, lastAtOrBefore(detail.time, time)));
  else store.set({ wave: wave.id, instruction: null });
  selection.moment = time;
}
