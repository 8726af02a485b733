// Every colour that stands for data. Those of the page itself are in style.css.

import { clamp } from "viewer/lib/data.js";

/** @typedef {[red: number, green: number, blue: number]} Rgb */

/** Okabe and Ito's colours, and three of Paul Tol's. Both sets are made for colour-blind readers. */
const DISTINCT = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442",
  "#6655bb", "#aa3355", "#999933"];
/** Paul Tol's light colours, in turns, for the regions that cost too little to get one of the above. */
const LIGHT = ["#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33"];
const OUTSIDE = "#9aa3ad";

/** @type {Map<string, string>} */
const assigned = new Map();
let taken = 0;

/**
 * A region's colour, which is the same in every view, run and theme. It keeps it when a live run
 * changes the order of the regions.
 * @param {string} name
 */
export function colourOf(name) {
  let colour = assigned.get(name);
  if (!colour) {
    colour = DISTINCT[taken] ?? LIGHT[(taken - DISTINCT.length) % LIGHT.length];
    assigned.set(name, colour);
    ++taken;
  }
  return colour;
}

/**
 * Gives the distinct colours to the first regions, whichever view is opened first.
 * @param {import("viewer/lib/data.js").Region[]} regions
 */
export function assignColours(regions) {
  for (const { name, category } of regions) {
    assigned.set(name, category === "outside" ? OUTSIDE : colourOf(name));
  }
}

/**
 * For what is numbered rather than named.
 * @param {number} number
 */
export function classColour(number) {
  return [...DISTINCT, ...LIGHT][number % (DISTINCT.length + LIGHT.length)];
}

/** @param {string} colour As in "#0072b2". */
export function rgbOf(colour) {
  return /** @type {Rgb} */ ([1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
}

/**
 * @param {string} from
 * @param {string} to
 * @param {number} part From 0 to 1.
 */
export function mix(from, to, part) {
  const target = rgbOf(to);
  const channels = rgbOf(from).map((level, i) => Math.round(level + part * (target[i] - level)));
  return `#${channels.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * Black or white, whichever can be read on a colour.
 * @param {string} colour
 */
export function inkOn(colour) {
  const [red, green, blue] = rgbOf(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 125 ? "#10151b" : "#ffffff";
}

/**
 * Colours for a quantity, from its least at 0 to its greatest at 1.
 * @param {string[]} stops
 * @returns {(part: number) => string}
 */
function ramp(stops) {
  return (part) => {
    const place = clamp(part, 0, 1) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    return mix(stops[below], stops[below + 1], place - below);
  };
}

/** Viridis, whose lightness alone carries the order. */
export const sequential = ramp(["#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80",
  "#5ec962", "#addc30", "#fde725"]);

/** From blue for less, through the theme's neutral grey at 0.5, to vermilion for more. */
export function diverging() {
  return ramp(["#0072b2", themeColours().neutral, "#d55e00"]);
}

/** The colours of the present theme, for drawing on a canvas. */
export function themeColours() {
  const style = getComputedStyle(document.documentElement);
  const [ink, muted, line, surface, neutral] = ["ink", "muted", "line", "surface", "neutral"].map(
    (name) => style.getPropertyValue(`--${name}`).trim());
  return { ink, muted, line, surface, neutral };
}
