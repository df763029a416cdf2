// The part `diff`. Every pair is before, then after, and cycles are for each wave.

export type Both<T> = [before: T, after: T];

export interface Change {
  name: string;
  detail: string;
  cycles: Both<number>;
}

export interface Site {
  row: number;
  address: string;
  text: string;
  place: string | null;
  loop: number | null;
}

export interface Pair {
  likeness: "same" | "moved" | "changed" | "removed" | "added";
  sites: Both<Site | null>;
  cycles: Both<number>;
}

export interface KernelDiff {
  name: string;
  dispatches: Both<number | null>;
  verdict: string;
  /** As a share; 0 within the noise. */
  significantChange: number;
  cycles: Both<number>;
  warnings: string[];
  findings: Change[];
  parts: Change[];
  loops: Change[];
  lines: Change[];
  pairs: Pair[];
}

export interface Diff {
  kernels: KernelDiff[];
  unpaired: string[];
}

export function growth({ cycles: [before, after] }: { cycles: Both<number> }): number {
  return after - before;
}

export function bySize<T extends { cycles: Both<number> }>(changes: T[]): T[] {
  return changes.toSorted((a, b) => Math.abs(growth(b)) - Math.abs(growth(a)));
}

/** The class that colours a change. Its sign says the same. */
export function direction(change: number): string {
  return change > 0 ? "slower" : change < 0 ? "faster" : "muted";
}
