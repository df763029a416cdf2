// The diff's side bar: each kernel's verdict, and its largest changes.

import type { Change, Diff, KernelDiff, Pair } from "../data/format";
import { type Child, div, element, link, prose, section, span } from "../ui/dom";
import { count, signed } from "../ui/numbers";
import { bySize, direction, growth } from "./changes";

const CHANGES_SHOWN = 6;
/** Less than this for each wave is no change to show. */
const LEAST_CYCLES = 0.5;

function bothSides({ cycles }: Pick<Change, "cycles">): string {
  return cycles.map((side) => count(Math.round(side))).join(" → ");
}

function line(name: Child, change: Pick<Change, "cycles">, detail = ""): HTMLElement {
  const rounded = Math.sign(growth(change)) * Math.round(Math.abs(growth(change)));
  return element(
    "div",
    { className: "change", title: `${bothSides(change)} cycles for each wave` },
    div("fact", span("name", name), span(direction(rounded), signed(rounded))),
    detail && div("muted", detail),
  );
}

function largest<T extends Pick<Change, "cycles">>(changes: T[]): T[] {
  return bySize(changes)
    .filter((change) => Math.abs(growth(change)) >= LEAST_CYCLES)
    .slice(0, CHANGES_SHOWN);
}

function instructionName({ sites: [before, after] }: Pair): string {
  const site = after ?? before;
  return `${site?.address} ${site?.text}`;
}

function kernelSections(kernel: KernelDiff, show: (pair: Pair) => void): Child[] {
  const plain = (change: Change): HTMLElement => line(change.name, change, change.detail);
  const linked = (name: string, change: Pick<Change, "cycles">, pair?: Pair): HTMLElement =>
    line(pair ? link(name, () => show(pair)) : name, change);
  const pairs = bySize(kernel.pairs);
  const ofLine = ({ name }: Change): Pair | undefined =>
    pairs.find(({ sites }) => sites.some((site) => name.split(" → ").includes(site?.place ?? "")));
  return [
    element("h1", { title: kernel.name }, kernel.name),
    element(
      "section",
      {},
      div(`verdict ${direction(kernel.significantChange)}`, kernel.verdict),
      div("muted", kernel.basis),
      kernel.why && element("p", { className: "why" }, kernel.why),
      kernel.scaling && element("p", { className: "why" }, kernel.scaling),
    ),
    ...kernel.warnings.map((text) => div("warning", ...prose(text))),
    section(
      "Findings, in cycles for each wave",
      ...kernel.findings.map((change) =>
        line(
          span("", change.detail && span("fate", change.detail), change.name),
          change,
          bothSides(change),
        ),
      ),
    ),
    section("Loops", ...bySize(kernel.loops).slice(0, CHANGES_SHOWN).map(plain)),
    section("Wave time", ...largest(kernel.parts).map(plain)),
    section(
      "Source lines",
      ...largest(kernel.lines).map((change) => linked(change.name, change, ofLine(change))),
    ),
    section(
      "Instructions",
      ...largest(pairs).map((pair) => linked(instructionName(pair), pair, pair)),
    ),
  ];
}

export function summary(diff: Diff, show: (pair: Pair) => void): HTMLElement {
  return element(
    "aside",
    {},
    diff.absence && div("warning", ...prose(diff.absence)),
    ...diff.kernels.flatMap((kernel) => kernelSections(kernel, show)),
    ...diff.unpaired.map((text) => div("note", text)),
  );
}
