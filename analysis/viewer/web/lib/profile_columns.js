// The columns that the summary and the call tree share. They mean what `stepprof report`'s do.

import { colourOf } from "viewer/lib/colours.js";
import { figures, withBar } from "viewer/lib/table.js";
import { format } from "viewer/lib/units.js";

/**
 * @import { Page, Row, Run } from "viewer/lib/data.js"
 * @typedef {import("viewer/lib/table.js").Column<Row>} Column
 */

/**
 * @param {Run} run
 * @param {number} metric
 * @param {"total" | "self"} kind
 * @returns {Column}
 */
export function metricColumn(run, metric, kind) {
  const { name, unit } = run.metrics[metric];
  const help = `${kind === "total" ? "With" : "Without"} the regions inside, summed over threads`;
  /** @type {Column} */
  const column = figures(`${kind} ${name}`, unit, (row) => row[kind][metric], help);
  const mark = (/** @type {Row} */ row) => (row.estimated && row[kind][metric] !== null ? "~" : "");
  return { ...column, cell: (row) => `${mark(row)}${column.cell(row)}` };
}

/**
 * @param {Page} page
 * @param {Run} run
 * @param {boolean} flat
 * @returns {Column[]} None for a run without times.
 */
export function shareColumns(page, run, flat) {
  return run.elapsed === null ? [] : [{
    title: "share",
    help: flat ? "Self time over the sum of all; a sampled function's over the sampled time"
      : "The slowest rank's total over the elapsed time",
    key: (row) => row.share ?? -1,
    cell: ({ share, region }) =>
      withBar(format(share, "fraction"), share ?? 0, colourOf(page.regions[region].name)),
  }];
}

/**
 * @param {Run} run
 * @returns {Column[]} None for a run of one rank, or without times.
 */
export function rankColumns(run) {
  const over = "total time over the ranks";
  return run.ranks < 2 || run.elapsed === null ? [] : [
    figures("min", "ns", (row) => row.ranks?.min, `The least ${over}`),
    figures("mean", "ns", (row) => row.ranks?.mean, `The mean ${over}`),
    figures("max", "ns", (row) => row.ranks?.max, `The greatest ${over}`),
    figures("slowest", "count", (row) => row.ranks?.slowest, "The rank with the maximum"),
    figures("imbalance", "fraction", (row) => row.ranks?.imbalance, "(max − mean) / mean"),
  ];
}
