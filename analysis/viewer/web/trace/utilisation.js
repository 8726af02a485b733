// How many ranks are busy over time, stacked by routine.

import { drawSideAxis, linearAxis } from "viewer/lib/axes.js";
import { trace } from "viewer/lib/pen.js";
import { format } from "viewer/lib/units.js";
import { largestOf } from "viewer/trace/routines.js";
import { meanOver } from "viewer/trace/slots.js";
import { timeChart } from "viewer/trace/time_chart.js";

const COLUMN_PX = 2;

/**
 * @param {import("viewer/views/trace.js").Scene} scene
 * @param {import("viewer/trace/routines.js").Routine[]} routines
 */
export function utilisation({ timeline, clock, signal }, routines) {
  const { begin, grid, utilisation: { width, busy } } = timeline.trace;
  const axis = linearAxis("busy ranks", "count", [0, grid.rank.length], 4);
  /** @type {(x: number, frame: import("viewer/trace/time_chart.js").Frame) => number[]} */
  const columnAt = (x, { timeAt }) =>
    busy.map((series) => meanOver(series, (timeAt(x) - begin) / width, (timeAt(x + COLUMN_PX) - begin) / width));

  return timeChart(clock, {
    label: "Utilisation",
    height: 170,
    draw(surface, frame) {
      const [{ pen }, { box }] = [surface, frame];
      const [right, bottom] = [box.left + box.width, box.top + box.height];
      drawSideAxis(surface, box, axis, { rules: true });
      const outlines = routines.map(() => [[right, bottom], [box.left, bottom]]);
      for (let x = box.left; x < right; x += COLUMN_PX) {
        let y = bottom;
        columnAt(x, frame).forEach((ranks, routine) => {
          y -= box.height * axis.place(ranks);
          outlines[routine].push([x, y], [Math.min(x + COLUMN_PX, right), y]);
        });
      }
      for (let routine = routines.length - 1; routine >= 0; --routine) {
        trace(pen, outlines[routine]);
        pen.fillStyle = routines[routine].colour;
        pen.fill();
      }
    },
    describe(x, _, frame) {
      const column = columnAt(x, frame);
      const all = column.reduce((sum, ranks) => sum + ranks, 0);
      return {
        title: `${all.toFixed(2)} of ${format(grid.rank.length, "count")} busy`,
        facts: largestOf(routines, column, (ranks) => ranks.toFixed(2)),
      };
    },
  }, signal).canvas;
}
