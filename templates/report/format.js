// Figures and names, worded as analysis/text/phrase.c words them. An unknown figure is an empty string.

const LADDERS = [
  ["ns/op", "µs/op", "ms/op", "s/op"],
  ["ns/s", "µs/s", "ms/s", "s/s"],
  ["ns", "µs", "ms", "s"],
  ["B/s", "kB/s", "MB/s", "GB/s"],
  ["B/op", "kB/op", "MB/op", "GB/op"],
  ["B", "kB", "MB", "GB"],
];

/** @type {(value: Figure) => value is number} */
export function isKnown(value) {
  return Number.isFinite(value);
}

/** @type {(value: Figure) => string} */
export function number(value) {
  if (!isKnown(value)) return "";
  return Math.abs(value) < 999.5 ? String(Number(value.toPrecision(3))) : Math.round(value).toLocaleString("en");
}

/** @type {(count: number, noun: string) => string} */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {(fraction: Figure) => string} */
export function percent(fraction) {
  if (!isKnown(fraction)) return "";
  return `${Math.abs(fraction) < 0.0995 ? (fraction * 100).toFixed(1) : number(Math.round(fraction * 100))}%`;
}

/** The unit that suits a cost of this size, and what to divide by. @type {(size: number, unit: Words) => [string, number]} */
export function scaleFor(size, unit) {
  if (unit === "share") return ["%", 0.01];
  const ladder = LADDERS.find(([first]) => first === unit);
  if (!ladder) return [unit ?? "", 1];
  let step = 0;
  while (step < ladder.length - 1 && Math.abs(size) >= 999.5 * 1000 ** step) step++;
  return [ladder[step], 1000 ** step];
}

/** @type {(value: Figure, unit: Words) => string} */
export function amount(value, unit) {
  if (!isKnown(value)) return "";
  if (unit === "share") return percent(value);
  const [name, divisor] = scaleFor(value, unit);
  return `${number(value / divisor)} ${name}`.trim();
}

/** @type {(figure: string) => string} */
export function signed(figure) {
  return figure.startsWith("-") ? `−${figure.slice(1)}` : figure && `+${figure}`;
}

/** "Buf.putInt" of "org.example.Buf.putInt", and "buf.Sum" of Go's "example.com/acme/buf.Sum". Native frames stay whole. @type {(name: string, isGo?: boolean) => string} */
export function unqualified(name, isGo = false) {
  if (isGo) return name.replace(/^[^[(]*\//, "");
  return name.replace(/^(?:[a-z_][\w$]*\.)+(?=[A-Z][^.]*(?:\.|$))/, "");
}

/** The short form of one of a graph's names. @type {(entry: Graph["names"][number]) => string} */
export function shortName([text, , source]) {
  return unqualified(text, /\.(go|s)(:|$)/.test(source ?? ""));
}
