// One source file with the cost of each line. A line costs what is inlined into it, too.

import { shownCost } from "../data/costs";
import { clamp, largest, sum } from "../data/sorted";
import { selectLine } from "../navigate";
import type { Selection } from "../selection";
import { choice } from "../ui/choice";
import { div, element, prose, span } from "../ui/dom";
import { count, percent } from "../ui/numbers";
import { VirtualList } from "../ui/virtual-list";
import { heatCell, partsOf } from "./heat";
import { highlighted } from "./highlight";
import { type Piece, wrap } from "./wrap";

/** What a line takes besides its cost and its text, as `.source-line` in the style sheet. */
const MARGIN_CHARACTERS = 8;
const FEWEST_COLUMNS = 20;

export class SourcePane {
  readonly element: HTMLElement;
  private readonly list = new VirtualList("Source", (at) => this.line(this.pieces[at]));
  private readonly picker: HTMLSelectElement;
  private readonly absent = div(
    "note absent",
    ...prose("The capture has no copy of this file. Pass --source-root to see its text."),
  );
  /** As wide as a hundred characters. */
  private readonly gauge = span("gauge");
  private file = -1;
  private text: string[] = [];
  /** The lines shown: all, or without the text only those that have code. */
  private numbers: number[] = [];
  private pieces: (Piece & { number: number })[] = [];
  private columns = 0;
  private latency = new Map<number, number>();
  private peak = 0;

  constructor(private readonly selection: Selection) {
    const { trace, store } = selection;
    const { files, costs, totalLatency } = trace.data;
    const cycles = trace.lineRows.map((lines) =>
      sum(new Set([...lines.values()].flat()), (row) => costs.latency[row]),
    );
    const order = [...files.keys()].sort((a, b) => cycles[b] - cycles[a]);
    const name = (file: number): string =>
      `${trace.fileName(file)} · ${percent(cycles[file], totalLatency)}`;
    this.picker = element(
      "select",
      {
        ariaLabel: "Source file",
        onchange: () => store.set({ file: Number(this.picker.value), line: null }),
      },
      ...order.map((file) => new Option(name(file), `${file}`)),
    );
    const panes = choice(store, "panes", [
      ["both", "Split", "The source beside the code (e)"],
      ["source", "Wide", "Only the source (e)"],
    ]);
    const toolbar = div("toolbar", this.picker, span("grow"), panes);
    this.element = div("pane source", toolbar, this.absent, this.gauge, this.list.element);
    this.list.listen("click", (at) => selectLine(selection, this.file, this.pieces[at].number));
    this.list.element.onkeydown = (event) => this.step(event);
    new ResizeObserver(() => this.layOut()).observe(this.list.element);
    this.open(store.state.file ?? order[0]);
    store.watch(["costs"], () => this.addUp());
    store.watch(["search"], this.list.refresh);
    store.watch(["file"], () => this.open(store.state.file ?? this.file));
    store.watch(["row"], () => this.follow());
    // Picking a file clears the line, which must not lead back to the selected row's file.
    store.watch(["line"], () => (store.state.line === null ? this.list.refresh() : this.follow()));
  }

  private open(file: number): void {
    if (file === this.file) return;
    const { data, lineRows, sourceLines } = this.selection.trace;
    const { path, text } = data.files[file];
    [this.file, this.columns] = [file, 0];
    [this.picker.value, this.picker.title, this.absent.hidden] = [`${file}`, path, text !== null];
    this.text = sourceLines[file].map((line) => line.replaceAll("\t", "    "));
    const shown = new Set([...this.text.map((_, at) => at + 1), ...lineRows[file].keys()]);
    this.numbers = [...shown].sort((a, b) => a - b);
    this.addUp();
  }

  private layOut(): void {
    const characterPx = this.gauge.offsetWidth / 100 || 1;
    const room = Math.floor(this.list.element.clientWidth / characterPx) - MARGIN_CHARACTERS;
    const columns = Math.max(FEWEST_COLUMNS, room - this.costCharacters);
    if (columns === this.columns) return;
    this.columns = columns;
    this.pieces = this.numbers.flatMap((number) =>
      wrap(this.text[number - 1] ?? "", columns).map((piece) => ({ ...piece, number })),
    );
    this.list.setLength(this.pieces.length);
    const costliest = [...this.latency].find(([, cycles]) => cycles === this.peak)?.[0];
    this.reveal(this.selectedLine ?? costliest);
  }

  /** The same in every scope, so that lines stay where they are. */
  private get costCharacters(): number {
    return count(this.selection.trace.data.totalLatency).length;
  }

  private addUp(): void {
    const { trace, costs } = this.selection;
    const lines = [...trace.lineRows[this.file]];
    this.latency = new Map(lines.map(([line, rows]) => [line, shownCost(costs, "latency", rows)]));
    this.peak = largest(this.latency.values());
    this.element.style.setProperty("--cycles", `${this.costCharacters}ch`);
    this.layOut();
    this.list.refresh();
  }

  /** The lines of this file in the selected row's inline stack, innermost first. */
  private get stack(): number[] {
    const { trace, state } = this.selection;
    const frames = state.row === null ? [] : trace.frames(state.row);
    return frames.filter(({ file }) => file === this.file).map(({ line }) => line ?? 0);
  }

  private get selectedLine(): number | undefined {
    const { file, line } = this.selection.state;
    return line === null ? this.stack.at(0) : file === this.file ? line : undefined;
  }

  private reveal(number: number | undefined): void {
    const isOwn = (piece: { number: number }): boolean => piece.number === number;
    const first = this.pieces.findIndex(isOwn);
    if (first < 0) this.list.refresh();
    else this.list.reveal(first, this.pieces.findLastIndex(isOwn));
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
    this.open(place?.file ?? this.file);
    this.reveal(this.selectedLine);
  }

  private step(event: KeyboardEvent): void {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const next = this.numbers.indexOf(this.selectedLine ?? -1) + direction;
    selectLine(this.selection, this.file, this.numbers[clamp(next, 0, this.numbers.length - 1)]);
  }

  private line({ number, from, to, indent }: Piece & { number: number }): HTMLElement {
    const { trace, matches } = this.selection;
    const rows = trace.lineRows[this.file].get(number) ?? [];
    const latency = from === 0 && this.latency.get(number);
    const text = this.text[number - 1] as string | undefined;
    const code =
      text === undefined
        ? span("text muted", instructionSummary(this.selection, rows, this.columns))
        : span("text", ...highlighted(text, trace.data.files[this.file].path, from, to));
    code.style.paddingLeft = `${indent}ch`;
    const made = div(
      "line source-line",
      latency ? heatCell(latency, partsOf(this.selection, rows), this.peak) : span(""),
      span("number muted", from === 0 && `${number}`),
      code,
    );
    made.classList.toggle("selected", this.selectedLine === number);
    made.classList.toggle("marked", this.stack.includes(number));
    made.classList.toggle(
      "match",
      matches.lines.some(({ file, line }) => file === this.file && line === number),
    );
    return made;
  }
}

/** Stands in for a line's text: its costliest mnemonics. */
function instructionSummary({ trace }: Selection, rows: number[], columns: number): string {
  const { latency } = trace.data.costs;
  const mnemonics = rows
    .toSorted((a, b) => latency[b] - latency[a])
    .map((row) => trace.mnemonic(row));
  const text = [...new Set(mnemonics)].slice(0, 3).join(", ");
  if (text.length <= columns) return text;
  const whole = text.lastIndexOf(", ", columns);
  return whole > 0 ? text.slice(0, whole) : `${text.slice(0, columns - 1)}…`;
}
