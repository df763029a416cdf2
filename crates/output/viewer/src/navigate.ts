// The moves that clicks, keys and links share.

import {
  type Direction,
  endTime,
  executions,
  iterationBeyond,
  nextIteration,
  waitedFor,
} from "./data/executions";
import type { Instructions } from "./data/instructions";
import { clamp } from "./data/sorted";
import type { Span } from "./data/trace";
import type { Wave } from "./data/waves";
import type { Selection } from "./selection";
import type { State } from "./state";
import { toast } from "./ui/toast";

const NARROWEST_CYCLES = 16;
/** How many waves to load in search of one that executed a row. */
const WAVES_SEARCHED = 24;

export function visibleSpan({ state: { from, to }, trace }: Selection): Span {
  return from !== null && to !== null && from < to ? [from, to] : trace.span;
}

export function showSpan({ store, trace }: Selection, [from, to]: Span): void {
  const [first, last] = trace.span;
  const width = Math.max(to - from, NARROWEST_CYCLES);
  if (width >= last - first) return store.set({ from: null, to: null });
  const start = clamp((from + to - width) / 2, first, last - width);
  store.set({ from: start, to: start + width });
}

/** Keeps the cycle `fixed` where it is: by default the selected instruction, or the middle. */
export function zoom(selection: Selection, factor: number, fixed?: number): void {
  const [from, to] = visibleSpan(selection);
  const selected = selection.executed?.detail.time[selection.executed.index] ?? -1;
  const at = fixed ?? (from <= selected && selected <= to ? selected : (from + to) / 2);
  const scale = Math.max(factor, NARROWEST_CYCLES / (to - from));
  showSpan(selection, [at - (at - from) * scale, at + (to - at) * scale]);
}

export function pan(selection: Selection, cycles: number): void {
  const [from, to] = visibleSpan(selection);
  showSpan(selection, [from + cycles, to + cycles]);
}

/** Zooms to the selected iteration, instruction or wave, with what the instruction waited for. */
export function fitSelection(selection: Selection): void {
  const { executed, iteration, wave } = selection;
  if (!executed) return showSpan(selection, wave ? [wave.begin, wave.end] : selection.trace.span);
  const { detail, index } = executed;
  const first = Math.min(
    iteration?.first ?? Math.max(index - 20, 0),
    ...waitedFor(detail, index).map((it) => it.index),
  );
  const end = iteration?.end ?? Math.min(index + 20, detail.row.length);
  const [from, to] = [detail.time[first], endTime(detail, end - 1)];
  showSpan(selection, [from - (to - from) * 0.15, to + (to - from) * 0.15]);
}

export function selectRow(selection: Selection, row: number): void {
  const { executed, iteration, marked, store } = selection;
  // Within the selected iteration, the timeline follows.
  const offset = iteration
    ? (executed?.detail.row.subarray(iteration.first, iteration.end).indexOf(row) ?? -1)
    : -1;
  const instruction = iteration && offset >= 0 ? iteration.first + offset : null;
  store.set({ row, instruction, ...(marked.has(row) ? {} : { line: null }) });
}

/** Brings back a pane that is hidden. */
function withPane({ state: { panes } }: Selection, pane: "code" | "source"): Partial<State> {
  return { panes: panes === pane ? pane : "both" };
}

export function showRow(selection: Selection, row: number): void {
  selection.store.set({ view: "code", ...withPane(selection, "code") });
  selectRow(selection, row);
}

/** Selects a source line and `own` or its costliest row; on each further call, its next row. */
export function selectLine(selection: Selection, file: number, line: number, own?: number): void {
  const { state, costs, trace } = selection;
  const rows = trace.lineRows[file].get(line) ?? [];
  const byCost = rows.toSorted((a, b) => costs.latency[b] - costs.latency[a]);
  const isAgain = state.file === file && state.line === line;
  const row = own ?? byCost[isAgain ? (byCost.indexOf(state.row ?? -1) + 1) % rows.length : 0];
  selection.store.set({
    view: "code",
    ...withPane(selection, "source"),
    file,
    line,
    ...(rows.length ? {} : { row: null }),
  });
  if (rows.length) selectRow(selection, row);
}

