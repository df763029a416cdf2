// A finding in the side bar.

import type { Blamed, Edit, Finding } from "../data/format";
import { selectLine, showFinding, showRow } from "../navigate";
import type { Selection } from "../selection";
import { button, type Child, div, element, link, prose, span } from "./dom";

const ROWS_LINKED = 3;
const EDITS_LINKED = 8;

function evidenceLink(selection: Selection, { row, share }: Blamed): HTMLElement {
  const { trace } = selection;
  const frame = trace.frames(row).at(0);
  // A long name gives way, and the line number stays.
  const place = frame && span("place", span("file", trace.fileName(frame.file)), `:${frame.line}`);
  return div(
    "evidence-link",
    element("span", { title: "Of wave time" }, share),
    link(`${trace.data.rows.address[row]} ${trace.text(row)}`, () => showRow(selection, row)),
    frame && link(place, () => selectLine(selection, frame.file, frame.line ?? 0)),
  );
}

function editLinks(selection: Selection, { action, rows, before, insertion }: Edit): Child {
  if (!rows.length) return null;
  const to = (row: number): HTMLElement =>
    link(selection.trace.data.rows.address[row], () => showRow(selection, row));
  const target =
    before === null
      ? []
      : [span("", `${insertion ? `with ${insertion} ` : ""}in front of`), to(before)];
  return div(
    "edit-links",
    span("edit-tag", action),
    ...rows.slice(0, EDITS_LINKED).map(to),
    rows.length > EDITS_LINKED && span("", "…"),
    ...target,
  );
}

export function findingCard(selection: Selection, finding: Finding): HTMLElement {
  const number = selection.findings.indexOf(finding);
  const title = button(
    span("", finding.title),
    "Show the evidence and the edit (f)",
    () => showFinding(selection, number),
    "title",
  );
  title.append(
    element(
      "span",
      { className: "gain", title: "Of the elapsed time, as the model predicts it" },
      finding.gain,
    ),
  );
  const made = element(
    "article",
    { className: "finding" },
    title,
    element("p", { className: "evidence" }, finding.evidence),
    div(
      "more",
      ...finding.sites.slice(0, ROWS_LINKED).map((site) => evidenceLink(selection, site)),
      element("p", {}, element("b", {}, "Try: "), ...prose(finding.advice)),
      finding.edit && editLinks(selection, finding.edit),
      finding.edit?.mustHold &&
        element("p", {}, `It must hold that ${finding.edit.mustHold}, which a trace cannot show.`),
      finding.suspicion && element("p", { className: "muted" }, ...prose(finding.suspicion)),
    ),
  );
  selection.store.watch(["finding"], () => {
    made.classList.toggle("selected", selection.state.finding === number);
    made.classList.toggle("open", (selection.state.finding ?? 0) === number);
  });
  return made;
}
