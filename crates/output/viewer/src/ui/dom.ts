// Builds elements. Strings become text nodes, so a capture's text is never read as markup.

export type Child = Node | string | null | false | undefined;

type Properties<K extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[K], "style">
> & { style?: string };

const present = (children: Child[]): (Node | string)[] =>
  children.filter((child): child is Node | string => Boolean(child));

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Properties<K>,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

export function div(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element("span", { className }, ...children);
}

/** Text in which no line breaks within an option, such as `--att-buffer-size`. */
export function prose(text: string): Child[] {
  return text.split(/(--[\w-]+)/).map((piece, at) => (at % 2 ? span("option", piece) : piece));
}

const nameOf = (control: Element): string | null => control.ariaLabel ?? control.textContent;
const isShown = (control: Element): boolean => control.getClientRects().length > 0;

/** Where `change` removes or hides what has the focus, that goes to its like, or to a list. */
export function keepingFocus(parent: Element, change: () => void): void {
  const focused = document.activeElement;
  const hadFocus = focused !== null && parent.contains(focused);
  change();
  if (!hadFocus || (focused === document.activeElement && isShown(focused))) return;
  const within = (around: Element | null, selector: string): HTMLElement[] =>
    [...(around?.querySelectorAll<HTMLElement>(selector) ?? [])].filter(isShown);
  const controls = within(parent, "button, select, input, [tabindex]");
  const heir =
    controls.find((control) => nameOf(control) === nameOf(focused)) ??
    within(parent.closest(".pane") ?? parent, ".list").at(0) ??
    controls.at(0);
  heir?.focus({ preventScroll: true });
}

export function fill(parent: Element, ...children: Child[]): void {
  keepingFocus(parent, () => parent.replaceChildren(...present(children)));
}

export function button(
  label: Child,
  title: string,
  action: () => unknown,
  className = "",
): HTMLButtonElement {
  return element("button", { title, className, onclick: () => void action() }, label);
}

export function link(label: Child, action: () => unknown): HTMLButtonElement {
  return button(label, "", action, "link");
}

export function swatch(colour: string): HTMLElement {
  return element("i", { className: "swatch", style: `background:${colour}` });
}

export function svg(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** A function that has `draw` run once before the next paint, however often it is called. */
export function oncePerFrame(draw: () => void): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      draw();
    });
  };
}

/** Nothing, if it would be empty. */
export function section(title: string, ...children: Child[]): Child {
  return children.some(Boolean) && element("section", {}, element("h2", {}, title), ...children);
}
