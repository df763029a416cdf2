// The regions that markers name, nested, under the waves that wrote them.

import type { Region } from "../data/format";
import { largest } from "../data/sorted";
import type { Trace } from "../data/trace";
import type { Wave } from "../data/waves";
import { cyclesAndTime } from "../ui/numbers";
import { label, type Track } from "./frame";

const LEVEL_PX = 15;
const DEEPEST = 7;

export function regionTrack(trace: Trace, waves: Wave[]): Track[] {
  const regions: Region[] = waves.flatMap(({ regions: own, offset }) =>
    own
      .filter(({ depth }) => depth <= DEEPEST)
      .map((region) => ({ ...region, begin: region.begin + offset, end: region.end + offset })),
  );
  const track: Track = {
    name: "    regions",
    height: (largest(regions.map(({ depth }) => depth)) + 1) * LEVEL_PX,
    draw(frame, trackTop) {
      const { axis, raster, palette } = frame;
      for (const region of regions) {
        if (!axis.shows(region)) continue;
        const [left, right, top] = [
          axis.nearX(region.begin),
          axis.nearX(region.end),
          trackTop + region.depth * LEVEL_PX,
        ];
        const isPoint = region.begin === region.end;
        raster.fill(
          left,
          Math.max(left + 1, right - 2),
          top,
          LEVEL_PX - 1,
          isPoint ? palette.text : palette.series,
        );
        label(frame, region.name, left, right, top + LEVEL_PX / 2, palette.series.ink);
      }
    },
    hit({ cyclesPerPixel }, time, depthPx) {
      const near = 2 * cyclesPerPixel;
      const region = regions.findLast(
        ({ begin, end, depth }) =>
          depth === Math.floor(depthPx / LEVEL_PX) && begin - near <= time && time <= end + near,
      );
      return (
        region && {
          lines: [region.name, cyclesAndTime(region.end - region.begin, trace.data.shaderHz)],
        }
      );
    },
  };
  return regions.length ? [track] : [];
}
