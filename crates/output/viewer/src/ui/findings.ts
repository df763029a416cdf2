// The side bar: what is wrong with the capture, the findings, and the kernel's figures.

import type { Finding, Issue, Kernel } from "../data/format";
import { kindColour } from "../data/kinds";
import { sum } from "../data/sorted";
import { fitSelection, selectExecution, selectLine, showFinding, showRow } from "../navigate";
import type { Selection } from "../selection";
import { button, type Child, div, element, link, section, span, swatch } from "./dom";
import { count, counted, percent } from "./numbers";

const ROWS_LINKED = 3;
const LOOPS_SHOWN = 3;

function evidenceLink(selection: Selection, row: number): HTMLElement {
  const { trace } = selection;
  const frame = trace.frames(row).at(0);
  return div(
    "evidence-link",
    link(`${trace.data.rows.address[row]} ${trace.text(row)}`, () => showRow(selection, row)),
    frame && link(trace.place(frame), () => selectLine(selection, frame.file, frame.line ?? 0)),
  );
}

function card(selection: Selection, finding: Finding): HTMLElement {
  const number = selection.findings.indexOf(finding);
  const title = button(
    span("", finding.title),
    "Show the evidence (f)",
    () => showFinding(selection, number),
    "title",
  );
  title.append(
    element(
      "span",
      { className: "gain", title: "The most that a cure could save" },
      `≤ ${percent(finding.gainShare)}`,
    ),
  );
  const made = element(
    "article",
    { className: "finding" },
    title,
    element("p", { className: "evidence" }, finding.evidence),
    div(
      "more",
      ...finding.rows.slice(0, ROWS_LINKED).map((row) => evidenceLink(selection, row)),
      element("p", {}, element("b", {}, "Try: "), finding.advice),
      finding.suspicion && element("p", {}, element("b", {}, "Suspected: "), finding.suspicion),
    ),
  );
  selection.store.watch(["finding"], () => {
    made.classList.toggle("selected", selection.state.finding === number);
    made.classList.toggle("open", (selection.state.finding ?? 0) === number);
  });
  return made;
}

function cycles({ cycles: parts }: Kernel): Child[] {
  const whole = sum(parts, (part) => part.cycles);
  const piece = (part: (typeof parts)[number]): HTMLElement =>
    element("i", {
      title: part.name,
      style: `flex:${part.cycles / whole};background:${kindColour(part.kind)}`,
    });
  const line = (part: (typeof parts)[number]): HTMLElement =>
    element(
      "div",
      { className: "fact", title: counted(part.cycles, "cycle") },
      span("", swatch(kindColour(part.kind)), part.name),
      span("", percent(part.cycles, whole)),
    );
  const shown = parts
    .filter((part) => part.cycles >= whole / 2000)
    .sort((a, b) => b.cycles - a.cycles);
  return whole ? [div("shares", ...shown.map(piece)), ...shown.map(line)] : [];
}

function kernelSections(selection: Selection, kernel: Kernel): Child[] {
  const cards = kernel.findings.map((finding) => card(selection, finding));
  return [
    selection.trace.data.kernels.length > 1 &&
      element("h1", { title: kernel.name }, kernel.shortName),
    section(
      "Findings",
      ...cards,
      !cards.length && div("muted", "No rule found anything to report."),
      ...kernel.caveats.map((text) => div("note", text)),
    ),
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

function leftOut({ trace: { waves } }: Selection): Child {
  const missing = waves.filter(
    ({ chunk, instructions }) => chunk === null && instructions > 0,
  ).length;
  return (
    missing > 0 &&
    div(
      "warning left-out",
      `This file leaves out the instructions of ${count(missing)} of ${counted(waves.length, "wave")}. They count in every total, and the timeline shows them coarsely. wavelens view shows them all; --max-instructions makes a larger file.`,
    )
  );
}

export function sideBar(selection: Selection, ofCapture: Issue[]): HTMLElement {
  const { data } = selection.trace;
  const issues = [...ofCapture, ...data.issues];
  return element(
    "aside",
    {},
    ...issues.filter(({ isNote }) => !isNote).map(({ text }) => div("warning", text)),
    leftOut(selection),
    ...data.kernels.flatMap((kernel) => kernelSections(selection, kernel)),
    section("Notes", ...issues.filter(({ isNote }) => isNote).map(({ text }) => div("note", text))),
  );
}
