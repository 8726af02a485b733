// Each routine's time while k ranks were busy, divided by k.

import { linearAxis } from "viewer/lib/axes.js";
import { clamp, extentOf } from "viewer/lib/data.js";
import { card, hint } from "viewer/lib/dom.js";
import { rowChart } from "viewer/lib/marks.js";
import { drawText } from "viewer/lib/pen.js";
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

  const chart = rowChart({
    label: "NCPU", noun: "busy ranks, k", spans, height: 220,
    up: linearAxis("time / k", "ns", [0, 1.15 * extentOf(totals)[1]], 5),
    draw({ pen, theme }, place) {
      const width = clamp(place(0.8, 0)[0] - place(0, 0)[0], 1, 90);
      stacks.forEach((times, column) => {
        let level = 0;
        times.forEach((time, routine) => {
          const [[x, bottom], [, top]] = [place(column, level), place(column, (level += time))];
          pen.fillStyle = routines[routine].colour;
          pen.fillRect(x - width / 2, top, width, bottom - top);
        });
      });
      if (marked > 0) {
        const [x, y] = place(marked - 1, totals[marked - 1]);
        drawText(pen, "▼", [x, y - 8], theme.ink);
      }
    },
    describe: (column) => ({
      title: `${counted(column + 1, "rank")} busy for ${format(totals[column], "ns")}`,
      facts: largestOf(routines, stacks[column], (time) => format(time, "ns")),
    }),
  }, signal);
  clock.onChange(() => {
    if (marked !== (marked = busyNow())) {
      chart.redraw();
    }
  });
  return card("NCPU", chart.canvas,
    hint("Each routine’s time while k ranks were busy, divided by k, over the whole trace. " +
      "What stands at a small k is serial. ▼ is k at the cursor."));
}
