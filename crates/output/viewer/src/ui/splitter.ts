import { clamp } from "../data/sorted";
import { element } from "./dom";

const KEY_STEP_SHARE = 0.04;
const KEYS = { x: ["ArrowLeft", "ArrowRight"], y: ["ArrowUp", "ArrowDown"] };

/** A handle that sets the CSS variable `name` to its place within its parent. */
export function splitter(axis: "x" | "y", name: string, label: string): HTMLElement {
  const handle = element("div", {
    className: `splitter along-${axis}`,
    role: "separator",
    ariaLabel: label,
    ariaOrientation: axis === "x" ? "vertical" : "horizontal",
    tabIndex: 0,
  });
  const moveTo = (point: { x: number; y: number }, beyondShare = 0): void => {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box) return;
    const share = (point[axis] - box[axis]) / (axis === "x" ? box.width : box.height);
    const percent = 100 * clamp(share + beyondShare, 0.05, 0.95);
    document.body.style.setProperty(name, `${percent}%`);
    handle.ariaValueNow = percent.toFixed(0);
  };
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => handle.hasPointerCapture(event.pointerId) && moveTo(event);
  handle.onkeydown = (event) => {
    const side = KEYS[axis].indexOf(event.key);
    if (side < 0) return;
    event.preventDefault();
    moveTo(handle.getBoundingClientRect(), side ? KEY_STEP_SHARE : -KEY_STEP_SHARE);
  };
  return handle;
}
