// The side bar: the verdict, the findings, and the kernel's figures.

import type { Kernel, Part } from "../data/format";
import { kindColour } from "../data/kinds";
import { sum } from "../data/sorted";
import { fitSelection, selectExecution, showRow } from "../navigate";
import type { Selection } from "../selection";
import { type Child, div, element, link, prose, section, span, swatch } from "./dom";
import { findingCard } from "./finding";
import { count, counted, percent } from "./numbers";
import { verdictSection } from "./verdict";

const LOOPS_SHOWN = 3;
const LEAST_SHARE = 0.0005;

function cycles({ parts }: Kernel): Child[] {
  const piece = ({ name, share, kind }: Part): HTMLElement =>
    element("i", { title: name, style: `flex:${share};background:${kindColour(kind)}` });
  const line = (part: Part): HTMLElement =>
    element(
      "div",
      { className: "fact", title: counted(part.cycles, "cycle") },
      span("", swatch(kindColour(part.kind)), part.name),
      span("", percent(part.share)),
    );
  const shown = parts.filter(({ share }) => share >= LEAST_SHARE).sort((a, b) => b.share - a.share);
  return shown.length ? [div("shares", ...shown.map(piece)), ...shown.map(line)] : [];
}

function kernelSections(selection: Selection, kernel: Kernel): Child[] {
  const cards = kernel.findings.map((finding) => findingCard(selection, finding));
  return [
    selection.trace.data.kernels.length > 1 &&
      element("h1", { title: kernel.name }, kernel.shortName),
    kernel.verdict && verdictSection(kernel.verdict),
    section(
      "Findings",
      ...cards,
      !cards.length &&
        div(
          "muted",
          kernel.verdict?.whatIf.length
            ? "No edit was found that would gain."
            : "None that this capture can show.",
        ),
      ...kernel.caveats.map((text) => div("note", ...prose(text))),
    ),
    section("Work", kernel.verdict?.work && div("work", kernel.verdict.work)),
    section("Loops", ...loops(selection, kernel)),
    section("Where the wave cycles went", ...cycles(kernel)),
    section(
      "Kernel",
      element("div", { className: "kernel-name", title: kernel.name }, kernel.name),
      ...kernel.facts.map(([label, value]) => div("fact", span("muted", label), span("", value))),
    ),
  ];
}

function loops(selection: Selection, kernel: Kernel): Child[] {
  const show = async (header: number): Promise<void> => {
    showRow(selection, header);
    if (await selectExecution(selection, header)) fitSelection(selection);
  };
  const { data } = selection.trace;
  const links = data.loops
    .filter((loop) => data.kernels[loop.kernel] === kernel)
    .map(({ name, summary, header }) =>
      div(
        "loop-link",
        link(name, () => show(header)),
        span("muted", summary),
      ),
    );
  const rest = links.splice(LOOPS_SHOWN);
  const more = element("summary", { className: "muted" }, `${rest.length} more`);
  return [...links, rest.length > 0 && element("details", {}, more, ...rest)];
}

function leftOut({ trace: { waves } }: Selection): Child[] {
  const all = counted(
    sum(waves, (wave) => wave.count),
    "wave",
  );
  const coarse = waves.filter(({ chunk, instructions }) => chunk === null && instructions > 0);
  const grouped = sum(coarse, (wave) => (wave.count > 1 ? wave.count : 0));
  const single = sum(coarse, (wave) => wave.count) - grouped;
  return [
    single > 0 &&
      div(
        "warning left-out",
        `This file leaves out the instructions of ${count(single)} of ${all}. They count in every total, and the timeline shows them coarsely. wavelens view shows them all; --max-instructions makes a larger file.`,
      ),
    grouped > 0 &&
      div(
        "warning grouped",
        `The timeline shows ${count(grouped)} of ${all} only in groups, since there are too many to list. They count in every total. explain --wave tells of each.`,
      ),
  ];
}

export function sideBar(selection: Selection): HTMLElement {
  const { kernels, notes } = selection.trace.data;
  return element(
    "aside",
    {},
    ...leftOut(selection),
    ...kernels.flatMap((kernel) => kernelSections(selection, kernel)),
    !kernels.length && div("muted", "This dispatch holds no instructions."),
    section("Notes", ...notes.map((text) => div("note", ...prose(text)))),
  );
}
