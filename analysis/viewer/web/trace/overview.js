// A bar for each thread, coloured by routine and blank while it waits, with a line for each message.

import { bandAt, drawSideAxis } from "viewer/lib/axes.js";
import { ARROWS } from "viewer/lib/canvas.js";
import { choose } from "viewer/lib/controls.js";
import { clamp } from "viewer/lib/data.js";
import { element } from "viewer/lib/dom.js";
import { drawLine } from "viewer/lib/pen.js";
import { counted } from "viewer/lib/units.js";
import { drawBars } from "viewer/trace/bars.js";
import { storyOf } from "viewer/trace/picks.js";
import { clipped, timeChart } from "viewer/trace/time_chart.js";

/**
 * @import { Surface } from "viewer/lib/canvas.js"
 * @import { Scene } from "viewer/views/trace.js"
 * @import { Pick } from "viewer/trace/picks.js"
 * @import { Frame } from "viewer/trace/time_chart.js"
 */

/** More lines than this would hide the bars. */
const CLEAR_LINES = 400;
const REACH_PX = 3;

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {number} i
 */
function lineOf({ timeline }, { box, xOf }, i) {
  const { messages, threads } = timeline.trace;
  const yOf = (/** @type {number} */ thread) => box.top + (box.height * (thread + 0.5)) / threads.length;
  return [[xOf(messages.send_time[i]), yOf(messages.from[i])], [xOf(messages.receive_time[i]), yOf(messages.to[i])]];
}

/**
 * @param {number[]} point
 * @param {number[][]} line
 */
function distance([x, y], [[x0, y0], [x1, y1]]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

/**
 * @param {Scene} scene
 * @param {Surface} surface
 * @param {Frame} frame
 */
function drawGuides({ timeline, clock }, surface, { box, xOf }) {
  const { threads, intervals } = timeline.trace;
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2((18 * threads.length) / box.height)));
  const ticks = threads.map((_, value) => ({ value, text: timeline.labelOf(value) }))
    .filter(({ value }) => value % stride === 0);
  const place = (/** @type {number} */ thread) => (thread + 0.5) / threads.length;
  drawSideAxis(surface, box, { title: timeline.labelTitle, ticks, place }, { downward: true });
  const steps = intervals.begin.filter((time) => clock.from < time && time < clock.to);
  for (const x of steps.length < box.width / 12 ? steps.map(xOf) : []) {
    drawLine(surface.pen, [[x, box.top], [x, box.top + box.height]], surface.theme.muted, { dash: [2, 4] });
  }
}

/**
 * @param {Scene} scene
 * @param {Surface} surface
 * @param {Frame} frame
 * @param {number[]} messages
 */
function drawMessages(scene, { pen, theme }, frame, messages) {
  const sparse = messages.length <= CLEAR_LINES;
  Object.assign(pen, { fillStyle: theme.ink, globalAlpha: sparse ? 0.7 : 0.15 });
  for (const i of messages) {
    const line = lineOf(scene, frame, i);
    drawLine(pen, line, theme.ink);
    if (sparse) {
      pen.fillRect(line[1][0] - 2, line[1][1] - 2, 4, 4);
    }
  }
}

/**
 * @param {Scene} scene
 * @param {Surface} surface
 * @param {Frame} frame
 * @param {Pick} pick
 */
function drawPick(scene, { pen, theme }, frame, pick) {
  if ("message" in pick) {
    drawLine(pen, lineOf(scene, frame, pick.message), theme.surface, { width: 6 });
    drawLine(pen, lineOf(scene, frame, pick.message), theme.ink, { width: 3 });
    return;
  }
  const { box, xOf } = frame;
  const { begin, end } = scene.timeline.barAt(pick.thread, pick.time);
  const [left, right] = [begin, end].map((time) => clamp(xOf(time), 0, 2 * box.left + box.width));
  const pitch = box.height / scene.timeline.trace.threads.length;
  const height = Math.min(pitch, 32);
  Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 2 });
  pen.strokeRect(left, box.top + (pick.thread + 0.5) * pitch - height / 2, right - left, height);
}

/**
 * The arrows move from bar to bar, and "m" to the next message of the thread.
 * @param {Scene} scene
 * @param {KeyboardEvent} event
 * @returns {Pick | null}
 */
function pickByKey({ timeline, clock, picked }, { key }) {
  const { messages, threads } = timeline.trace;
  const last = picked();
  const thread = !last ? 0 : "message" in last ? messages.from[last.message] : last.thread;
  if (key === "m") {
    const after = last && "message" in last ? last.message : -1;
    const message = messages.send_time
      .findIndex((time, i) => i > after && time >= clock.at && messages.from[i] === thread);
    return message < 0 ? null : { message };
  }
  const move = ARROWS[key];
  if (!move) {
    return null;
  }
  const bar = timeline.barAt(thread, clock.at);
  const times = [timeline.barAt(thread, bar.begin - 1).begin, clock.at, bar.end];
  return !last ? { thread, time: clock.at }
    : { thread: clamp(thread + move[1], 0, threads.length - 1), time: times[1 + move[0]] };
}

/**
 * @param {Scene} scene
 * @returns {[canvas: HTMLElement, control: HTMLElement | false]}
 */
export function overview(scene) {
  const { timeline, clock, state, signal } = scene;
  const { messages, threads } = timeline.trace;
  const [mode, control] = choose(state, "messages", "Messages", ["when few", "all", "none"]);
  const tally = element("span", { className: "tally" });
  /** @type {number[]} */
  let drawn = [];

  /** @type {(x: number, y: number, frame: Frame) => Pick} */
  const pickAt = (x, y, frame) => {
    /** @type {Pick} */
    let pick = { thread: bandAt((y - frame.box.top) / frame.box.height, threads.length) ?? 0, time: frame.timeAt(x) };
    let nearest = REACH_PX;
    for (const message of drawn) {
      const apart = distance([x, y], lineOf(scene, frame, message));
      [pick, nearest] = apart < nearest ? [{ message }, apart] : [pick, nearest];
    }
    return pick;
  };
  const chart = timeChart(clock, {
    label: "Overview",
    height: 56 + Math.max(threads.length, clamp(44 * threads.length, 88, 420)),
    draw(surface, frame) {
      const inView = [...messages.from.keys()]
        .filter((i) => messages.send_time[i] <= clock.to && messages.receive_time[i] >= clock.from);
      drawn = inView.length <= [CLEAR_LINES, Infinity, 0][mode] ? inView : [];
      tally.textContent = `${counted(inView.length, "message")} in view` +
        (mode === 0 && drawn.length < inView.length ? "; zoom in to see them" : "");
      drawBars(scene, surface, frame);
      drawGuides(scene, surface, frame);
      clipped(surface.pen, frame.box, () => drawMessages(scene, surface, frame, drawn));
    },
    overlay(surface, frame) {
      const pick = scene.picked();
      if (pick) {
        clipped(surface.pen, frame.box, () => drawPick(scene, surface, frame, pick));
      }
    },
    describe: (x, y, frame) => storyOf(timeline, pickAt(x, y, frame)),
    click: (x, y, frame) => scene.pick(pickAt(x, y, frame)),
  }, signal);
  chart.canvas.addEventListener("keydown", (event) => {
    const pick = event.shiftKey || event.altKey ? null : pickByKey(scene, event);
    if (pick) {
      event.preventDefault();
      clock.seek("message" in pick ? messages.send_time[pick.message] : pick.time);
      scene.pick(pick);
    }
  });
  return [chart.canvas, messages.from.length > 0 && element("span", { className: "control" }, control, tally)];
}
