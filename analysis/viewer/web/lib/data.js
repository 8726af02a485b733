// The page's data, as page_data.cpp writes it. Times are nanoseconds, null is "not measured", and a
// `region` is a position in `Page.regions`. `reduced` has a sentence for each loss of detail.

/**
 * @typedef {object} Page
 * @property {string} selection The flags that chose a part of the runs.
 * @property {Region[]} regions The costliest first.
 * @property {Run[]} runs
 * @property {Speedup | null} speedup
 *
 * @typedef {object} Region
 * @property {string} name
 * @property {string} category
 * @property {string} [pattern] For a selection file, where the name itself would not do.
 * @property {string} [source]
 *
 * @typedef {object} Run
 * @property {string} label
 * @property {number} repeats
 * @property {Info} info
 * @property {string[]} warnings
 * @property {number | null} elapsed Like the next three, of what is selected.
 * @property {number} ranks
 * @property {number} threads
 * @property {number} steps
 * @property {Record<"parallel" | "load_balance" | "communication", number | null> | null} efficiency
 * @property {import("viewer/lib/findings.js").Diagnosis | null} diagnosis
 * @property {Metric[]} metrics The time if there is one, then the counters.
 * @property {{name: string, time: number, share: number}[]} categories
 * @property {boolean} has_callers
 * @property {Profile} flat
 * @property {Profile} tree Depth first.
 * @property {Series | null} series
 * @property {Grid | null} grid
 * @property {Traffic | null} traffic
 * @property {Landscape} landscape
 * @property {import("viewer/views/clusters.js").Clusters | null} clusters
 * @property {import("viewer/views/contract.js").Check | null} contract
 * @property {import("viewer/trace/data.js").Trace | null} trace
 * @property {Diff | null} diff Against the first run.
 *
 * @typedef {object} Info Some of what `stepprof info` gives.
 * @property {string} state
 * @property {number} ticks
 * @property {string | null} command
 * @property {string | null} cpu
 * @property {number | null} started_unix_ns
 * @property {string[]} hosts
 * @property {string[]} counters
 * @property {{name: string, intervals: number}[]} phases
 * @property {Record<string, string>} params
 * @property {Record<string, string>} metadata
 *
 * @typedef {"ns" | "count" | "bytes" | "fraction" | "factor"} Unit
 * @typedef {{name: string, unit: Unit}} Metric
 * @typedef {{first: number, last: number, phase?: string}} Span Of ranks or of steps.
 * @typedef {{rows: Row[], reduced: string[]}} Profile
 *
 * @typedef {object} Row
 * @property {number} region
 * @property {number} parent The position of its row, or -1.
 * @property {number | null} calls
 * @property {(number | null)[]} total For each of the run's metrics, summed over threads.
 * @property {(number | null)[]} self
 * @property {number} [share] As in `stepprof report`.
 * @property {Record<"min" | "mean" | "max" | "slowest" | "imbalance", number>} [ranks]
 * @property {boolean} [estimated]
 * @property {boolean} [idle]
 *
 * @typedef {object} Series Exclusive times, as means over the ranks.
 * @property {"step" | "tick"} noun
 * @property {Span[]} steps
 * @property {number[]} elapsed Of the slowest rank.
 * @property {number[]} all Of all regions, those that `rows` leaves out too.
 * @property {{region: number, times: number[]}[]} rows
 * @property {string[]} reduced
 *
 * @typedef {object} Grid
 * @property {"step" | "tick"} noun
 * @property {Span[]} ranks
 * @property {Span[]} steps
 * @property {{name?: string, region?: number, cells: string}[]} layers Cells go step by step.
 * @property {string[]} reduced
 *
 * @typedef {{messages: number, bytes: number}} Volume
 *
 * @typedef {object} Traffic
 * @property {Span[]} ranks
 * @property {[from: number, to: number, messages: number, bytes: number][]} cells
 * @property {(Volume & {from: number, to: number | null})[]} pairs
 * @property {(Volume & {least: number, greatest: number})[]} sizes
 * @property {Volume} total
 * @property {string[]} reduced
 *
 * @typedef {object} Landscape
 * @property {number[]} regions
 * @property {Span[]} ranks
 * @property {(Metric & {values: (number | null)[]})[]} metrics Values go region by region.
 * @property {string[]} reduced
 *
 * @typedef {object} Change
 * @property {number | null} before
 * @property {number | null} after
 * @property {number} change
 * @property {number | null} effect
 * @property {string} verdict
 *
 * @typedef {{region: number, parent: number, before: number, after: number, self: Change}} DiffRow
 * @typedef {{baseline: string, elapsed: Change, rows: DiffRow[], reduced: string[]}} Diff
 *
 * @typedef {{workers: number, repeats: number}
 *   & Record<"elapsed" | "speedup" | "efficiency" | "loss", number | null>} Scaling
 *
 * @typedef {object} Speedup
 * @property {string} over
 * @property {boolean} weak
 * @property {Scaling[]} whole
 * @property {{path: number[], points: Scaling[]}[]} rows
 * @property {string[]} warnings
 * @property {string[]} reduced
 */

/**
 * What base64_floats() has written.
 * @param {string} text
 */
export function decodeFloats(text) {
  const letters = atob(text);
  const bytes = new DataView(new ArrayBuffer(letters.length));
  for (let i = 0; i < letters.length; ++i) {
    bytes.setUint8(i, letters.charCodeAt(i));
  }
  return new Float32Array(letters.length / 4).map((_, i) => bytes.getFloat32(4 * i, true));
}

/**
 * The names along a row's path, outermost first.
 * @param {Page} page
 * @param {{region: number, parent: number}[]} rows
 * @param {number} position
 */
export function pathOf(page, rows, position) {
  const names = [];
  for (let at = position; at >= 0; at = rows[at].parent) {
    names.unshift(page.regions[rows[at].region].name);
  }
  return names;
}

/**
 * The positions of each row's children, by its own position. The outermost are under -1.
 * @param {{parent: number}[]} rows
 */
export function childrenOf(rows) {
  /** @type {Map<number, number[]>} */
  const children = new Map();
  rows.forEach(({ parent }, position) => {
    const siblings = children.get(parent) ?? [];
    siblings.push(position);
    children.set(parent, siblings);
  });
  return children;
}

/**
 * The least and the greatest of the values that are known, or zeros if none is.
 * @param {Iterable<number | null>} values
 * @returns {[number, number]}
 */
export function extentOf(values) {
  let [least, greatest] = [Infinity, -Infinity];
  for (const value of values) {
    if (value !== null && !Number.isNaN(value)) {
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
  }
  return least <= greatest ? [least, greatest] : [0, 0];
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} greatest
 */
export function clamp(value, least, greatest) {
  return Math.min(Math.max(value, least), greatest);
}
