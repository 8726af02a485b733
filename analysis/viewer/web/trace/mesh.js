// The grid: what each rank is doing at the cursor, on a mesh that the user chooses.

import { bandAt } from "viewer/lib/axes.js";
import { Chart } from "viewer/lib/canvas.js";
import { colourOf, inkOn } from "viewer/lib/colours.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { clamp } from "viewer/lib/data.js";
import { card, hint } from "viewer/lib/dom.js";
import { drawText, shortened } from "viewer/lib/pen.js";
import { format } from "viewer/lib/units.js";
import { STATES } from "viewer/trace/picks.js";
import { meanOver } from "viewer/trace/slots.js";

/**
 * @import { Scene } from "viewer/views/trace.js"
 * @typedef {{rank: number, state: string, routine: string, pending: number | null, busy: number | null}} Status
 */

/**
 * The meshes that hold the ranks exactly, and a square one that may have gaps. The squarest is first.
 * @param {number} ranks
 * @returns {[columns: number, rows: number][]}
 */
function meshesFor(ranks) {
  const side = Math.ceil(Math.sqrt(ranks));
  const exact = Array.from({ length: ranks }, (_, i) => i + 1).filter((columns) => ranks % columns === 0);
  const best = exact.find((columns) => side <= columns && columns <= 2 * side) ?? side;
  return [...new Set([best, ...exact])].map((columns) => [columns, Math.ceil(ranks / columns)]);
}

/**
 * @param {Scene} scene
 * @param {number} rank
 * @param {number | undefined} row Its position in the trace's grid.
 * @returns {Status}
 */
function statusOf({ timeline, clock }, rank, row) {
  if (row === undefined) {
    return { rank, state: "untraced", routine: "", pending: null, busy: null };
  }
  const { begin, grid } = timeline.trace;
  const [from, at, to] = [clock.from, clock.at, clock.to].map((time) => (time - begin) / grid.width);
  const { state, path } = timeline.barOfRank(rank, clock.at);
  return {
    rank, state, routine: state === "untraced" ? "" : timeline.nameOf(path),
    pending: meanOver(grid.pending[row], at, at), busy: meanOver(grid.utilisation[row], from, to),
  };
}

/**
 * @param {Scene} scene
 * @param {import("viewer/lib/canvas.js").Surface} surface
 * @param {import("viewer/lib/axes.js").Box} box
 * @param {Status} status
 */
function drawCell({ matches }, { pen, theme }, box, { rank, state, routine, pending, busy }) {
  const { left, top, width, height } = box;
  const coloured = state === "busy" && matches(routine);
  const fill = coloured ? colourOf(routine) : state === "untraced" ? theme.line : theme.surface;
  const ink = coloured ? inkOn(fill) : theme.ink;
  Object.assign(pen, { fillStyle: fill, strokeStyle: theme.neutral, lineWidth: 1 });
  pen.fillRect(left, top, width, height);
  pen.strokeRect(left + 0.5, top + 0.5, width - 1, height - 1);
  pen.fillStyle = ink;
  pen.fillRect(left, top + height, width * (busy ?? 0), -clamp(height / 10, 1, 4));
  if (width >= 110 && height >= 56) {
    const figures = busy === null ? "" : `${pending} pending, ${format(busy, "fraction")} busy`;
    [`${rank}: ${STATES[state]}`, routine, figures].forEach((text, line) =>
      drawText(pen, shortened(pen, text, width - 10), [left + 6, top + 11 + 16 * line], ink, "left"));
    return;
  }
  if (width >= 28 && height >= 20) {
    drawText(pen, String(rank), [left + width / 2, top + height / 2], ink);
  }
  if (pending) {
    const side = clamp(Math.min(width, height) / 4, 2, 7);
    pen.fillStyle = ink;
    pen.fillRect(left + width - side - 1, top + 1, side, side);
  }
}

/** @param {Scene} scene */
export function mesh(scene) {
  const { timeline, clock, state, signal } = scene;
  const { grid } = timeline.trace;
  const ranks = Math.max(timeline.trace.ranks, 1);
  const meshes = meshesFor(ranks);
  const [chosen, meshControl] = choose(state, "mesh", "Mesh", meshes.map((sides) => sides.join(" × ")));
  const [downward, orderControl] = choose(state, "order", "Ranks go", ranks > 2 ? ["across", "down"] : ["across"]);
  const [columns, rows] = meshes[chosen];
  const positions = new Map(grid.rank.map((rank, position) => [rank, position]));
  /** @param {import("viewer/lib/canvas.js").Cell} cell */
  const statusAt = ([column, row]) => {
    const rank = downward ? column * rows + row : row * columns + column;
    return rank < ranks ? statusOf(scene, rank, positions.get(rank)) : null;
  };

  const chart = new Chart("Grid", clamp(66 * rows, 66, 264), signal, (surface, cursor) => {
    const [width, height] = [surface.width / columns, surface.height / rows];
    const gap = Math.min(width, height) > 12 ? 3 : 0;
    for (let i = 0; i < columns * rows; ++i) {
      const [column, row] = [i % columns, Math.floor(i / columns)];
      const status = statusAt([column, row]);
      if (status) {
        const box = { left: column * width, top: row * height, width: width - gap, height: height - gap };
        drawCell(scene, surface, box, status);
      }
    }
    if (cursor) {
      Object.assign(surface.pen, { strokeStyle: surface.theme.ink, lineWidth: 2 });
      surface.pen.strokeRect(cursor[0] * width + 1, cursor[1] * height + 1, width - gap - 2, height - gap - 2);
    }
    return {
      size: [columns, rows],
      cellAt(x, y) {
        const [column, row] = [bandAt(x / surface.width, columns), bandAt(y / surface.height, rows)];
        return column === null || row === null ? null : [column, row];
      },
      centreOf: ([column, row]) => [(column + 0.5) * width, (row + 0.5) * height],
      describe(cell) {
        const status = statusAt(cell);
        return !status ? { title: "No rank", facts: [] } : {
          title: `rank ${status.rank}`,
          facts: [["state", STATES[status.state]], ["routine", status.routine],
            ["pending messages", format(status.pending, "count")], ["busy in view", format(status.busy, "fraction")]],
        };
      },
    };
  });
  clock.onChange(() => chart.redraw());
  return card("Grid", toolbar(meshControl, orderControl), chart.canvas,
    hint("Each rank at the cursor. Its lower edge shows how much of the time in view it is busy. " +
      `Pending: the most messages on their way to it, within ${format(grid.width, "ns")}.`));
}
