// A tree as rows of frames, the outermost on top. Frames are elements, so that they can be reached
// by keyboard and read aloud.

import { drawBottomAxis, linearAxis } from "viewer/lib/axes.js";
import { ARROWS, Chart } from "viewer/lib/canvas.js";
import { inkOn, themeColours } from "viewer/lib/colours.js";
import { childrenOf, pathOf } from "viewer/lib/data.js";
import { element } from "viewer/lib/dom.js";
import { withTooltip } from "viewer/lib/tooltip.js";

/**
 * @typedef {object} Flame Its functions take the position of a row.
 * @property {{region: number, parent: number}[]} rows
 * @property {import("viewer/lib/data.js").Metric} measure Of the widths.
 * @property {(position: number) => number} width
 * @property {(position: number) => string} colour
 * @property {(position: number) => string} figure What follows the name.
 * @property {(position: number) => import("viewer/lib/tooltip.js").Tip["facts"]} facts
 *
 * @typedef {{position: number, depth: number, left: number, width: number}} Frame
 */

const ROW_HEIGHT = 30;
/** Of the whole width. Narrower frames appear on zooming in. */
const NARROWEST = 1 / 1500;

/**
 * The frames from the top down to `focus`, at full width, and those below it. -1 is the whole.
 * @param {Flame} flame
 * @param {number} focus
 */
function layOut(flame, focus) {
  const children = childrenOf(flame.rows);
  /** @param {number} position */
  const sumBelow = (position) =>
    (children.get(position) ?? []).reduce((sum, child) => sum + flame.width(child), 0);
  const whole = focus < 0 ? sumBelow(-1) : flame.width(focus);

  const chain = [];
  for (let at = focus; at >= 0; at = flame.rows[at].parent) {
    chain.unshift(at);
  }
  /** @type {Frame[]} */
  const frames = [-1, ...chain].map((position, depth) => ({ position, depth, left: 0, width: 1 }));
  // The list grows as it is read, a level at a time.
  for (let next = chain.length; next < frames.length; ++next) {
    const parent = frames[next];
    let left = parent.left;
    for (const position of children.get(parent.position) ?? []) {
      const width = flame.width(position) / whole;
      if (width >= NARROWEST) {
        frames.push({ position, depth: parent.depth + 1, left, width });
      }
      left += width;
    }
  }
  return { frames, whole };
}

/**
 * Where an arrow key leads from a frame, as a place among the frames, or -1.
 * @param {Flame} flame
 * @param {Frame[]} frames
 * @param {number} from
 * @param {import("viewer/lib/canvas.js").Cell} move
 */
function neighbour({ rows }, frames, from, [across, down]) {
  const { position, depth } = frames[from];
  if (down === 0) {
    return frames[from + across]?.depth === depth ? from + across : -1;
  }
  return frames.findIndex((frame) =>
    down > 0 ? rows[frame.position]?.parent === position : frame.position === rows[position]?.parent);
}

/**
 * @param {import("viewer/views/index.js").Context} context
 * @param {Flame} flame
 */
export function flameGraph({ page, state, matches, signal }, flame) {
  /** @param {number} position */
  const nameAt = (position) => (position < 0 ? "all" : page.regions[flame.rows[position].region].name);
  // The zoom is a path of names, which stays right when a live run reorders the rows.
  const focus = state.list("zoom").reduce((parent, name) => {
    const found = flame.rows.findIndex((row, i) => row.parent === parent && nameAt(i) === name);
    return found >= 0 && flame.width(found) > 0 ? found : parent;
  }, -1);
  const { frames, whole } = layOut(flame, focus);
  const { neutral } = themeColours();

  const nodes = frames.map(({ position, depth, left, width }, place) => {
    const path = pathOf(page, flame.rows, position);
    const colour = position < 0 ? neutral : flame.colour(position);
    const node = element("button", {
      className: `frame${position < 0 || matches(nameAt(position)) ? "" : " faded"}${width < 0.015 ? " thin" : ""}`,
      tabIndex: position === focus ? 0 : -1,
      "data-key": `frame ${path.join("\n")}`,
      style: {
        left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * ROW_HEIGHT}px`,
        height: `${ROW_HEIGHT}px`, background: colour, color: inkOn(colour),
      },
      onclick: () => state.set({ zoom: path }),
      onkeydown(event) {
        const move = ARROWS[event.key];
        if (move && !event.altKey) {
          event.preventDefault();
          nodes[neighbour(flame, frames, place, move)]?.focus();
        }
      },
    }, element("span", {}, nameAt(position)), position >= 0 && element("small", {}, flame.figure(position)));
    return position < 0 ? node
      : withTooltip(node, () => ({ title: path.join(" / "), colour, facts: flame.facts(position) }));
  });

  const axis = new Chart(`Axis of ${flame.measure.name}`, 48, signal, (surface) => {
    const box = { left: 0, top: 4, width: surface.width - 1, height: 0 };
    drawBottomAxis(surface, box, linearAxis(flame.measure.name, flame.measure.unit, [0, whole], 12));
  });
  axis.canvas.tabIndex = -1;
  const height = `${(frames[frames.length - 1].depth + 1) * ROW_HEIGHT}px`;
  return [element("div", { className: "flame", style: { height } }, nodes), axis.canvas];
}
