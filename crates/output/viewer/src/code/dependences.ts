// The rows that the selected one depends on, and those that depend on it.

import { waitedFor } from "../data/executions";
import type { Selection } from "../selection";
import { percent } from "../ui/numbers";

export interface Dependences {
  /** `Waits for`, or the like. */
  title: string;
  /** The class of their arrows. */
  kind: "wait" | "producer" | "consumer";
  /** Whether arrows lead from these rows to the selected one. */
  isInward: boolean;
  others: { row: number; remark: string; isMinor: boolean }[];
}

/** Of the selected execution if there is one, or else over all. */
function awaited({ trace, executed }: Selection, row: number): Dependences {
  const group = { kind: "wait", isInward: false } as const;
  if (executed?.detail.row[executed.index] === row) {
    const links = waitedFor(executed.detail, executed.index);
    const others = links.map(({ index, isCharged, isEstimate }) => ({
      row: executed.detail.row[index],
      remark: !isCharged ? "" : isEstimate ? "last, estimated" : "last",
      isMinor: !isCharged,
    }));
    return { ...group, title: "This time it waits for", others };
  }
  const wait = trace.waits.get(row);
  const others = (wait?.sources ?? []).map(({ row, chargedShare }) => ({
    row,
    remark: chargedShare ? `${percent(chargedShare)}${wait?.isEstimate ? ", estimated" : ""}` : "",
    isMinor: chargedShare === 0,
  }));
  return { ...group, title: "Waits for", others };
}

function awaitedAt({ trace }: Selection, row: number): Dependences {
  const waits = trace.data.waits.filter(({ sources }) => sources.some((it) => it.row === row));
  const others = waits.map(({ row }) => ({ row, remark: "", isMinor: false }));
  return { title: "Awaited at", kind: "wait", isInward: true, others };
}

function values({ trace }: Selection, row: number): Dependences[] {
  const side = (title: string, own: 0 | 1): Dependences => {
    const handovers = trace.data.handovers.filter((handover) => handover[own] === row);
    const others = handovers.map(([consumer, producer, registers, isCarried]) => ({
      row: own ? consumer : producer,
      remark: `${registers}${isCarried ? ", around the loop" : ""}`,
      isMinor: isCarried,
    }));
    return { title, kind: own ? "consumer" : "producer", isInward: !own, others };
  };
  return [side("Producers", 0), side("Consumers", 1)];
}

export function dependencesOf(selection: Selection, row: number): Dependences[] {
  const all = [awaited(selection, row), awaitedAt(selection, row), ...values(selection, row)];
  return all.filter(({ others }) => others.length);
}
