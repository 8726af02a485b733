// A view is one module in this folder, and one row here.

import { clusters } from "viewer/views/clusters.js";
import { communication } from "viewer/views/communication.js";
import { contract } from "viewer/views/contract.js";
import { difference } from "viewer/views/difference.js";
import { flame } from "viewer/views/flame.js";
import { heatMap } from "viewer/views/heat_map.js";
import { landscape } from "viewer/views/landscape.js";
import { speedup } from "viewer/views/speedup.js";
import { steps } from "viewer/views/steps.js";
import { summary } from "viewer/views/summary.js";
import { traceView } from "viewer/views/trace.js";
import { tree } from "viewer/views/tree.js";

/**
 * @import { Page, Run } from "viewer/lib/data.js"
 *
 * @typedef {object} Context
 * @property {Page} page
 * @property {Run} run The one that the user has chosen.
 * @property {import("viewer/lib/state.js").State} state
 * @property {(name: string) => boolean} matches Whether the search finds a region.
 * @property {AbortSignal} signal Fires when what the view has made is thrown away.
 *
 * @typedef {(context: Context) => import("viewer/lib/dom.js").Child[]} Render
 *
 * @typedef {object} View
 * @property {string} id For the URL.
 * @property {string} title
 * @property {(run: Run, page: Page) => boolean} offered Whether the data allows it.
 * @property {Render} render
 */

/** @type {View[]} */
export const VIEWS = [
  { id: "summary", title: "Summary", render: summary, offered: () => true },
  { id: "tree", title: "Call tree", render: tree, offered: () => true },
  { id: "flame-graph", title: "Flame graph", render: flame, offered: (run) => run.metrics.length > 0 },
  { id: "steps", title: "Over time", render: steps, offered: (run) => run.series !== null },
  { id: "heat-map", title: "Heat map", render: heatMap, offered: (run) => run.grid !== null },
  { id: "communication", title: "Communication", render: communication, offered: (run) => run.traffic !== null },
  { id: "landscape", title: "Landscape", render: landscape, offered: (run) => run.landscape.metrics.length > 0 },
  { id: "trace", title: "Trace", render: traceView, offered: (run) => run.trace !== null },
  { id: "difference", title: "Difference", render: difference, offered: (_, page) => Boolean(page.runs[1]?.diff) },
  { id: "speedup", title: "Speedup", render: speedup, offered: (_, page) => page.speedup !== null },
  { id: "clusters", title: "Clusters", render: clusters, offered: (run) => run.clusters !== null },
  { id: "contract", title: "Contract", render: contract, offered: (run) => run.contract !== null },
];
