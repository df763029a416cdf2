// What a wave spends a cycle on, in the order of `timeline::Kind` in wavelens-analysis.

export const KINDS = [
  { key: "matrix", name: "Matrix" },
  { key: "valu", name: "VALU" },
  { key: "scalar", name: "Scalar" },
  { key: "memory", name: "Memory" },
  { key: "lds", name: "LDS" },
  { key: "other", name: "Other" },
  { key: "matrix-stall", name: "Matrix stall" },
  { key: "stall", name: "Other stall" },
  { key: "memory-wait", name: "Memory wait" },
  { key: "lds-wait", name: "LDS/scalar wait" },
  { key: "barrier", name: "Barrier" },
] as const;

/** The first kinds are also pipes. */
export const PIPES = 5;
const [MATRIX, MATRIX_STALL, STALL] = [0, 6, 7];

/** The kind of the cycles for which an instruction stalls. One that takes no pipe keeps its own. */
export function stallKind(kind: number): number {
  return kind === MATRIX ? MATRIX_STALL : kind < PIPES ? STALL : kind;
}

export function kindColour(kind: number | null): string {
  return `var(--${kind === null ? "idle-bar" : KINDS[kind].key})`;
}
