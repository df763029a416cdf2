// Under the disassembly: all figures of the selected row, where it comes from, and what it depends on.

import { shownCost } from "../data/costs";
import { groupBy } from "../data/sorted";
import { selectLine, selectRow } from "../navigate";
import type { Selection } from "../selection";
import { showMoment } from "../timeline/go-to";
import { type Child, div, element, fill, link, span } from "../ui/dom";
import { count, counted } from "../ui/numbers";
import { type Dependences, dependencesOf } from "./dependences";

/** A write of `exec` has every later instruction as its consumer. */
const VALUES_NAMED = 6;

function figures({ trace, costs, finding }: Selection, row: number): Child[] {
  if (!trace.data.costs.hits[row]) return ["Never executed."];
  const all = ["latency", "stall", "idle", "exposed"] as const;
  const known = all.filter((it) => costs[it] && (trace.data.hasStallAndIdle || it === "latency"));
  const cycles = known.map((figure) => `${figure} ${count(shownCost(costs, figure, [row]))}`);
  const blamed = finding?.sites.find((site) => site.row === row);
  return [
    blamed && element("b", {}, `${blamed.share} of wave time in this finding.`),
    span(
      "",
      `${counted(costs.hits[row], "hit")}; ${costs.isMean ? "mean " : ""}${cycles.join(", ")}.`,
    ),
  ];
}

function places(selection: Selection, row: number): Child[] {
  const { trace } = selection;
  return trace
    .frames(row)
    .flatMap((frame, depth) => [
      depth > 0 && span("muted", "←"),
      link(trace.place(frame), () => selectLine(selection, frame.file, frame.line ?? 0, row)),
    ]);
}

function dependences(selection: Selection, { title, kind, others }: Dependences): HTMLElement {
  const { trace } = selection;
  const shown = kind === "wait" ? others : others.slice(0, VALUES_NAMED);
  const byName = [...groupBy(shown, ({ row }) => trace.mnemonic(row))];
  const links = byName.flatMap(([name, rows]) => [
    span("", name),
    ...rows.map(({ row, remark }) =>
      link(`${trace.data.rows.address[row]}${remark && ` (${remark})`}`, () =>
        selectRow(selection, row),
      ),
    ),
  ]);
  return div(
    "",
    span(`title ${kind}`, title),
    ...links,
    others.length > shown.length && span("muted", `and ${others.length - shown.length} more`),
  );
}

function lastToCome(selection: Selection, row: number): Child {
  const { trace } = selection;
  const { latest, mostlyLast } = trace.barriers.get(row) ?? {};
  if (!latest) return null;
  const [id, cycle, words] = latest;
  const wave = trace.wave(id);
  return div(
    "",
    span("muted", `Mostly last: ${mostlyLast}. Latest of all:`),
    wave ? link(words, () => showMoment(selection, wave, cycle)) : words,
  );
}

export function rowDetails(selection: Selection): HTMLElement {
  const { store } = selection;
  const details = div("details");
  const inTimeline = selection.trace.waves.length ? "; double-click to see it in the timeline" : "";
  const hint = `Click an instruction for its source and dependences${inTimeline}.`;
  store.watch(["row", "instruction", "waves", "costs", "finding"], () => {
    const { row } = store.state;
    if (row === null) return fill(details, div("muted", hint));
    fill(
      details,
      div(
        "",
        span("whole-text", selection.trace.text(row)),
        ...figures(selection, row),
        ...places(selection, row),
      ),
      lastToCome(selection, row),
      ...dependencesOf(selection, row).map((group) => dependences(selection, group)),
    );
  });
  return details;
}
