// The words for a wave and for one executed instruction.

import { endTime, waitedFor } from "../data/executions";
import type { Instructions } from "../data/instructions";
import { KINDS, PIPES } from "../data/kinds";
import type { Trace } from "../data/trace";
import type { Wave } from "../data/waves";
import { count, counted, cyclesAndTime } from "../ui/numbers";

export function describeWave({ data }: Trace, wave: Wave): string[] {
  const kernel = data.kernels.length > 1 && data.kernels[wave.kernel ?? -1]?.shortName;
  const name =
    wave.count > 1 ? `${count(wave.count)} waves, from wave ${wave.id}` : `Wave ${wave.id}`;
  return [
    `${name}${kernel ? ` of ${kernel}` : ""}`,
    `${counted(wave.instructions, "instruction")} in ${cyclesAndTime(wave.end - wave.begin, data.shaderHz)}`,
    ...(wave.complete ? [] : ["The trace ends before this wave does."]),
    ...(wave.chunk === null && wave.instructions
      ? ["The page lacks the single instructions."]
      : []),
  ];
}

/** As the commands give it: on the clock of the wave's engine. */
function moment({ id, engine, offset }: Wave, time: number): string {
  return `Wave ${id} from cycle ${count(time - offset)} of engine ${engine}`;
}

/** The gap before the instruction `next`, which lies beyond the last one at the wave's end. */
export function describeGap(
  trace: Trace,
  wave: Wave,
  detail: Instructions,
  next: number,
): string[] {
  const from = next ? endTime(detail, next - 1) : wave.begin;
  const isExit = next === detail.row.length;
  const cycles = counted((isExit ? wave.end : detail.time[next]) - from, "cycle");
  return [
    isExit
      ? `${cycles} after the last instruction`
      : `Idle for ${cycles} before ${trace.text(detail.row[next]) || "the next instruction"}`,
    moment(wave, from),
  ];
}

function describeWait(trace: Trace, detail: Instructions, at: number): string[] {
  const [last, ...others] = waitedFor(detail, at);
  if (!last) return [];
  const before = detail.time[at] - detail.time[last.index] - detail.stall[last.index];
  const more = others.length ? `, and for ${others.length} more` : "";
  return [
    `Waits for ${trace.mnemonic(detail.row[last.index])}${last.isEstimate ? " (estimated)" : ""}, issued ${counted(before, "cycle")} before${more}`,
  ];
}

export function describeInstruction(
  trace: Trace,
  wave: Wave,
  detail: Instructions,
  at: number,
): string[] {
  const [row, time] = [detail.row[at], detail.time[at]];
  const stall =
    detail.kind[at] < PIPES && detail.stall[at] ? `, ${count(detail.stall[at])} stalled` : "";
  const frame = row < 0 ? undefined : trace.frames(row).at(0);
  const latest = trace.barriers.get(row)?.latest;
  return [
    row < 0 ? `${KINDS[detail.kind[at]].name} instruction, not matched to code` : trace.text(row),
    `${counted(endTime(detail, at) - time, "cycle")}${stall}`,
    moment(wave, time),
    ...describeWait(trace, detail, at),
    ...(latest ? [`Latest of all here: ${latest[2]}`] : []),
    ...(row < 0
      ? []
      : [[trace.data.rows.address[row], frame && trace.place(frame)].filter(Boolean).join(" · ")]),
  ];
}
