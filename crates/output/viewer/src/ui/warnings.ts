// Above every view: what is wrong with the captures, and what to do about it.

import type { Index, Warning } from "../data/format";
import { CUT_OFF, isWhole } from "../data/parts";
import { openState } from "../state";
import { div, element, link, prose, span } from "./dom";
import { counted } from "./numbers";

const DISPATCHES_NAMED = 3;

function line({ dispatches }: Index, warning: Warning): HTMLElement {
  const named = dispatches.length > 1 ? warning.dispatches : [];
  const links = named.slice(0, DISPATCHES_NAMED).map((number) => {
    const { label, key } = dispatches[number];
    return link(label, () => openState({ dispatch: key }));
  });
  const [file, ...others] = warning.files.map((path) => path.replace(/^.*[/\\]/, ""));
  return div(
    "",
    warning.makesPartial && element("b", {}, "Partial result"),
    ...links,
    named.length > links.length && span("", `and ${named.length - links.length} more`),
    span("", ...prose(warning.text)),
    file &&
      element(
        "span",
        { className: "muted files", title: warning.files.join("\n") },
        others.length ? `${file} and ${others.length} more` : file,
      ),
  );
}

export function warnings(index: Index): HTMLElement {
  const list = div("", ...index.warnings.map((warning) => line(index, warning)));
  const summary = element("summary", {});
  const all = element("details", { className: "warnings", open: true }, summary, list);
  const count = (): void => {
    summary.textContent = counted(list.children.length, "warning");
    all.hidden = list.children.length === 0;
  };
  count();
  void isWhole().then((whole) => {
    if (!whole) list.prepend(div("", element("b", {}, "Partial result"), CUT_OFF));
    count();
  });
  return all;
}
