import { clamp } from "../data/sorted";
import { div } from "./dom";

/** A handle that sets the CSS variable `name` to its place within its parent. */
export function splitter(axis: "x" | "y", name: string): HTMLElement {
  const handle = div(`splitter along-${axis}`);
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box || !handle.hasPointerCapture(event.pointerId)) return;
    const share =
      axis === "x"
        ? (event.clientX - box.left) / box.width
        : (event.clientY - box.top) / box.height;
    document.body.style.setProperty(name, `${100 * clamp(share, 0.05, 0.95)}%`);
  };
  return handle;
}
