// A curve that steps, such as occupancy or a counter, summed over engines.

import type { Engine, Steps } from "../data/format";
import { lastAtOrBefore } from "../data/sorted";
import { count } from "../ui/numbers";
import { Columns } from "./columns";
import type { Track } from "./frame";

/** The sum of each engine's steps on the shared axis, with the area up to each time. */
class Curve {
  readonly times: number[] = [];
  readonly values: number[] = [];
  readonly areas: number[] = [];
  peak = 0;

  constructor(engines: Engine[], stepsOf: (engine: Engine) => Steps | undefined) {
    const changes = engines.flatMap((engine) => {
      const { times = [], values = [] } = stepsOf(engine) ?? {};
      return times.map((time, at) => ({
        time: time + engine.offset,
        by: values[at] - (values[at - 1] ?? 0),
      }));
    });
    changes.sort((a, b) => a.time - b.time);
    let value = 0;
    changes.forEach(({ time, by }, at) => {
      value += by;
      if (changes[at + 1]?.time === time) return;
      this.areas.push(this.area(time, this.times.length - 1));
      this.times.push(time);
      this.values.push(value);
      this.peak = Math.max(this.peak, value);
    });
  }

  area(time: number, step = lastAtOrBefore(this.times, time)): number {
    return step < 0 ? 0 : this.areas[step] + this.values[step] * (time - this.times[step]);
  }
}

/** Nothing if the curve is 0 throughout. */
export function stepTrack(
  name: string,
  unit: string,
  height: number,
  engines: Engine[],
  stepsOf: (engine: Engine) => Steps | undefined,
): Track[] {
  const curve = new Curve(engines, stepsOf);
  const track: Track = {
    name,
    height,
    figure: () => `max ${count(curve.peak)}`,
    draw({ axis, raster, palette }, top) {
      const columns = new Columns(axis, 1);
      for (let x = 0, before = curve.area(axis.from); x < axis.width; x++) {
        const area = curve.area(axis.time(x + 1));
        [columns.values[x], before] = [(area - before) / axis.cyclesPerPixel, area];
      }
      raster.fill(0, axis.width, top + 2, height - 2, palette.panel);
      raster.stack(columns, [palette.series], top + 2, height - 2, curve.peak);
    },
    hit: (_, time) => ({
      lines: [
        name,
        `${count(Math.abs(curve.values[lastAtOrBefore(curve.times, time)] ?? 0))} ${unit}`,
      ],
    }),
  };
  return curve.peak > 0 ? [track] : [];
}
