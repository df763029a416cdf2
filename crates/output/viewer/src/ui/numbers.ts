const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });

export function count(value: number): string {
  return (Math.abs(value) < 100 ? TENTHS : WHOLE).format(value);
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function percent(part: number, whole = 1): string {
  return `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;
}

export function signed(value: number, format: (value: number) => string = count): string {
  return `${value < 0 ? "−" : value > 0 ? "+" : ""}${format(Math.abs(value))}`;
}

/** Cycles, and their time where the clock's rate is known. */
export function cyclesAndTime(cycles: number, shaderHz: number | null): string {
  const text = counted(Math.round(cycles), "cycle");
  if (!shaderHz) return text;
  const nanoseconds = (cycles / shaderHz) * 1e9;
  return `${text} (${nanoseconds < 1000 ? `${count(nanoseconds)} ns` : `${count(nanoseconds / 1000)} µs`})`;
}
