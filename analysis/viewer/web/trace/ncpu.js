// Each routine's time while k ranks were busy, divided by k.

import { bandAt, bandAxis, drawAxes, linearAxis, plotBox } from "viewer/lib/axes.js";
import { Chart, drawText } from "viewer/lib/canvas.js";
import { extentOf } from "viewer/lib/data.js";
import { card, hint } from "viewer/lib/dom.js";
import { counted, format } from "viewer/lib/units.js";
import { largestOf } from "viewer/trace/routines.js";

/**
 * @param {import("viewer/views/trace.js").Scene} scene
 * @param {import("viewer/trace/routines.js").Routine[]} routines
 */
export function ncpu({ timeline, clock, signal }, routines) {
  const { grid, ncpu: table } = timeline.trace;
  const stacks = grid.rank.map(() => routines.map(() => 0));
  table.k.forEach((k, i) => (stacks[k - 1][table.routine[i]] = table.time[i]));
  const totals = stacks.map((times) => times.reduce((sum, time) => sum + time, 0));
  const spans = stacks.map((_, i) => ({ first: i + 1, last: i + 1 }));
  const busyNow = () => grid.rank.filter((rank) => timeline.barOfRank(rank, clock.at).state === "busy").length;
  let marked = busyNow();

  const chart = new Chart("NCPU", 220, signal, (surface) => {
    const { pen, theme } = surface;
    const box = plotBox(surface);
    const point = drawAxes(surface, box, bandAxis("busy ranks, k", spans, box.width / 40),
      linearAxis("time / k", "ns", [0, 1.15 * extentOf(totals)[1]], 5));
    const width = Math.max(1, Math.min((0.8 * box.width) / stacks.length, 90));
    stacks.forEach((times, column) => {
      let level = 0;
      times.forEach((time, routine) => {
        const [[x, bottom], [, top]] = [point(column, level), point(column, (level += time))];
        pen.fillStyle = routines[routine].colour;
        pen.fillRect(x - width / 2, top, width, bottom - top);
      });
    });
    if (marked > 0) {
      const [x, y] = point(marked - 1, totals[marked - 1]);
      drawText(pen, "▼", [x, y - 8], theme.ink);
    }
    return {
      size: [stacks.length, 1],
      cellAt(x) {
        const column = bandAt((x - box.left) / box.width, stacks.length);
        return column === null ? null : [column, 0];
      },
      centreOf: ([column]) => point(column, totals[column]),
      describe: ([column]) => ({
        title: `${counted(column + 1, "rank")} busy for ${format(totals[column], "ns")}`,
        facts: largestOf(routines, stacks[column], (time) => format(time, "ns")),
      }),
    };
  });
  clock.onChange(() => {
    if (marked !== (marked = busyNow())) {
      chart.redraw();
    }
  });
  return card("NCPU", chart.canvas,
    hint("Each routine’s time while k ranks were busy, divided by k, over the whole trace. " +
      "What stands at a small k is serial. ▼ is k at the cursor."));
}
