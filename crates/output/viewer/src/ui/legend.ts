import { kindColour, KINDS } from "../data/kinds";
import { div, span, swatch } from "./dom";

export function legend(): HTMLElement {
  const kinds = KINDS.map(({ name }, kind) => span("", swatch(kindColour(kind)), name));
  return div("legend", ...kinds, span("", swatch("var(--idle)"), "Idle"));
}
