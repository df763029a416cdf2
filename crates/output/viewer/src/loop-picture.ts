// The main loop as one picture: a mean iteration of each wave of a SIMD, by pipe, and the bytes in
// flight below.

import type { LoopLane, LoopTurn, MainLoop } from "./data/format";
import { kindColour, stallKind } from "./data/kinds";
import { largest, sum } from "./data/sorted";
import type { Trace } from "./data/trace";
import { showRow } from "./navigate";
import type { Selection } from "./selection";
import { type Child, div, element, fill, span, svg } from "./ui/dom";
import { legend } from "./ui/legend";
import { count, counted, percent } from "./ui/numbers";

const TICKS = 8;
/** A box gets its instruction's text from this share of the iteration on. */
const LABELLED_SHARE = 0.05;

/** Its times are shares of the iteration, from that of the first lane. They can exceed 1. */
type Placed = LoopTurn & Record<"attempt" | "issue" | "end", number>;

function place({ turns, cycles, phase }: LoopLane): Placed[] {
  let now = phase ?? 0;
  return turns.map((turn) => {
    const [attempt, issue, end] = turn.cycles.map((part) => (now += part / cycles));
    return { ...turn, attempt, issue, end };
  });
}

/** What passes the iteration's end comes back at its start. */
function wrapped(from: number, to: number): [number, number][] {
  const [left, right] = [from % 1, (from % 1) + Math.min(1, to - from)];
  return right > 1
    ? [
        [left, 1],
        [0, right - 1],
      ]
    : [[left, right]];
}

function boxes(
  selection: Selection,
  turn: Placed,
  kind: number,
  from: number,
  to: number,
): Child[] {
  const { trace } = selection;
  const [idle, stall, busy] = turn.cycles.map(count);
  const title = `${trace.data.rows.address[turn.row]} ${trace.text(turn.row)}\nIn each iteration: idle ${idle}, stall ${stall}, busy ${busy} cycles`;
  return (to > from ? wrapped(from, to) : []).map(([left, right]) =>
    element(
      "i",
      {
        title,
        style: `left:${100 * left}%;width:${100 * (right - left)}%;background:${kindColour(kind)}`,
        onclick: () => showRow(selection, turn.row),
      },
      right - left >= LABELLED_SHARE && span("", trace.text(turn.row)),
    ),
  );
}

function track(className: string, name: string, figure: string, content: Child[]): HTMLElement {
  return div(
    `loop-track ${className}`,
    span("", name),
    span("muted", figure),
    div("lane", ...content),
  );
}

function laneTracks(selection: Selection, lane: LoopLane): Child[] {
  const turns = place(lane);
  const { rows, pipes } = selection.trace.data;
  const activity = turns.flatMap((turn) => [
    ...boxes(selection, turn, stallKind(rows.kind[turn.row]), turn.attempt, turn.issue),
    ...boxes(selection, turn, rows.kind[turn.row], turn.issue, turn.end),
  ]);
  const byPipe = pipes.map(({ name, kinds }) => {
    const own = turns.filter(({ row }) => kinds.includes(rows.kind[row]));
    const work = own.flatMap((it) =>
      boxes(selection, it, rows.kind[it.row], it.issue, it.issue + it.pipeCycles / lane.cycles),
    );
    return (
      own.length > 0 &&
      track(
        "pipe",
        name,
        percent(
          sum(own, (it) => it.pipeCycles),
          lane.cycles,
        ),
        work,
      )
    );
  });
  const name = `Slot ${lane.slot}${lane.phase === null ? ", not in step" : ""}`;
  return [track("wave", name, counted(Math.round(lane.cycles), "cycle"), activity), ...byPipe];
}

function bytesTrack({ bytesInFlight }: MainLoop): Child {
  const peak = largest(bytesInFlight.map(([, bytes]) => bytes));
  const curve = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  const steps = bytesInFlight.map(([share, bytes]) => `H${share}V${1 - bytes / peak}`);
  curve.append(svg("path", { d: `M0 1${steps.join("")}H1V1z` }));
  return peak > 0 && track("bytes", "Bytes in flight", `max ${count(peak)}`, [curve]);
}

function ruler(cycles: number): HTMLElement {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, cycles / TICKS)));
  const step = power * ([1, 2, 5].find((factor) => factor * power * TICKS >= cycles) ?? 10);
  const ticks = Array.from({ length: Math.ceil((0.96 * cycles) / step) }, (_, at) =>
    element("span", { style: `left:${(100 * at * step) / cycles}%` }, count(at * step)),
  );
  return track("ruler", "Cycle", "", ticks);
}

function heading({ data }: Trace, { kernel, number, place, lanes }: MainLoop): HTMLElement {
  const of = data.kernels.length > 1 ? ` of ${data.kernels[kernel].shortName}` : "";
  const iterations = counted(
    sum(lanes, (lane) => lane.iterations),
    "iteration",
  );
  return element(
    "p",
    {},
    element("b", {}, `Loop ${number}${of}`),
    ` on ${place}: the mean of ${iterations}, for the waves of each slot.`,
  );
}

function picture(selection: Selection, loop: MainLoop): Child[] {
  return [
    heading(selection.trace, loop),
    ruler(loop.lanes[0].cycles),
    ...loop.lanes.flatMap((lane) => laneTracks(selection, lane)),
    bytesTrack(loop),
  ];
}

export function loopPicture(selection: Selection): HTMLElement {
  const { trace, store } = selection;
  const body = element("div", {
    className: "loop-picture",
    tabIndex: 0,
    ariaLabel: "Mean iteration",
  });
  const remark =
    "Click a box for its instruction. A load counts as in flight until a wait proves it done, so the bytes are an upper bound.";
  store.watch(["view"], () => {
    if (store.state.view !== "loop" || body.children.length) return;
    fill(
      body,
      ...trace.data.mainLoops.flatMap((loop) => picture(selection, loop)),
      element("p", { className: "muted" }, remark),
    );
  });
  return div("pane", body, legend());
}
