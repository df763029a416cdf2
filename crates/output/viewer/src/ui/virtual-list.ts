import { div, element, fill, oncePerFrame } from "./dom";

/** As `--line` in the style sheet. */
export const LINE_PX = 18;

/** A scrolling list that has elements only for the lines in sight. */
export class VirtualList {
  readonly element: HTMLElement;
  /** As tall as all lines: the place for drawings that span them. */
  readonly content = div("list-content");
  readonly refresh = oncePerFrame(() => this.draw());
  private readonly lines = div("list-lines");
  private length = 0;
  private wanted: [first: number, last: number] | null = null;

  constructor(
    label: string,
    private readonly line: (index: number) => HTMLElement,
  ) {
    this.content.append(this.lines);
    this.element = element(
      "div",
      { className: "list", ariaLabel: label, tabIndex: 0, onscroll: this.refresh },
      this.content,
    );
    new ResizeObserver(this.refresh).observe(this.element);
  }

  setLength(length: number): void {
    this.length = length;
    this.content.style.height = `${length * LINE_PX}px`;
    this.refresh();
  }

  /** Scrolls to a line if it is out of sight, and with it to `other` if both fit. */
  reveal(index: number, other = index): void {
    const fits = (Math.abs(other - index) + 2) * LINE_PX <= this.element.clientHeight;
    this.wanted = fits ? [Math.min(index, other), Math.max(index, other)] : [index, index];
    this.refresh();
  }

  /** Lines are replaced as they change, so their events are taken here. */
  listen(type: "click" | "dblclick", listener: (index: number) => unknown): void {
    this.content.addEventListener(type, ({ clientY }) => {
      const index = Math.floor((clientY - this.content.getBoundingClientRect().top) / LINE_PX);
      const isCopying = type === "click" && getSelection()?.isCollapsed === false;
      if (index >= 0 && index < this.length && !isCopying) listener(index);
    });
  }

  private draw(): void {
    const height = this.element.clientHeight;
    if (!height) return;
    if (this.wanted !== null) {
      const [top, bottom] = this.wanted.map((index) => index * LINE_PX - this.element.scrollTop);
      const beyond = top < 0 ? top : Math.max(0, bottom + LINE_PX - height);
      if (beyond)
        this.element.scrollTop +=
          Math.abs(beyond) <= 2 * LINE_PX ? beyond : (top + bottom + LINE_PX - height) / 2;
      this.wanted = null;
    }
    const first = Math.max(0, Math.floor(this.element.scrollTop / LINE_PX) - 8);
    const length = Math.min(this.length - first, Math.ceil(height / LINE_PX) + 16);
    this.lines.style.top = `${first * LINE_PX}px`;
    fill(this.lines, ...Array.from({ length }, (_, at) => this.line(first + at)));
  }
}
