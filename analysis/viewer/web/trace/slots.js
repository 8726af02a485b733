import { clamp } from "viewer/lib/data.js";

/**
 * The mean of a series over a time, for drawing it coarser than it is.
 * @param {number[]} series
 * @param {number} from In slots.
 * @param {number} to
 */
export function meanOver(series, from, to) {
  const first = clamp(Math.floor(from), 0, series.length - 1);
  let [sum, weights] = [0, 0];
  for (let slot = first; slot < Math.min(to, series.length); ++slot) {
    const weight = Math.min(to, slot + 1) - Math.max(from, slot);
    sum += weight * series[slot];
    weights += weight;
  }
  return weights > 0 ? sum / weights : series[first] ?? 0;
}
