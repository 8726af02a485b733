// A table of values as coloured cells, with axes and a colour bar.

import { bandAt, bandAxis, drawBottomAxis, drawSideAxis, plotBox } from "viewer/lib/axes.js";
import { Chart } from "viewer/lib/canvas.js";
import { rgbOf, sequential } from "viewer/lib/colours.js";
import { element } from "viewer/lib/dom.js";

/**
 * @import { Axis, Box } from "viewer/lib/axes.js"
 * @import { Probe, Surface } from "viewer/lib/canvas.js"
 *
 * @typedef {object} CellMap
 * @property {string} label
 * @property {number} height
 * @property {{title: string, spans: import("viewer/lib/data.js").Span[]}} columns
 * @property {CellMap["columns"]} rows
 * @property {Float32Array | Float64Array} values Column after column. NaN leaves a cell empty.
 * @property {Axis} scale Of the colours.
 * @property {Probe["describe"]} describe
 * @property {boolean} [square]
 */

const LEVELS = Array.from({ length: 256 }, (_, level) => [...rgbOf(sequential(level / 255)), 255]);

/**
 * An image with a pixel for each value. Where that would be too many, a pixel has the largest of
 * its values: the browser would drop some of them instead, and perhaps the one slow rank.
 * @param {CellMap} map
 * @param {number} mostAcross
 * @param {number} mostDown
 */
function paint({ columns, rows, values, scale }, mostAcross, mostDown) {
  const [across, down] = [columns.spans.length, rows.spans.length];
  const [width, height] = [Math.min(across, mostAcross), Math.min(down, mostDown)];
  const largest = new Float64Array(width * height).fill(-Infinity);
  values.forEach((value, i) => {
    const x = Math.floor((Math.floor(i / down) * width) / across);
    const pixel = Math.floor(((i % down) * height) / down) * width + x;
    largest[pixel] = value > largest[pixel] ? value : largest[pixel];
  });
  const image = new ImageData(width, height);
  largest.forEach((value, pixel) => {
    if (value > -Infinity) {
      image.data.set(LEVELS[Math.round(255 * scale.place(value))], 4 * pixel);
    }
  });
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {Surface} surface
 * @param {Box} box
 * @param {Axis} scale
 */
function drawColourBar(surface, box, scale) {
  const gradient = surface.pen.createLinearGradient(0, box.top + box.height, 0, box.top);
  for (let stop = 0; stop <= 8; ++stop) {
    gradient.addColorStop(stop / 8, sequential(stop / 8));
  }
  surface.pen.fillStyle = gradient;
  surface.pen.fillRect(box.left, box.top, box.width, box.height);
  drawSideAxis(surface, box, scale, { side: "right" });
}

/**
 * @param {CellMap} map
 * @param {AbortSignal} signal
 */
export function cellMap(map, signal) {
  const [across, down] = [map.columns.spans.length, map.rows.spans.length];
  /** @type {{size: string, image: HTMLCanvasElement} | undefined} */
  let painted;
  return new Chart(map.label, map.height, signal, (surface, cursor) => {
    const { pen, theme } = surface;
    const box = plotBox(surface, 100);
    if (map.square) {
      box.width = box.height = Math.min(box.width, box.height);
    }
    const pixels = [box.width, box.height].map((length) => Math.ceil(length * devicePixelRatio));
    if (painted?.size !== String(pixels)) {
      painted = { size: String(pixels), image: paint(map, pixels[0], pixels[1]) };
    }
    pen.fillStyle = theme.line;
    pen.fillRect(box.left, box.top, box.width, box.height);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(painted.image, box.left, box.top, box.width, box.height);

    drawBottomAxis(surface, box, bandAxis(map.columns.title, map.columns.spans, box.width / 50));
    drawSideAxis(surface, box, bandAxis(map.rows.title, map.rows.spans, box.height / 28), { downward: true });
    drawColourBar(surface, { ...box, left: box.left + box.width + 18, width: 14 }, map.scale);

    const [width, height] = [box.width / across, box.height / down];
    if (cursor) {
      for (const [colour, lineWidth] of [["#000000", 3], ["#ffffff", 1]]) {
        Object.assign(pen, { strokeStyle: colour, lineWidth });
        pen.strokeRect(box.left + cursor[0] * width, box.top + cursor[1] * height, width, height);
      }
    }
    return {
      size: [across, down],
      cellAt(x, y) {
        const column = bandAt((x - box.left) / box.width, across);
        const row = bandAt((y - box.top) / box.height, down);
        return column === null || row === null ? null : [column, row];
      },
      centreOf: ([column, row]) => [box.left + (column + 0.5) * width, box.top + (row + 0.5) * height],
      describe: map.describe,
    };
  }).canvas;
}
