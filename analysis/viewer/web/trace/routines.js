// The routines that the utilisation and the NCPU chart stack.

import { colourOf, mix, themeColours } from "viewer/lib/colours.js";
import { element, keyed } from "viewer/lib/dom.js";

/**
 * @import { Scene } from "viewer/views/trace.js"
 * @typedef {{name: string, colour: string, found: boolean}} Routine
 */

const LISTED = 10;

/**
 * In the order of the trace's. Those that the search does not find are faded.
 * @param {Scene} scene
 * @returns {Routine[]}
 */
export function routinesOf({ page, timeline, matches }) {
  const { neutral, surface } = themeColours();
  return timeline.trace.routines.map((region) => {
    const name = region === null ? "all others" : page.regions[region].name;
    const colour = region === null ? neutral : colourOf(name);
    return { name, colour: matches(name) ? colour : mix(surface, colour, 0.15), found: matches(name) };
  });
}

/** @param {Routine[]} routines */
export function legendOf(routines) {
  return element("div", { className: "legend" },
    routines.filter(({ found }) => found).slice(0, LISTED).map(({ name, colour }) => keyed(name, colour)));
}

/**
 * The largest of the routines' values, for a tooltip.
 * @param {Routine[]} routines
 * @param {number[]} values
 * @param {(value: number) => string} text
 * @returns {[Node, string][]}
 */
export function largestOf(routines, values, text) {
  return [...values.keys()].filter((i) => values[i] > 0).sort((left, right) => values[right] - values[left])
    .slice(0, LISTED).map((i) => [keyed(routines[i].name, routines[i].colour), text(values[i])]);
}
