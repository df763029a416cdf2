import { element } from "./dom";

const SHOWN_MS = 4000;

export function toast(message: string): void {
  document.querySelector(".toast")?.remove();
  const shown = element("div", { className: "toast", role: "status" }, message);
  document.body.append(shown);
  setTimeout(() => shown.remove(), SHOWN_MS);
}