export function selectInstruction(
  selection: Selection,
  wave: Wave,
  detail: Instructions,
  instruction: number,
): void {
  const row = detail.row[instruction];
  selection.store.set({ wave: wave.id, instruction, row: row < 0 ? null : row, line: null });
  const [from, to] = visibleSpan(selection);
  const time = detail.time[instruction];
  if (endTime(detail, instruction) < from || time > to) pan(selection, time - (from + to) / 2);
}

/** Selects the execution of `row` with the median duration, in the selected wave if it has one. */
export async function selectExecution(selection: Selection, row: number): Promise<boolean> {
  const { trace } = selection;
  const name = trace.data.symbols.find(({ first, end }) => first <= row && row < end)?.name;
  const rank = (wave: Wave): number =>
    wave === selection.wave ? 0 : trace.data.kernels[wave.kernel ?? -1]?.name === name ? 1 : 2;
  const waves = trace.waves.filter(({ chunk }) => chunk !== null).sort((a, b) => rank(a) - rank(b));
  for (const wave of waves.slice(0, WAVES_SEARCHED)) {
    const detail = await trace.loader.load(wave);
    const found = detail ? executions(detail, row) : [];
    if (!detail || !found.length) continue;
    found.sort((a, b) => detail.costs.latency[a] - detail.costs.latency[b]);
    selectInstruction(selection, wave, detail, found[found.length >> 1]);
    return true;
  }
  return false;
}

export async function showInTimeline(selection: Selection): Promise<void> {
  const { row } = selection.state;
  if (selection.executed || row === null || (await selectExecution(selection, row)))
    fitSelection(selection);
  else toast("Found no wave that executed this instruction.");
}

export async function showFinding(selection: Selection, finding: number): Promise<void> {
  const { sites, edit } = selection.findings[finding];
  const row = sites.at(0)?.row ?? edit?.rows.at(0);
  selection.store.set({
    view: "code",
    ...withPane(selection, "code"),
    finding,
    line: null,
    instruction: null,
    row: row ?? null,
  });
  // A finding about no instruction is about occupancy, which the whole dispatch shows.
  if (row === undefined) showSpan(selection, selection.trace.span);
  else if (await selectExecution(selection, row)) fitSelection(selection);
}

export function stepInstruction(selection: Selection, direction: Direction): void {
  const { wave, state } = selection;
  if (!wave?.detail) return void showInTimeline(selection);
  const next = clamp((state.instruction ?? -1) + direction, 0, wave.instructions - 1);
  selectInstruction(selection, wave, wave.detail, next);
}

/** Selects an instruction of the selected row if that is in a loop, else of the costliest loop. */
async function enterLoop(selection: Selection): Promise<boolean> {
  const { trace, state } = selection;
  const inLoop = state.row !== null && trace.loopsAround(state.row).length > 0;
  const row = inLoop ? state.row : trace.data.loops.at(0)?.header;
  const found = typeof row === "number" && (await selectExecution(selection, row));
  if (!found) toast("Found no wave that ran a loop.");
  return found;
}

/** Goes to the same instruction in the next iteration, and keeps it in the same place on screen. */
export async function stepIteration(selection: Selection, direction: Direction): Promise<void> {
  const { executed, iteration } = selection;
  if (!executed || !iteration) {
    const first = executed && iterationBeyond(executed.detail, executed.index, direction)?.first;
    if (executed && typeof first === "number")
      selectInstruction(selection, executed.wave, executed.detail, first);
    else if (!(await enterLoop(selection))) return;
    fitSelection(selection);
    return;
  }
  const { wave, detail, index } = executed;
  const other = nextIteration(detail, iteration, direction);
  if (!other) return toast(`This is the wave's ${direction > 0 ? "last" : "first"} iteration.`);
  const same = detail.row.subarray(other.first, other.end).indexOf(detail.row[index]);
  const next = other.first + Math.max(0, same);
  pan(selection, detail.time[next] - detail.time[index]);
  selectInstruction(selection, wave, detail, next);
}

export async function setScope(selection: Selection, scope: State["scope"]): Promise<void> {
  const { store, trace } = selection;
  store.set({ scope });
  if (scope === "iteration" && !selection.iteration) await enterLoop(selection);
  if (scope === "wave" && !selection.wave)
    store.set({ wave: trace.waves.find(({ chunk }) => chunk !== null)?.id ?? null });
}
