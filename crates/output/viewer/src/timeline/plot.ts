// Lays out tracks and draws those in sight.

import { lastAtOrBefore, sum } from "../data/sorted";
import type { Wave } from "../data/waves";
import { visibleSpan } from "../navigate";
import type { Selection } from "../selection";
import { div, element, oncePerFrame } from "../ui/dom";
import { Axis } from "./axis";
import { Sampler } from "./columns";
import { FONT, type Frame, type Hit, type Palette, Raster, readPalette, type Track } from "./frame";
import { drawRuler, RULER_PX } from "./ruler";
import { buildTracks } from "./tracks";

export const NAMES_PX = 204;
const FOOT_PX = 4;

export class Plot {
  readonly overlay = element("canvas", {
    className: "overlay",
    role: "img",
    ariaLabel: "Timeline",
  });
  private readonly pixels = element("canvas", { className: "pixels", style: `left:${NAMES_PX}px` });
  private readonly extent = div("extent", div("sticky", this.pixels, this.overlay));
  readonly element = element("div", { className: "plot" }, this.extent);
  readonly refresh = oncePerFrame(() => this.draw());
  private all: Track[] = [];
  /** Those that are not under a folded heading. */
  private tracks: Track[] = [];
  private readonly folded = new Set<string>();
  /** The top of each track, then the bottom of the last. */
  private tops: number[] = [];
  private palette!: Palette;
  private image = new ImageData(1, 1);
  private mustReveal = false;
  private readonly asked = new Set<Wave>();

  constructor(private readonly selection: Selection) {
    const { store } = selection;
    store.watch(["lanes"], () => (this.all = buildTracks(selection.trace, store.state.lanes)));
    store.watch(["theme"], () => (this.palette = readPalette()));
    store.watch(["wave", "lanes"], () => (this.mustReveal = true));
    store.watch(null, this.refresh);
    this.element.onscroll = this.refresh;
    new ResizeObserver(this.refresh).observe(this.element);
  }

  get axis(): Axis {
    return new Axis(visibleSpan(this.selection), Math.max(1, this.element.clientWidth - NAMES_PX));
  }

  /** What lies at a point of the overlay. */
  hit(x: number, y: number): Hit | undefined {
    const [track, depth] = this.trackAt(y);
    return x < NAMES_PX ? undefined : track?.hit?.(this.axis, this.axis.time(x - NAMES_PX), depth);
  }

  /** Folds or unfolds the heading at a height of the overlay, and tells whether there is one. */
  fold(y: number): boolean {
    const [track] = this.trackAt(y);
    if (!track?.isHeading) return false;
    if (!this.folded.delete(track.name)) this.folded.add(track.name);
    this.refresh();
    return true;
  }

  private trackAt(y: number): [track: Track | undefined, depthPx: number] {
    const depth = y + this.element.scrollTop;
    const at = y < RULER_PX ? -1 : lastAtOrBefore(this.tops, depth);
    return [this.tracks[at], depth - this.tops[at]];
  }

  /** Tracks that can grow share what room is left. */
  private layOut(room: number): void {
    let heading = "";
    this.tracks = this.all.filter((track) => {
      if (track.isHeading) heading = track.name;
      return track.isHeading || !this.folded.has(heading);
    });
    const spare = room - RULER_PX - FOOT_PX - sum(this.tracks, ({ height }) => height);
    const growing = this.tracks.filter(({ mostHeight }) => mostHeight).length;
    const extra = Math.max(0, Math.floor(spare / (growing || 1)));
    this.tops = [RULER_PX];
    for (const [at, { height, mostHeight = height }] of this.tracks.entries()) {
      this.tops.push(this.tops[at] + Math.min(mostHeight, height + extra));
    }
    this.extent.style.height = `${this.tops[this.tracks.length] + FOOT_PX}px`;
  }

  private holdsSelection({ waves }: Track): boolean {
    const { wave } = this.selection;
    return wave !== undefined && waves?.includes(wave) === true;
  }

  private revealSelection(height: number): void {
    const [first, last] = [
      this.tracks.findIndex((track) => this.holdsSelection(track)),
      this.tracks.findLastIndex((track) => this.holdsSelection(track)),
    ];
    const { scrollTop } = this.element;
    if (first >= 0 && this.tops[last + 1] > scrollTop + height)
      this.element.scrollTop = this.tops[last + 1] - height + 30;
    if (first >= 0 && this.tops[first] < scrollTop + RULER_PX)
      this.element.scrollTop = this.tops[first] - RULER_PX - 30;
    this.mustReveal = false;
  }

