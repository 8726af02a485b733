// Paints the threads' bars, of which there may be thousands in a pixel.

import { colourOf, inkOn, rgbOf } from "viewer/lib/colours.js";
import { clamp } from "viewer/lib/data.js";
import { element } from "viewer/lib/dom.js";
import { drawLine, drawText, shortened } from "viewer/lib/pen.js";
import { lastAtMost } from "viewer/trace/data.js";

/**
 * @import { Surface } from "viewer/lib/canvas.js"
 * @import { Scene } from "viewer/views/trace.js"
 * @import { Frame } from "viewer/trace/time_chart.js"
 */

const NAMED_FROM_PX = 44;
const FADED = 0.15;

/**
 * Calls `paint` for each pixel with the ink that covers most of it, and the part that any ink covers.
 * @param {Scene} scene
 * @param {number} thread
 * @param {number} pixels
 * @param {(path: number, state: number) => number} inkOf Negative for none.
 * @param {(pixel: number, ink: number, part: number) => void} paint
 */
function cover({ timeline, clock }, thread, pixels, inkOf, paint) {
  const { duration, path, state } = timeline.trace.threads[thread].bars;
  const starts = timeline.starts[thread];
  const scale = pixels / clock.length;
  /** @type {Map<number, number>} */
  const parts = new Map();
  let bar = lastAtMost(starts, clock.from);
  for (let pixel = 0; pixel < pixels; ++pixel) {
    let [best, most, all] = [-1, 0, 0];
    for (; bar < starts.length; ++bar) {
      const left = (starts[bar] - clock.from) * scale;
      const right = left + duration[bar] * scale;
      const ink = inkOf(path[bar], state[bar]);
      if (ink >= 0) {
        const part = Math.min(right, pixel + 1) - Math.max(left, pixel);
        const sum = part < 1 ? part + (parts.get(ink) ?? 0) : 1;
        parts.set(ink, sum);
        all += part;
        [best, most] = sum > most ? [ink, sum] : [best, most];
      }
      if (right > pixel + 1) {
        break;
      }
    }
    if (best >= 0) {
      paint(pixel, best, all);
    }
    parts.clear();
  }
}

/**
 * An image with a row for each thread. A pixel is as opaque as its thread was busy.
 * @param {Scene} scene
 * @param {Surface["theme"]} theme
 * @param {number} pixels
 */
function imageOf(scene, theme, pixels) {
  const { paths, states, threads } = scene.timeline.trace;
  const inks = scene.page.regions.map(({ name }) =>
    [...rgbOf(colourOf(name)), scene.matches(name) ? 1 : FADED]);
  const stall = inks.push([...rgbOf(theme.ink), 1]) - 1;
  const [busy, stalled] = ["busy", "stalled"].map((word) => states.indexOf(word));
  const image = new ImageData(pixels, threads.length);
  threads.forEach((_, thread) => cover(scene, thread, pixels,
    (path, state) => (state === busy ? paths.region[path] : state === stalled ? stall : -1),
    (pixel, ink, part) => {
      const at = 4 * (thread * pixels + pixel);
      image.data.set(inks[ink], at);
      image.data[at + 3] = 255 * part * inks[ink][3];
    }));
  const canvas = element("canvas", { width: pixels, height: threads.length });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * Hatches the times of which nothing is known, so that they are not taken for waits.
 * @param {Scene} scene
 * @param {Surface} surface
 * @param {Frame} frame
 * @param {(thread: number) => {top: number, height: number}} rowOf
 */
function hatchGaps({ timeline, clock }, { pen, theme }, { xOf }, rowOf) {
  const tile = element("canvas", { width: 6, height: 6 });
  drawLine(/** @type {CanvasRenderingContext2D} */ (tile.getContext("2d")), [[0, 6], [6, 0]], theme.muted);
  pen.fillStyle = pen.createPattern(tile, "repeat") ?? theme.line;
  const untraced = timeline.trace.states.indexOf("untraced");
  timeline.trace.threads.forEach(({ bars: { state, duration } }, thread) => {
    const { top, height } = rowOf(thread);
    for (let bar = state.indexOf(untraced); bar >= 0; bar = state.indexOf(untraced, bar + 1)) {
      const begin = timeline.starts[thread][bar];
      const [left, right] = [begin, begin + duration[bar]].map((time) => xOf(clamp(time, clock.from, clock.to)));
      pen.fillRect(left, top, right - left, height);
    }
  });
}

/**
 * @param {Scene} scene
 * @param {Surface} surface
 * @param {Frame} frame
 * @param {number} thread
 * @param {{top: number, height: number}} row
 */
function nameBars({ timeline, clock, matches }, { pen, theme }, { box, xOf, timeAt }, thread, row) {
  // A bar that is wide enough lies under one of these points.
  for (let x = box.left, last = -1; x < box.left + box.width; x += NAMED_FROM_PX) {
    const bar = timeline.barAt(thread, timeAt(x));
    const left = xOf(Math.max(bar.begin, clock.from));
    const width = xOf(Math.min(bar.end, clock.to)) - left;
    if (bar.position !== last && width >= NAMED_FROM_PX && bar.path > 0 && bar.state !== "stalled") {
      const name = timeline.nameOf(bar.path);
      const ink = bar.state === "busy" && matches(name) ? inkOn(colourOf(name)) : theme.muted;
      const text = shortened(pen, name, width - 8);
      // The first few letters of a name are often those of many.
      if (text === name || text.length > 10) {
        drawText(pen, text, [left + 5, row.top + row.height / 2], ink, "left");
      }
    }
    last = bar.position;
  }
}

/**
 * @param {Scene} scene
 * @param {Surface} surface
 * @param {Frame} frame
 */
export function drawBars(scene, surface, frame) {
  const [{ pen, theme }, { box }] = [surface, frame];
  const image = imageOf(scene, theme, Math.max(1, Math.round(box.width * devicePixelRatio)));
  const pitch = box.height / image.height;
  const height = pitch < 5 ? pitch : Math.min(0.7 * pitch, 26);
  const rowOf = (/** @type {number} */ thread) =>
    ({ top: Math.round(box.top + (thread + 0.5) * pitch - height / 2), height: Math.ceil(height) });
  hatchGaps(scene, surface, frame, rowOf);
  pen.imageSmoothingEnabled = false;
  if (height === pitch) {
    pen.drawImage(image, box.left, box.top, box.width, box.height);
    return;
  }
  for (let thread = 0; thread < image.height; ++thread) {
    const row = rowOf(thread);
    pen.drawImage(image, 0, thread, image.width, 1, box.left, row.top, box.width, row.height);
    if (height >= 14) {
      nameBars(scene, surface, frame, thread, row);
    }
  }
}
