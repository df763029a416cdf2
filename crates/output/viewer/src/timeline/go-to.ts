// Goes to a cycle as the commands name it: on the clock of one engine.

import { lastAtOrBefore } from "../data/sorted";
import type { Wave } from "../data/waves";
import { fitSelection, selectInstruction } from "../navigate";
import type { Selection } from "../selection";
import { element } from "../ui/dom";
import { toast } from "../ui/toast";

export async function showMoment(selection: Selection, wave: Wave, cycle: number): Promise<void> {
  const detail = await selection.trace.loader.load(wave);
  selection.store.set({ view: "code" });
  if (detail) {
    const index = Math.max(0, lastAtOrBefore(detail.time, cycle + wave.offset));
    selectInstruction(selection, wave, detail, index);
  } else selection.store.set({ wave: wave.id, instruction: null });
  fitSelection(selection);
}

/** Takes `250464`, `wave 11`, `11 250464`, or a sentence of `explain` that has those words. */
async function goTo(selection: Selection, text: string): Promise<void> {
  const plain = text.replace(/(\d),(?=\d{3})/g, "$1").trim();
  const [, bareWave, bareCycle] = /^(?:(\d+)[\s:]+)?(\d+)$/.exec(plain) ?? [];
  const after = (word: string, bare?: string): number =>
    Number(new RegExp(`\\b${word}\\s+(\\d+)`, "i").exec(plain)?.[1] ?? bare);
  const [id, engine, cycle] = [after("wave", bareWave), after("engine"), after("cycle", bareCycle)];
  const fits = (wave: Wave): boolean =>
    (isNaN(id) || wave.id === id) &&
    (isNaN(engine) || wave.engine === engine) &&
    (isNaN(cycle)
      ? !isNaN(id)
      : wave.begin <= cycle + wave.offset && cycle + wave.offset <= wave.end);
  const found = selection.trace.waves.filter(fits);
  const wave =
    found.find((it) => it === selection.wave) ??
    found.find((it) => it.engine === selection.engine?.number) ??
    found.at(0);
  if (!wave)
    return toast('No traced wave fits. Give a cycle, or words such as "wave 3 cycle 1200".');
  await showMoment(selection, wave, isNaN(cycle) ? wave.begin - wave.offset : cycle);
}

export function goToBox(selection: Selection): HTMLElement {
  const input = element("input", {
    className: "go-to",
    placeholder: "Go to cycle  g",
    title: 'A cycle as explain names it, or "wave 3 cycle 1200"',
    ariaLabel: "Go to cycle",
    onkeydown: ({ key }) => {
      if (key === "Enter") void goTo(selection, input.value);
      if (key === "Enter" || key === "Escape") input.blur();
    },
  });
  return input;
}
