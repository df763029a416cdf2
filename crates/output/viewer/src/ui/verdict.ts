// The top of the side bar: what bounds a kernel, its floors, and what would change its time.

import type { Verdict } from "../data/format";
import { largest } from "../data/sorted";
import { type Child, div, element, span } from "./dom";
import { count, counted } from "./numbers";

/** The rest are far from binding. */
const FLOORS_SHOWN = 4;

function bars({ floors, measuredCycles, piece }: Verdict): Child[] {
  if (measuredCycles === null || !floors.length) return [];
  const longest = largest([measuredCycles, floors[0][1]]);
  const bar = ([name, cycles]: [string, number], className = ""): HTMLElement =>
    div(
      `floor ${className}`,
      span("", name),
      span("bar", element("i", { style: `width:${(100 * cycles) / longest}%` })),
      span("number", count(Math.round(cycles))),
    );
  const rest = floors.slice(FLOORS_SHOWN).map((floor) => bar(floor));
  const more = element("summary", { className: "muted" }, counted(rest.length, "lower floor"));
  return [
    div("caption", `Cycles of ${piece}, and its floors`),
    bar(["measured", measuredCycles], "measured"),
    ...floors.slice(0, FLOORS_SHOWN).map((floor) => bar(floor)),
    rest.length > 0 && element("details", {}, more, ...rest),
  ];
}

export function verdictSection(verdict: Verdict): HTMLElement {
  const { headline, reason, whatIf, isCalibrated } = verdict;
  return element(
    "section",
    { className: "answer" },
    div("headline", headline),
    element("p", {}, reason),
    ...bars(verdict),
    whatIf.length > 0 && div("caption", "What if"),
    ...whatIf.map(({ change, gain }) => div("what-if", span("", change), span("", gain))),
    !isCalibrated &&
      div("note", "The model is uncalibrated for this GPU, so floors and gains are rough."),
  );
}
