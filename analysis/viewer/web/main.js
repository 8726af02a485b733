// The frame round the views: tabs, search, theme and keys. Any change draws the whole view again
// from the data and the state, so the two are all there is to keep.

import { assignColours } from "viewer/lib/colours.js";
import { choose } from "viewer/lib/controls.js";
import { element, fixture, hint } from "viewer/lib/dom.js";
import { follow } from "viewer/lib/live.js";
import { State } from "viewer/lib/state.js";
import { hideTooltip } from "viewer/lib/tooltip.js";
import { VIEWS } from "viewer/views/index.js";

/** @type {import("viewer/lib/data.js").Page | null} */
let page = JSON.parse(fixture("data").textContent ?? "null");
let shown = new AbortController();
const state = new State(render);
const search = /** @type {HTMLInputElement} */ (fixture("search"));
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function otherTheme() {
  return document.documentElement.dataset.theme === "dark" ? "light" : "dark";
}

function renderTheme() {
  const themes = darkSystem.matches ? ["dark", "light"] : ["light", "dark"];
  document.documentElement.dataset.theme = themes[state.choice("theme", themes)];
  fixture("theme").textContent = otherTheme() === "dark" ? "Dark theme" : "Light theme";
}

/** @param {import("viewer/lib/data.js").Page} data */
function renderView(data) {
  assignColours(data.regions);
  const [position, runMenu] = choose(state, "run", "Run", data.runs.map(({ label }) => label));
  const run = data.runs[position];
  fixture("runs").replaceChildren(runMenu ?? run.label, element("code", {}, data.selection));

  const offered = VIEWS.filter((view) => view.offered(run, data));
  const view = offered[state.choice("view", offered.map(({ id }) => id))];
  fixture("views").replaceChildren(...offered.map(({ id, title }, i) => element("button", {
    "aria-current": String(id === view.id), "data-key": `view ${id}`, title: i < 9 ? `Key: ${i + 1}` : "",
    onclick: () => state.go({ view: id }),
  }, title)));
  document.title = `${run.label}: ${view.title} – stepprof`;

  const wanted = state.text("search").toLowerCase();
  const matches = (/** @type {string} */ name) => name.toLowerCase().includes(wanted);
  const contents = view.render({ page: data, run, state, matches, signal: shown.signal });
  fixture("view").replaceChildren(element("div", { className: view.id }, contents));
}

function render() {
  const focused = document.activeElement?.getAttribute("data-key");
  hideTooltip();
  shown.abort();
  shown = new AbortController();
  renderTheme();
  search.value = state.text("search");
  if (page) {
    renderView(page);
  } else {
    fixture("view").replaceChildren(hint("Waiting for the run’s first figures."));
  }
  const again = focused && document.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) {
    again.focus({ preventScroll: true });
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key === "Escape") {
    search.blur();
    state.set({ search: "" });
  }
  const typing = event.target === search || event.target instanceof HTMLSelectElement;
  if (typing || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  if (event.key === "/") {
    event.preventDefault();
    search.select();
  } else if (event.key === "t") {
    fixture("theme").click();
  } else if (/^[1-9]$/.test(event.key)) {
    fixture("views").querySelectorAll("button")[Number(event.key) - 1]?.click();
  }
}

/** @param {import("viewer/lib/live.js").Update} update */
function onUpdate({ running, problem, page: newer }) {
  fixture("status").textContent = problem ?? (running ? "live" : "ended");
  fixture("status").className = problem ? "problem" : running ? "live" : "";
  if (newer) {
    page = newer;
    render();
  }
}

/** Drawing again would end a drag, or close a menu. */
function isBusy() {
  const inMenu = CSS.supports("selector(:open)") ? "select:open" : "select:focus";
  return document.querySelector(`:active, ${inMenu}`) !== null;
}

search.oninput = () => state.set({ search: search.value });
fixture("theme").onclick = () => state.set({ theme: otherTheme() });
darkSystem.onchange = render;
addEventListener("keydown", onKey);
render();
if (!page) {
  follow(onUpdate, isBusy);
}
