// One source file with the cost of each line. A line costs what is inlined into it, too.

import { kindColour, PIPES, stallKind, KINDS } from "../data/kinds";
import { largest, sum } from "../data/sorted";
import { selectLine } from "../navigate";
import type { Selection } from "../selection";
import { div, element, span } from "../ui/dom";
import { count, percent } from "../ui/numbers";
import { VirtualList } from "../ui/virtual-list";
import { heatCell } from "./heat";
import { highlighted } from "./highlight";

export class SourcePane {
  readonly element: HTMLElement;
  private readonly list = new VirtualList("Source", (at) => this.line(this.numbers[at]));
  private readonly picker: HTMLSelectElement;
  private readonly absent = div(
    "note absent",
    "The capture has no copy of this file. Pass --source-root to see its text.",
  );
  private file = -1;
  private text: string[] = [];
  /** The lines shown: all, or without the text only those that have code. */
  private numbers: number[] = [];
  private latency = new Map<number, number>();
  private peak = 0;

  constructor(private readonly selection: Selection) {
    const { trace, store } = selection;
    const { files, costs, total } = trace.data;
    const cycles = trace.lineRows.map((lines) =>
      sum(new Set([...lines.values()].flat()), (row) => costs.latency[row]),
    );
    const order = [...files.keys()].sort((a, b) => cycles[b] - cycles[a]);
    const options = order.map(
      (file) =>
        new Option(`${trace.fileName(file)} · ${percent(cycles[file], total.latency)}`, `${file}`),
    );
    this.picker = element(
      "select",
      {
        ariaLabel: "Source file",
        onchange: () => store.set({ file: Number(this.picker.value), line: null }),
      },
      ...options,
    );
    this.element = div("pane source", div("toolbar", this.picker), this.absent, this.list.element);
    this.list.listen("click", (at) => selectLine(selection, this.file, this.numbers[at]));
    this.open(store.state.file ?? order[0]);
    store.watch(["costs"], () => this.addUp());
    store.watch(["file"], () => this.open(store.state.file ?? this.file));
    store.watch(["row", "line"], () => this.follow());
  }

  private open(file: number): void {
    if (file === this.file) return;
    const { data, lineRows, sourceLines } = this.selection.trace;
    const { path, text } = data.files[file];
    this.file = file;
    [this.picker.value, this.picker.title, this.absent.hidden] = [`${file}`, path, text !== null];
    this.text = sourceLines[file];
    const shown = new Set([...this.text.map((_, at) => at + 1), ...lineRows[file].keys()]);
    this.numbers = [...shown].sort((a, b) => a - b);
    this.list.setLength(this.numbers.length);
    this.addUp();
    this.list.reveal(
      Math.max(
        0,
        this.numbers.findIndex((line) => this.latency.get(line) === this.peak),
      ),
    );
  }

  private addUp(): void {
    const { trace, costs } = this.selection;
    const lines = [...trace.lineRows[this.file]];
    this.latency = new Map(
      lines.map(([line, rows]) => [line, sum(rows, (row) => costs.latency[row])]),
    );
    this.peak = largest(this.latency.values());
    this.element.style.setProperty("--cycles", `${count(this.peak).length + 1}ch`);
    this.list.refresh();
  }

  /** Shows the selected line, else the selected row's: in this file if it can, else one with text. */
  private follow(): void {
    const { trace, state } = this.selection;
    const frames = state.row === null ? [] : trace.frames(state.row);
    const place =
      state.line !== null
        ? state
        : (frames.find(({ file }) => file === this.file) ??
          frames.find(({ file }) => trace.data.files[file].text !== null) ??
          frames.at(0));
    this.list.refresh();
    if (!place) return;
    this.open(place.file ?? this.file);
    this.list.reveal(Math.max(0, this.numbers.indexOf(place.line ?? 0)));
  }

  private heat(rows: number[], latency: number): HTMLElement {
    const { trace, costs } = this.selection;
    const byKind = KINDS.map(() => 0);
    for (const row of rows) {
      const kind = trace.data.rows.kind[row];
      const stalled = kind < PIPES ? Math.min(costs.stall[row], costs.latency[row]) : 0;
      byKind[kind] += costs.latency[row] - stalled;
      byKind[stallKind(kind)] += stalled;
    }
    return heatCell(
      latency,
      byKind.map((cycles, kind) => [cycles, kindColour(kind)]),
      this.peak,
    );
  }

  private line(number: number): HTMLElement {
    const { trace, state } = this.selection;
    const rows = trace.lineRows[this.file].get(number) ?? [];
    const latency = this.latency.get(number);
    const text = this.text[number - 1];
    const made = div(
      "line source-line",
      latency ? this.heat(rows, latency) : span(""),
      span("number muted", `${number}`),
      text === undefined
        ? span("text muted", instructionSummary(this.selection, rows))
        : span("text", ...highlighted(text, trace.data.files[this.file].path)),
    );
    const stack =
      state.row === null ? [] : trace.frames(state.row).filter(({ file }) => file === this.file);
    const isChosen = state.file === this.file && state.line === number;
    made.classList.toggle(
      "selected",
      isChosen || (state.line === null && stack[0]?.line === number),
    );
    made.classList.toggle(
      "marked",
      stack.some(({ line }) => line === number),
    );
    return made;
  }
}

/** Stands in for a line's text: its costliest mnemonics. */
function instructionSummary({ trace }: Selection, rows: number[]): string {
  const { latency } = trace.data.costs;
  const mnemonics = rows
    .toSorted((a, b) => latency[b] - latency[a])
    .map((row) => trace.mnemonic(row));
  return [...new Set(mnemonics)].slice(0, 3).join(", ");
}
