// The words for a wave and for one executed instruction.

import { waitedFor } from "../data/executions";
import { KINDS, PIPES } from "../data/kinds";
import type { Trace } from "../data/trace";
import type { Instructions, Wave } from "../data/waves";
import { count, counted, cyclesAndTime } from "../ui/numbers";

export function describeWave({ data }: Trace, wave: Wave): string[] {
  const kernel = data.kernels.length > 1 && data.kernels[wave.kernel ?? -1]?.shortName;
  return [
    `Wave ${wave.id}${kernel ? ` of ${kernel}` : ""}`,
    `${counted(wave.instructions, "instruction")} in ${cyclesAndTime(wave.end - wave.begin, data.shaderHz)}`,
    ...(wave.complete ? [] : ["The trace ends before this wave does."]),
    ...(wave.chunk === null && wave.instructions
      ? ["Its instructions were left out of this file."]
      : []),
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
  return [
    row < 0 ? `${KINDS[detail.kind[at]].name} instruction, not matched to code` : trace.text(row),
    `${counted(detail.duration[at], "cycle")}${stall}, from cycle ${count(time)}`,
    [`Wave ${wave.id}`, trace.data.rows.address[row], frame && trace.place(frame)]
      .filter(Boolean)
      .join(" · "),
    ...waitedFor(detail, at)
      .slice(0, 4)
      .map(
        (source) =>
          `Waits for ${trace.mnemonic(detail.row[source])}, issued ${counted(time - detail.time[source] - detail.stall[source], "cycle")} before`,
      ),
  ];
}
