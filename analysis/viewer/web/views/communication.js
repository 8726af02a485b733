import { linearAxis, logAxis } from "viewer/lib/axes.js";
import { tallHeight } from "viewer/lib/canvas.js";
import { cellMap } from "viewer/lib/cell_map.js";
import { choose, toolbar } from "viewer/lib/controls.js";
import { extentOf } from "viewer/lib/data.js";
import { card, element, hint, reduction } from "viewer/lib/dom.js";
import { figures, table, withBar } from "viewer/lib/table.js";
import { counted, format, formatSpan } from "viewer/lib/units.js";

/** @import { Traffic } from "viewer/lib/data.js" */

/**
 * @param {import("viewer/views/index.js").Context} context
 * @param {Traffic} traffic
 */
function matrix({ state, signal }, { ranks, cells, total, reduced }) {
  const [byMessages, shadeControl] = choose(state, "shade", "Shade by", ["bytes", "messages"]);
  const [logarithmic, scaleControl] = choose(state, "scale", "Scale", ["linear", "log"]);
  const values = new Float64Array(ranks.length ** 2).fill(NaN);
  for (const [from, to, messages, bytes] of cells) {
    // Empty messages would have no place on a log scale.
    values[to * ranks.length + from] = Math.max(byMessages ? messages : bytes, logarithmic);
  }
  const [least, greatest] = extentOf(values);
  const [name, unit] = /** @type {const} */ ([["sent", "bytes"], ["messages", "count"]])[byMessages];

  const map = cellMap({
    label: "Communication matrix",
    height: tallHeight(280),
    square: true,
    columns: { title: "receiving rank", spans: ranks },
    rows: { title: "sending rank", spans: ranks },
    values,
    scale: logarithmic && least > 0 ? logAxis(name, unit, [least / 2, greatest])
      : linearAxis(name, unit, [0, greatest]),
    describe([column, row]) {
      const [, , messages = 0, bytes = 0] = cells.find(([from, to]) => from === row && to === column) ?? [];
      return {
        title: `${formatSpan(ranks[row], "rank")} to ${formatSpan(ranks[column], "rank")}`,
        facts: [["messages", format(messages, "count")], ["bytes", format(bytes, "bytes")]],
      };
    },
  }, signal);
  return card("Who sent what to whom", toolbar(shadeControl, scaleControl), map,
    hint(`${format(total.bytes, "bytes")} in ${counted(total.messages, "point-to-point message")}. ` +
      "A grey cell has none."),
    reduction(reduced));
}

/** @param {Traffic["sizes"][number]} size */
function sizeClass({ least, greatest }) {
  return least === greatest ? `${least} B` : `${format(least, "bytes")} to ${format(greatest, "bytes")}`;
}

/** @type {import("viewer/views/index.js").Render} */
export function communication(context) {
  const traffic = /** @type {Traffic} */ (context.run.traffic);
  const [, most] = extentOf(traffic.sizes.map(({ messages }) => messages));
  const pairs = table([
    { title: "ranks", kind: "name", cell: ({ from, to }) => `${from} → ${to ?? "outside"}` },
    figures("messages", "count", ({ messages }) => messages),
    figures("bytes", "bytes", ({ bytes }) => bytes),
  ], traffic.pairs);
  const sizes = table([
    { title: "size", kind: "name", cell: sizeClass },
    { title: "messages", cell: ({ messages }) => withBar(format(messages, "count"), messages / most, "var(--muted)") },
    figures("bytes", "bytes", ({ bytes }) => bytes),
  ], traffic.sizes);
  return [element("div", { className: "columns" }, matrix(context, traffic),
    element("div", {}, card("Heaviest pairs", pairs), card("Message sizes", sizes)))];
}
