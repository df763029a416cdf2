// Every pair is before, then after, and cycles are for the work of one wave of the build before.

type Both<T> = [before: T, after: T];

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
