// The round numbers on which a slider stops. Any other value can be typed.
import { upTo } from "./maths.js";

/** Ten round numbers that are almost evenly spaced on a logarithmic scale. */
const DECADE = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];

/** A slider's ends, its default, and the round numbers between, in order.
 * @param {import("./controls.js").Control} control @returns {number[]} */
export function stopsOf({ low, high, step, value, only }) {
  if (only) return only;
  const [first, last] = [low, high].map((x) => Math.floor(step ? x / step : Math.log10(x)));
  const round = upTo(last - first + 1)
    .flatMap((i) => (step ? (first + i) * step : DECADE.map((x) => x * 10 ** (first + i))))
    .map((x) => Number(x.toPrecision(12)))
    .filter((x) => x > low && x < high);
  return [...new Set([low, value, ...round, high])].sort((a, b) => a - b);
}

/** The index of the stop nearest to x. @param {number[]} stops @param {number} x */
export function nearest(stops, x) {
  const gaps = stops.map((stop) => Math.abs(stop - x));
  return gaps.indexOf(Math.min(...gaps));
}
