// The table of `wavelens compare`. Any two of its rows open their diff.

import type { Ranked, Ranking } from "../data/format";
import { jsonPart } from "../data/parts";
import type { Selection } from "../selection";
import { openState } from "../state";
import { div, element, fill, link } from "../ui/dom";
import { toast } from "../ui/toast";

function table(
  { index, store }: Selection,
  { columns, rows, rowsWithDiffs }: Ranking,
): HTMLElement {
  const openDiff = (): void => {
    const [after, before] = [...boxes.keys()].filter((at) => boxes[at].checked) as (
      number | undefined
    )[];
    if (after === undefined || before === undefined) return;
    boxes.forEach((box) => (box.checked = false));
    if (after === 0 || before < rowsWithDiffs)
      store.set({ view: "diff", before, after, pair: null });
    else
      toast(
        `This file has the diffs among the first ${rowsWithDiffs} rows, and of each row with the first. wavelens view has all.`,
      );
  };
  const boxes = rows.map((_, at) =>
    element("input", { type: "checkbox", ariaLabel: `Row ${at + 1}`, onchange: openDiff }),
  );
  const line = ({ cells, dispatch }: Ranked, at: number): HTMLElement => {
    const open = (): void => openState({ dispatch: index.dispatches[dispatch ?? index.first].key });
    const cell = (text: string, column: number): HTMLElement =>
      element(
        "td",
        { className: columns[column].isFigure ? "number" : "" },
        columns[column].title === "variant" ? link(text, open) : text,
      );
    return element("tr", {}, element("td", {}, boxes[at]), ...cells.map(cell));
  };
  const heads = columns.map(({ title, isFigure }) =>
    element("th", { className: isFigure ? "number" : "" }, title),
  );
  return element("table", {}, element("tr", {}, element("th", {}), ...heads), ...rows.map(line));
}

export function rankingPane(selection: Selection): HTMLElement {
  const pane = div("ranking");
  const load = async (): Promise<void> => {
    const ranking = await jsonPart<Ranking>("ranking");
    fill(
      pane,
      element(
        "p",
        { className: "muted" },
        "Fastest first, by the median elapsed time. Tick two rows for their diff, with the slower as before.",
      ),
      table(selection, ranking),
      ...ranking.rows.flatMap(({ warnings }, at) =>
        warnings.map((text) => div("warning", `Row ${at + 1}: ${text}`)),
      ),
    );
  };
  selection.store.watch(["view"], () => {
    if (selection.state.view === "compare" && !pane.children.length) void load();
  });
  return pane;
}
