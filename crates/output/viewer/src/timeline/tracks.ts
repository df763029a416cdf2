// Which tracks a dispatch has, from the top.

import type { Engine, Pipe } from "../data/format";
import { groupBy, largest } from "../data/sorted";
import type { Trace } from "../data/trace";
import type { Wave } from "../data/waves";
import type { State } from "../state";
import { count, signed } from "../ui/numbers";
import type { Track } from "./frame";
import { Pipes } from "./pipe-track";
import { regionTrack } from "./region-track";
import { stepTrack } from "./step-track";
import { waveTrack } from "./wave-track";

const heading = (name: string): Track => ({ name, height: 20, isHeading: true });
const simdOf = ({ engine, cu, simd }: Wave): string => `${engine}/${cu}/${simd}`;

/** The waves of each slot, in the order of the lanes. */
export function slots(waves: Wave[]): Wave[][] {
  const sorted = waves.toSorted(
    (a, b) =>
      a.engine - b.engine || a.cu - b.cu || a.simd - b.simd || a.slot - b.slot || a.begin - b.begin,
  );
  return [...groupBy(sorted, (wave) => `${simdOf(wave)}/${wave.slot}`).values()];
}

/** The commands give cycles on each engine's own clock, so it says how that differs from the ruler. */
function unitHeading({ number, offset }: Engine, cu: number): Track {
  return {
    ...heading(`Engine ${number}, CU ${cu}`),
    figure: ({ selection }) => {
      const ahead = (selection.engine?.offset ?? 0) - offset;
      return ahead ? `cycle ${signed(ahead)}` : "";
    },
    hit: (_, time) => ({
      lines: [`Cycle ${count(Math.round(time - offset))} of engine ${number}`],
    }),
  };
}

function unitTracks(
  trace: Trace,
  engine: Engine,
  waves: Wave[],
  lanes: State["lanes"],
  usedPipes: Pipe[],
): Track[] {
  const unit = unitHeading(engine, waves[0].cu);
  if (lanes === "wave") {
    const lane = (own: Wave[]): Track[] => [
      waveTrack(trace, `SIMD ${own[0].simd} · slot ${own[0].slot}`, own),
      ...regionTrack(trace, own),
    ];
    return [unit, ...slots(waves).flatMap(lane)];
  }
  const ofSimd = (own: Wave[]): Track[] => {
    const pipes = new Pipes(trace, [own]);
    return [
      ...usedPipes.map((pipe) => pipes.track(`SIMD ${own[0].simd} · ${pipe.name}`, pipe)),
      { name: "", height: 6 },
    ];
  };
  const other = stepTrack(
    "Other SIMD's memory",
    "instructions in flight",
    20,
    [engine],
    ({ otherSimd }) => otherSimd,
  );
  return [unit, ...[...groupBy(waves, simdOf).values()].flatMap(ofSimd), ...other];
}

export function buildTracks(trace: Trace, lanes: State["lanes"]): Track[] {
  const { engines, counterNames } = trace.data;
  const waves = slots(trace.waves).flat();
  const working = waves.filter(({ instructions }) => instructions > 0);
  const pipes = new Pipes(trace, [...groupBy(working, simdOf).values()]);
  const usedPipes = trace.data.pipes.filter((pipe) => pipes.isUsed(pipe));
  const counter = (name: string, at: number): Track[] =>
    stepTrack(
      name.replace(/^SQ_/, ""),
      "in one sample, summed over compute units",
      15,
      engines,
      ({ counters }) => counters[at],
    );
  const names = Array.from(
    { length: largest(engines.map(({ counters }) => counters.length)) },
    (_, at) => counterNames[at] ?? `Counter ${at}`,
  );
  const counters = names.flatMap(counter);
  const units = engines.flatMap((engine) =>
    [
      ...groupBy(
        working.filter((wave) => wave.engine === engine.number),
        ({ cu }) => cu,
      ).values(),
    ].flatMap((own) => unitTracks(trace, engine, own, lanes, usedPipes)),
  );
  return [
    ...stepTrack(
      "Waves resident",
      "waves on all compute units of the traced engines",
      20,
      engines,
      ({ occupancy }) => occupancy,
    ),
    ...usedPipes.map((pipe) => pipes.meanTrack(pipe)),
    ...(counters.length ? [heading("Counters"), ...counters] : []),
    ...units,
  ];
}
