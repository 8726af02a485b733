// Ranks and regions span a floor, and a metric gives the heights. It is drawn from back to front.

import { bandAxis, linearAxis } from "viewer/lib/axes.js";
import { ARROWS, Chart, tallHeight } from "viewer/lib/canvas.js";
import { colourOf, mix } from "viewer/lib/colours.js";
import { button, choose, toolbar } from "viewer/lib/controls.js";
import { clamp, extentOf } from "viewer/lib/data.js";
import { card, element, hint, reduction } from "viewer/lib/dom.js";
import { drawLine, drawText, trace } from "viewer/lib/pen.js";
import { Projection, contains } from "viewer/lib/projection.js";
import { tipContents } from "viewer/lib/tooltip.js";
import { format, formatSpan } from "viewer/lib/units.js";

/**
 * @import { Cell, Surface } from "viewer/lib/canvas.js"
 * @import { Camera, Point } from "viewer/lib/projection.js"
 *
 * @typedef {object} Scene A cell of it is a rank and a region.
 * @property {import("viewer/lib/data.js").Span[]} ranks
 * @property {string[]} names
 * @property {import("viewer/lib/axes.js").Axis} up
 * @property {(cell: Cell) => number} height From 0 to 1.
 * @property {Cell | null} selected
 */

const LONGEST_LABEL = 22;

/**
 * A long name loses its parameters and then its start, since functions differ most at the end.
 * @param {string} name
 */
function abridged(name) {
  const bare = name.length > LONGEST_LABEL ? name.replace(/(?<=\w)\(.*/, "") : name;
  return bare.length > LONGEST_LABEL ? `…${bare.slice(1 - LONGEST_LABEL)}` : bare;
}

/**
 * The floor, and the two far walls with the scale of heights.
 * @param {Surface} surface
 * @param {Projection} view
 * @param {Scene} scene
 */
function drawRoom({ pen, theme }, view, { up }) {
  const { x, y } = view.front;
  trace(pen, view.faces([0, 1], [0, 1], 0)[2]);
  pen.fillStyle = mix(theme.surface, theme.line, 0.6);
  pen.fill();
  const corners = [[x, 1 - y], [1 - x, 1 - y], [1 - x, y]];
  /** @param {number} z */
  const level = (z) => corners.map(([cornerX, cornerY]) => view.point(cornerX, cornerY, z));
  const left = level(0)[0][0] < level(0)[2][0] ? 0 : 2;
  for (const { value, text } of up.ticks) {
    const points = level(up.place(value));
    drawLine(pen, points, theme.line);
    if (value > 0 && view.rise > 0.15) {
      drawText(pen, text, [points[left][0] - 8, points[left][1]], theme.muted, "right");
    }
  }
  const top = level(1)[left];
  drawLine(pen, [level(0)[left], top], theme.muted);
  drawText(pen, up.title, [top[0], top[1] - 18], theme.ink, "right");
}

/**
 * The names of ranks and regions, along the two near edges.
 * @param {Surface} surface
 * @param {Projection} view
 * @param {Scene} scene
 */
function drawLabels({ pen, theme }, view, { ranks, names }) {
  const { x, y } = view.front;
  /** @type {(edge: number, by: number) => number} */
  const beyond = (edge, by) => edge + ((2 * edge - 1) * by) / view.size;
  const axis = bandAxis("rank", ranks, 10);
  for (const { value, text } of axis.ticks) {
    drawText(pen, text, view.point(axis.place(value), beyond(y, 26), 0), theme.muted);
  }
  drawText(pen, axis.title, view.point(0.5, beyond(y, 70), 0), theme.ink);

  // A name runs on from its row, so names that are closer than a line of text would overlap.
  const [from, to] = [view.point(x, 0, 0), view.point(beyond(x, 1), 0, 0)];
  const leftward = to[0] < from[0];
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]) + (leftward ? Math.PI : 0);
  const far = view.point(x, 1, 0);
  const gap = Math.abs((far[0] - from[0]) * Math.sin(angle) - (far[1] - from[1]) * Math.cos(angle)) / names.length;
  names.forEach((name, row) => {
    if (row % Math.ceil(10 / gap) === 0) {
      pen.save();
      pen.translate(...view.point(beyond(x, 10), (row + 0.5) / names.length, 0));
      pen.rotate(angle);
      drawText(pen, abridged(name), [0, 0], theme.ink, leftward ? "right" : "left");
      pen.restore();
    }
  });
}

/**
 * Returns the bars, the nearest last. With a selection, only its rank and its region are in full
 * colour.
 * @param {Surface} surface
 * @param {Projection} view
 * @param {Scene} scene
 * @param {Cell | null} cursor
 */
function drawBars({ pen, theme }, view, { ranks, names, height, selected }, cursor) {
  /** @type {(count: number, nearEnd: number) => number[]} */
  const farToNear = (count, nearEnd) => Array.from({ length: count }, (_, i) => (nearEnd ? i : count - 1 - i));
  /** @type {(i: number, count: number) => [number, number]} */
  const extent = (i, count) => {
    const half = Math.min(count > 48 ? 0.5 : 0.36, 0.05 * count);
    return [(i + 0.5 - half) / count, (i + 0.5 + half) / count];
  };
  return farToNear(names.length, view.front.y).flatMap((row) => {
    const full = [0.3, 0.14, 0].map((shade) => mix(colourOf(names[row]), "#000000", shade));
    const faded = full.map((colour) => `${colour}30`);
    return farToNear(ranks.length, view.front.x).map((column) => {
      const cell = /** @type {Cell} */ ([column, row]);
      const faces = view.faces(extent(column, ranks.length), extent(row, names.length), height(cell));
      const colours = !selected || selected[0] === column || selected[1] === row ? full : faded;
      const marked = [cursor, selected].some((other) => other?.[0] === column && other[1] === row);
      faces.forEach((face, side) => {
        trace(pen, face);
        pen.fillStyle = colours[side];
        pen.fill();
        if (marked) {
          drawLine(pen, [...face, face[0]], theme.ink, { width: 1.5 });
        }
      });
      return { cell, faces };
    });
  });
}

