// What tracks draw one frame with: pixels for the data, and a pen above them for text and lines.

import { KINDS } from "../data/kinds";
import type { Wave } from "../data/waves";
import type { Selection } from "../selection";
import { themeColour } from "../ui/theme";
import type { Axis } from "./axis";
import type { Columns, Sampler } from "./columns";

/** A generous mean, which saves measuring thousands of labels for each frame. */
const CHARACTER_PX = 6.7;
/** A column with more than this gets a whole pixel, so that rare work still shows. */
const FAINTEST_PX = 0.05;
export const FONT = "11px system-ui, sans-serif";

export interface Colour {
  css: string;
  /** As a word of `ImageData`, on a little-endian machine. */
  pixel: number;
  /** Black or white, whichever reads better on it. */
  ink: string;
}

function colour(name: string): Colour {
  const css = themeColour(name);
  const digits = css.length === 4 ? css.replace(/\w/g, "$&$&") : css;
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(digits.slice(at, at + 2), 16));
  const pixel = (255 << 24) | (blue << 16) | (green << 8) | red;
  return { css, pixel, ink: 0.3 * red + 0.59 * green + 0.11 * blue > 130 ? "#000" : "#fff" };
}

const NAMES = [
  "text",
  "muted",
  "border",
  "background",
  "panel",
  "accent",
  "idle",
  "series",
] as const;

export type Palette = Record<(typeof NAMES)[number], Colour> & { kinds: Colour[] };

export function readPalette(): Palette {
  const named = Object.fromEntries(NAMES.map((name) => [name, colour(name)]));
  return { ...named, kinds: KINDS.map(({ key }) => colour(key)) } as Palette;
}

/** The plot's pixels. */
export class Raster {
  private readonly pixels: Int32Array;

  constructor(readonly image: ImageData) {
    this.pixels = new Int32Array(image.data.buffer).fill(0);
  }

  /** Stacks the layers that have a colour from the bottom of a lane, which `full` would fill. */
  stack(
    { values, layers, axis }: Columns,
    colours: (Colour | undefined)[],
    top: number,
    height: number,
    full = 1,
  ): void {
    // The sizes of an `ImageData` are calls into the browser, which the loops cannot afford.
    const { pixels } = this;
    const { width, height: rows } = this.image;
    const [bottom, highest, scale] = [top + height, Math.max(0, top), height / full];
    const layerPixels = Int32Array.from(colours, (colour) => colour?.pixel ?? 0);
    for (let x = 0; x < axis.width; x++) {
      for (let layer = 0, filled = 0, y = Math.min(bottom, rows); layer < layers; layer++) {
        const value = values[x * layers + layer];
        const pixel = layerPixels[layer];
        if (value === 0 || pixel === 0) continue;
        filled += value * scale;
        const tall = filled > FAINTEST_PX ? Math.max(1, (filled + 0.5) | 0) : 0;
        const reach = Math.max(highest, bottom - tall);
        while (y > reach) pixels[--y * width + x] = pixel;
      }
    }
  }

  fill(left: number, right: number, top: number, height: number, { pixel }: Colour): void {
    const { width } = this.image;
    const [from, to] = [Math.max(0, Math.floor(left)), Math.min(width, Math.ceil(right))];
    for (let y = Math.max(0, top); y < top + height && from < to; y++)
      this.pixels.fill(pixel, y * width + from, y * width + to);
  }
}

export interface Frame {
  selection: Selection;
  axis: Axis;
  sampler: Sampler;
  palette: Palette;
  raster: Raster;
  /** Its origin is that of the raster. */
  pen: CanvasRenderingContext2D;
}

/** Writes as much of `text` as fits between two columns, if that is enough to read. */
export function label(
  { pen }: Pick<Frame, "pen">,
  text: string,
  left: number,
  right: number,
  middle: number,
  ink: string,
): void {
  const room = Math.floor((right - Math.max(0, left) - 5) / CHARACTER_PX);
  if (room < 4) return;
  pen.fillStyle = ink;
  pen.fillText(
    text.length > room ? `${text.slice(0, room - 1)}…` : text,
    Math.max(0, left) + 3,
    middle + 0.5,
  );
}

/** What lies under the pointer. */
export interface Hit {
  lines: string[];
  wave?: Wave;
  instruction?: number;
}

export interface Track {
  name: string;
  /** In small print, at the right of the name. It is asked for after `draw`. */
  figure?(frame: Frame): string;
  height: number;
  /** How tall it may grow while there is room. */
  mostHeight?: number;
  isHeading?: boolean;
  /** The waves in which the selection shows. */
  waves?: Wave[];
  draw?(frame: Frame, top: number, height: number): void;
  hit?(axis: Axis, time: number, depthPx: number): Hit | undefined;
}
