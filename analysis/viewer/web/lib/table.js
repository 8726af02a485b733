import { element } from "viewer/lib/dom.js";
import { format } from "viewer/lib/units.js";

/** @import { Child } from "viewer/lib/dom.js" */

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: Item) => Child | Child[]} cell
 * @property {(item: Item) => number | string} [key] What it sorts by.
 * @property {string} [help]
 * @property {"name" | "tick"} [kind] Otherwise it holds figures.
 */

/**
 * A column of numbers.
 * @template Item
 * @param {string} title
 * @param {import("viewer/lib/data.js").Unit} unit
 * @param {(item: Item) => number | null | undefined} value
 * @param {string} [help]
 * @returns {Column<Item>}
 */
export function figures(title, unit, value, help) {
  return { title, help, cell: (item) => format(value(item), unit), key: (item) => value(item) ?? -1 };
}

/**
 * A text with a bar beside it.
 * @param {string} text
 * @param {number} part From 0 to 1.
 * @param {string} colour
 */
export function withBar(text, part, colour) {
  const style = { width: `${100 * Math.min(part, 1)}%`, background: colour };
  return [text, element("span", { className: "bar" }, element("span", { style }))];
}

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {(column: Column<Item>) => HTMLTableCellElement} [heading]
 */
export function table(columns, items, heading = (column) => element("th", {}, column.title)) {
  const head = columns.map((column) =>
    Object.assign(heading(column), { className: column.kind ?? "", title: column.help ?? "" }));
  const rows = items.map((item) => element("tr", {},
    columns.map((column) => element("td", { className: column.kind ?? "" }, column.cell(item)))));
  return element("div", { className: "table" },
    element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, rows)));
}

/**
 * The order that the user has chosen, and headings that change it. Figures start with the largest.
 * @template Item
 * @param {import("viewer/lib/state.js").State} state
 * @param {Column<Item>[]} columns
 */
export function sorting(state, columns) {
  const chosen = columns.find(({ title, key }) => key && title === state.text("sort"));
  const reversed = state.text("reverse") !== "";
  const ascending = (chosen?.kind === "name") !== reversed;
  return {
    /** @type {(left: Item, right: Item) => number} */
    compare(left, right) {
      const [a, b] = [chosen?.key?.(left) ?? 0, chosen?.key?.(right) ?? 0];
      const order = typeof a === "string" ? a.localeCompare(String(b), "en") : a - Number(b);
      return ascending ? order : -order;
    },
    /** @param {Column<Item>} column */
    heading(column) {
      const order = column !== chosen ? "none" : ascending ? "ascending" : "descending";
      const reverse = column === chosen && !reversed ? "1" : "";
      return element("th", { "aria-sort": order }, !column.key ? column.title : element("button", {
        "data-key": `sort ${column.title}`,
        onclick: () => state.set({ sort: column.title, reverse }),
      }, column.title));
    },
  };
}