/**
 * Dragging, or Shift and an arrow, turns the camera. A click or Enter selects.
 * @param {Chart} chart
 * @param {(turn: number, tilt: number, zoom: number) => void} move
 * @param {(cell: Cell | null) => void} select
 */
function steer(chart, move, select) {
  const { canvas } = chart;
  /** @type {{cell: Cell | null, last: Point, travel: number} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", (event) => {
    press = { cell: chart.cellUnder(event), last: [event.clientX, event.clientY], travel: 0 };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
    if (press && buttons !== 0) {
      const [across, down] = [clientX - press.last[0], clientY - press.last[1]];
      press = { ...press, last: [clientX, clientY], travel: press.travel + Math.hypot(across, down) };
      move(0.4 * across, 0.3 * down, 1);
    }
  });
  canvas.addEventListener("click", () => press && press.travel < 4 && select(press.cell));
  canvas.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow && event.shiftKey) {
      event.preventDefault();
      move(10 * arrow[0], 5 * arrow[1], 1);
    } else if (event.key === "+" || event.key === "-") {
      move(0, 0, event.key === "+" ? 1.1 : 1 / 1.1);
    } else if (event.key === "Enter") {
      select(chart.cursor);
    }
  });
}

/** @type {import("viewer/views/index.js").Render} */
export function landscape({ page, run, state, matches, signal }) {
  const { ranks, regions, metrics, reduced } = run.landscape;
  const [metric, control] = choose(state, "height", "Height", metrics.map(({ name }) => name));
  const rows = regions
    .map((region, position) => ({ name: page.regions[region].name, position }))
    .filter(({ name }) => matches(name));
  const names = rows.map(({ name }) => name);
  if (names.length === 0) {
    return [card("Landscape", hint("No region matches."), reduction(reduced))];
  }
  /** @type {(of: number, cell: Cell) => number | null} */
  const valueOf = (of, [column, row]) => metrics[of].values[rows[row].position * ranks.length + column];
  const [, highest] = extentOf(rows.flatMap((_, row) => ranks.map((__, column) => valueOf(metric, [column, row]))));
  const up = linearAxis(metrics[metric].name, metrics[metric].unit, [0, highest], 6);

  const rank = state.number("rank", -1);
  /** @type {Cell} */
  const wanted = [
    ranks.findIndex(({ first, last }) => first <= rank && rank <= last),
    names.indexOf(state.text("region")),
  ];
  const selected = wanted.includes(-1) ? null : wanted;
  /** @type {Scene} */
  const scene = { ranks, names, up, selected, height: (cell) => up.place(valueOf(metric, cell) ?? 0) };
  /** @type {import("viewer/lib/canvas.js").Probe["describe"]} */
  const describe = (cell) => ({
    title: `${names[cell[1]]}, ${formatSpan(ranks[cell[0]], "rank")}`,
    colour: colourOf(names[cell[1]]),
    facts: metrics.map(({ name, unit }, of) => [name, format(valueOf(of, cell), unit)]),
  });

  /** @type {(turn: number, tilt: number, zoom: number) => Camera} */
  const limited = (turn, tilt, zoom) => ({ turn: turn % 360, tilt: clamp(tilt, 5, 90), zoom: clamp(zoom, 0.5, 3) });
  let camera = limited(state.number("turn", 52), state.number("tilt", 28), state.number("near", 1));

  const chart = new Chart("Landscape of ranks and regions", tallHeight(280), signal, (surface, cursor) => {
    const view = new Projection(camera, surface);
    drawRoom(surface, view, scene);
    const bars = drawBars(surface, view, scene, cursor);
    drawLabels(surface, view, scene);
    return {
      size: [ranks.length, names.length],
      cellAt: (x, y) => bars.findLast(({ faces }) => faces.some((face) => contains(face, x, y)))?.cell ?? null,
      centreOf: (cell) =>
        view.point((cell[0] + 0.5) / ranks.length, (cell[1] + 0.5) / names.length, scene.height(cell)),
      describe,
    };
  });
  steer(chart, (turn, tilt, zoom) => {
    camera = limited(camera.turn - turn, camera.tilt + tilt, camera.zoom * zoom);
    state.keep({ turn: camera.turn.toFixed(0), tilt: camera.tilt.toFixed(0), near: camera.zoom.toFixed(2) });
    chart.redraw();
  }, (cell) => state.set({ rank: cell ? String(ranks[cell[0]].first) : "", region: cell ? names[cell[1]] : "" }));

  const reset = () => state.set({ turn: "", tilt: "", near: "", rank: "", region: "" });
  return [card("Landscape", toolbar(control, button("Reset view", reset)),
    element("div", { className: "stage" }, chart.canvas,
      selected && element("aside", { "aria-label": "Selection" }, tipContents(describe(selected)))),
    hint("Drag to turn, and click a bar to pick out its rank and region. " +
      "Keys: arrows and Enter select, Shift and arrows turn, + and - zoom."),
    reduction(reduced))];
}
