import type { CHOICES, State, Store } from "../state";
import { button, element } from "./dom";

/** A row of buttons for one choice of the state. */
export function choice<K extends keyof typeof CHOICES>(
  store: Store,
  key: K,
  options: [value: State[K], label: string, title: string][],
  choose: (value: State[K]) => unknown = (value) => store.set({ [key]: value }),
): HTMLElement {
  const buttons = options.map(([value, label, title]) => button(label, title, () => choose(value)));
  store.watch([key], () =>
    options.forEach(([value], at) =>
      buttons[at].setAttribute("aria-pressed", String(value === store.state[key])),
    ),
  );
  return element("div", { className: "choice", role: "group", ariaLabel: key }, ...buttons);
}
