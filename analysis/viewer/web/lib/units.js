// Numbers for people to read, in the forms that the command's tables have.

/** @import { Span, Unit } from "viewer/lib/data.js" */

/** @type {Record<"ns" | "count" | "bytes", [name: string, size: number][]>} */
const MULTIPLES = {
  ns: [["ns", 1], ["µs", 1e3], ["ms", 1e6], ["s", 1e9]],
  count: [["", 1], ["k", 1e3], ["M", 1e6], ["G", 1e9], ["T", 1e12], ["P", 1e15]],
  bytes: [["B", 1], ["kB", 1e3], ["MB", 1e6], ["GB", 1e9], ["TB", 1e12], ["PB", 1e15]],
};

/**
 * The multiple of a unit that suits a value, such as milliseconds.
 * @param {number} value
 * @param {Unit} unit
 * @returns {[name: string, size: number]}
 */
export function multipleFor(value, unit) {
  if (unit === "fraction" || unit === "factor") {
    return unit === "fraction" ? ["%", 0.01] : ["×", 1];
  }
  const multiples = MULTIPLES[unit];
  return multiples.findLast(([, size]) => Math.abs(value) >= 0.9995 * size) ?? multiples[0];
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/**
 * Three digits and a unit, as in "12.3 ms". A count is in full below a billion.
 * @param {number | null | undefined} value
 * @param {Unit} unit
 */
export function format(value, unit) {
  if (value === null || value === undefined || Number.isNaN(value)) {
    return "–";
  }
  if (unit === "fraction") {
    const percent = Math.abs(value) < 0.0005 ? 0 : 100 * value;
    return `${percent.toFixed(Math.abs(value) >= 0.9995 ? 0 : 1)}%`;
  }
  if (value === 0 || (unit === "count" && Math.abs(value) < 1e9)) {
    return WHOLE.format(value);
  }
  if (unit === "factor" && value < 0.1) {
    return `${value.toPrecision(2)} ×`;
  }
  const [name, size] = multipleFor(value, unit);
  const magnitude = Math.abs(value / size);
  const whole = magnitude >= 99.95 || (size === 1 && unit !== "factor");
  const digits = whole ? WHOLE.format(value / size) : (value / size).toFixed(magnitude >= 9.995 ? 1 : 2);
  return `${digits} ${name}`;
}

/**
 * @param {number | null} value
 * @param {Unit} unit
 */
export function formatChange(value, unit) {
  return `${(value ?? 0) > 0 ? "+" : ""}${format(value, unit)}`;
}

/**
 * As in "1 rank" and "2 ranks".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${format(count, "count")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * As in "rank 3" and "steps 8–11 (solve)".
 * @param {Span} span
 * @param {string} noun
 */
export function formatSpan({ first, last, phase }, noun) {
  const numbers = first === last ? `${noun} ${first}` : `${noun}s ${first}–${last}`;
  return phase ? `${numbers} (${phase})` : numbers;
}
