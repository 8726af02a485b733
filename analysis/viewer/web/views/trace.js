// The views of a trace, side by side under one clock. Each is a module in trace/.

import { ARROWS } from "viewer/lib/canvas.js";
import { button, toolbar } from "viewer/lib/controls.js";
import { card, element, hint, reduction, warnings } from "viewer/lib/dom.js";
import { counted, format, multipleFor } from "viewer/lib/units.js";
import { Clock } from "viewer/trace/clock.js";
import { Timeline } from "viewer/trace/data.js";
import { mesh } from "viewer/trace/mesh.js";
import { ncpu } from "viewer/trace/ncpu.js";
import { overview } from "viewer/trace/overview.js";
import { pickFromText, pickToText } from "viewer/trace/picks.js";
import { legendOf, routinesOf } from "viewer/trace/routines.js";
import { sourcePanel } from "viewer/trace/source.js";
import { utilisation } from "viewer/trace/utilisation.js";

/**
 * @import { Pick } from "viewer/trace/picks.js"
 *
 * @typedef {import("viewer/views/index.js").Context
 *   & {timeline: Timeline, clock: Clock, picked: () => Pick | null, pick: (pick: Pick) => void}} Scene
 */

/** @param {Scene} scene */
function transport({ timeline, clock }) {
  const play = button("Play", () => clock.togglePlay());
  const whole = button("Show all", () => clock.showAll());
  const readout = element("output", { "aria-live": "off" });
  const update = () => {
    const [unit, size] = multipleFor(clock.to, "ns");
    const decimals = Math.max(0, Math.ceil(Math.log10((1000 * size) / clock.length)));
    play.textContent = clock.playing ? "Pause" : "Play";
    readout.textContent = [`${(clock.at / size).toFixed(decimals)} ${unit}`, timeline.stepAt(clock.at)]
      .filter(Boolean).join(", ");
  };
  clock.onChange(update);
  update();
  return element("span", { className: "control transport" },
    play, button("Zoom in", () => clock.zoom(2)), button("Zoom out", () => clock.zoom(0.5)), whole, readout);
}

/**
 * @param {Clock} clock
 * @param {KeyboardEvent} event
 */
function onKey(clock, event) {
  const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  const across = event.shiftKey ? ARROWS[event.key]?.[0] : 0;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    "p": () => clock.togglePlay(), "0": () => clock.showAll(),
    "+": () => clock.zoom(2), "=": () => clock.zoom(2), "-": () => clock.zoom(0.5),
  };
  const action = across ? () => clock.pan((across * clock.length) / 4) : actions[event.key];
  if (action && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

/** @type {import("viewer/views/index.js").Render} */
export function traceView(context) {
  const { page, run, state, signal } = context;
  const trace = /** @type {import("viewer/trace/data.js").Trace} */ (run.trace);
  const clock = new Clock(trace, state, signal);
  /** @type {Scene} */
  const scene = {
    ...context, clock, timeline: new Timeline(trace, page.regions),
    picked: () => pickFromText(state.text("pick"), trace),
    pick(pick) {
      state.keep({ pick: pickToText(pick) });
      showPicked();
      clock.seek(clock.at);
    },
  };
  const [source, showPicked] = sourcePanel(scene);
  const [bars, messageControl] = overview(scene);
  const routines = routinesOf(scene);
  addEventListener("keydown", (event) => onKey(clock, event), { signal });

  const size = `${counted(trace.summary.events, "event")} in ${format(trace.end - trace.begin, "ns")}` +
    (trace.compensated ? ", with the cost of recording taken out" : "");
  return [
    ...warnings(trace.warnings),
    element("div", { className: "columns" },
      element("div", {},
        card("Overview and utilisation", toolbar(transport(scene), messageControl), bars,
          utilisation(scene, routines), legendOf(routines),
          hint(`${size}. A bar is blank while its thread waits, and hatched where not traced. ` +
            "A message’s line ends in a dot where it is received. " +
            `Utilisation is known to ${format(trace.utilisation.width, "ns")}. Scroll to zoom, and drag to pan.`),
          reduction(trace.reduced)),
        ncpu(scene, routines)),
      element("div", {}, mesh(scene), source)),
  ];
}
