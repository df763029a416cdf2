import { div, fill } from "./dom";

const tip = div("tooltip");

/** Shows `lines` beside the pointer; none hides it. */
export function tooltip(at: MouseEvent, lines: string[]): void {
  if (!lines.length) return tip.remove();
  fill(tip, ...lines.map((line) => div("", line)));
  document.body.append(tip);
  const beside = (pointer: number, size: number, room: number): string =>
    `${pointer + 14 + size < room ? pointer + 14 : Math.max(0, pointer - 10 - size)}px`;
  tip.style.left = beside(at.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = beside(at.clientY, tip.offsetHeight, innerHeight);
}