  /** A load that fails is not asked for again, or each frame would repeat it. */
  private want(wave: Wave): void {
    if (this.asked.has(wave) || wave.chunk === null) return;
    const loading = this.selection.trace.loader.load(wave);
    if (wave.detail) return;
    this.asked.add(wave);
    void loading.then(() => {
      this.asked.delete(wave);
      this.refresh();
    });
  }

  private startFrame(height: number): Frame | null {
    const { axis, overlay, pixels, selection, palette } = this;
    const width = NAMES_PX + axis.width;
    if (
      this.image.width !== axis.width ||
      this.image.height !== height ||
      overlay.width !== Math.round(width * devicePixelRatio)
    ) {
      this.image = new ImageData(axis.width, height);
      [pixels.width, pixels.height] = [axis.width, height];
      [overlay.width, overlay.height] = [
        Math.round(width * devicePixelRatio),
        Math.round(height * devicePixelRatio),
      ];
      [overlay.style.width, overlay.style.height] = [`${width}px`, `${height}px`];
    }
    const pen = overlay.getContext("2d");
    if (!pen) return null;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, NAMES_PX * devicePixelRatio, 0);
    pen.clearRect(-NAMES_PX, 0, width, height);
    [pen.font, pen.textBaseline] = [FONT, "middle"];
    const sampler = new Sampler(selection.trace, axis, (wave) => this.want(wave));
    return { selection, axis, sampler, palette, pen, raster: new Raster(this.image) };
  }

  private drawName(frame: Frame, track: Track, top: number, height: number): void {
    const { pen, palette, axis } = frame;
    const middle = top + height / 2 + 1.5;
    if (track.isHeading) {
      pen.fillStyle = palette.border.css;
      pen.fillRect(-NAMES_PX, top + 3, NAMES_PX + axis.width, 1);
    }
    const isSelected = this.holdsSelection(track);
    pen.font = track.isHeading || isSelected ? `600 ${FONT}` : FONT;
    pen.fillStyle = (isSelected ? palette.accent : palette.text).css;
    const figure = track.figure?.(frame) ?? "";
    const figureWidth = pen.measureText(figure).width;
    const mark = track.isHeading ? (this.folded.has(track.name) ? "▸ " : "▾ ") : "";
    pen.fillText(
      mark + track.name,
      8 - NAMES_PX + (track.waves ? 8 : 0),
      middle + (track.isHeading ? 2 : 0),
      NAMES_PX - 20 - figureWidth,
    );
    pen.fillStyle = palette.muted.css;
    pen.fillText(figure, -6 - figureWidth, middle + (track.isHeading ? 2 : 0));
    pen.font = FONT;
  }

  private draw(): void {
    const height = this.element.clientHeight;
    const frame = height > 0 && this.startFrame(height);
    if (!frame) return;
    this.layOut(height);
    if (this.mustReveal) this.revealSelection(height);
    const { pen, palette, axis } = frame;
    const scrolled = Math.round(this.element.scrollTop);
    const shown = this.tracks
      .map((track, at) => ({
        track,
        top: this.tops[at] - scrolled,
        tall: this.tops[at + 1] - this.tops[at],
      }))
      .filter(({ top, tall }) => top < height && top + tall > RULER_PX);
    for (const { track, top, tall } of shown) track.draw?.(frame, top, tall);
    pen.clearRect(-NAMES_PX, 0, NAMES_PX, height);
    for (const { track, top, tall } of shown) this.drawName(frame, track, top, tall);
    pen.fillStyle = palette.background.css;
    pen.fillRect(-NAMES_PX, 0, NAMES_PX + axis.width, RULER_PX);
    pen.fillStyle = palette.muted.css;
    pen.fillText(`Cycle of engine ${this.selection.engine?.number}`, 8 - NAMES_PX, RULER_PX / 2);
    pen.save();
    pen.clip(new Path2D(`M0 0H${axis.width}V${height}H0z`));
    drawRuler(frame);
    pen.restore();
    this.pixels.getContext("2d")?.putImageData(this.image, 0, 0);
    this.element.ariaBusy = String(this.asked.size > 0);
  }
}
