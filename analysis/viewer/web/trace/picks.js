// What can be picked in the overview: a message, or a thread's bar at some time.

import { colourOf } from "viewer/lib/colours.js";
import { format } from "viewer/lib/units.js";

/**
 * @import { Timeline } from "viewer/trace/data.js"
 *
 * @typedef {{message: number} | {thread: number, time: number}} Pick
 *
 * @typedef {object} Place In the program.
 * @property {string} role
 * @property {string} file Empty if it is not known.
 * @property {number} line
 * @property {string} name The best that is known of it otherwise.
 *
 * @typedef {import("viewer/lib/tooltip.js").Tip & {places: Place[], span: [number, number]}} Story
 */

/** @type {Record<string, string | undefined>} */
export const STATES = {
  "busy": "busy", "mpi": "in MPI", "lock": "waits for a lock", "omp-wait": "waits in OpenMP",
  "idle": "idle", "stalled": "waits for the profiler", "untraced": "not traced",
};

/** @param {Pick} pick */
export function pickToText(pick) {
  return "message" in pick ? `m${pick.message}` : `${pick.thread}t${Math.floor(pick.time)}`;
}

/**
 * @param {string} text
 * @param {import("viewer/trace/data.js").Trace} trace
 * @returns {Pick | null}
 */
export function pickFromText(text, trace) {
  const [, message, thread, time] = (/^(?:m(\d+)|(\d+)t(-?\d+))$/.exec(text) ?? []).map(Number);
  if (message < trace.messages.from.length) {
    return { message };
  }
  return thread < trace.threads.length ? { thread, time } : null;
}

/**
 * The call's own line if there is one, or else the start of the nearest region round it that has.
 * @param {Timeline} timeline
 * @param {string} role
 * @param {number} path
 * @param {number} site
 * @returns {Place[]}
 */
function placesOf(timeline, role, path, site) {
  const { paths, sites } = timeline.trace;
  if (site >= 0 && sites.file[site]) {
    return [{ role, file: sites.file[site], line: sites.line[site], name: sites.function[site] }];
  }
  if (paths.file[path]) {
    return [{ role, file: paths.file[path], line: paths.line[path], name: timeline.nameOf(path) }];
  }
  const name = site < 0 ? timeline.nameOf(path)
    : `${sites.function[site] || "a function"} in ${sites.module[site]} at 0x${sites.offset[site].toString(16)}`;
  let outer = paths.parent[path];
  while (outer > 0 && !paths.file[outer]) {
    outer = paths.parent[outer];
  }
  return outer > 0 ? placesOf(timeline, `region of the ${role}`, outer, -1) : [{ role, file: "", line: 0, name }];
}

/**
 * @param {Timeline} timeline
 * @param {number} i
 * @returns {Story}
 */
function messageStory(timeline, i) {
  const { from, to, bytes, tag, ...ends } = timeline.trace.messages;
  return {
    title: `Message from ${timeline.titleOf(from[i])} to ${timeline.titleOf(to[i])}`,
    facts: [
      ["size", format(bytes[i], "bytes")],
      ["tag", String(tag[i])],
      ["sent by", timeline.nameOf(ends.send_path[i])],
      ["received by", timeline.nameOf(ends.receive_path[i])],
      ["on its way for", format(ends.receive_time[i] - ends.send_time[i], "ns")],
    ],
    places: [...placesOf(timeline, "send", ends.send_path[i], ends.send_site[i]),
      ...placesOf(timeline, "receive", ends.receive_path[i], ends.receive_site[i])],
    span: [ends.send_time[i], ends.receive_time[i]],
  };
}

/**
 * @param {Timeline} timeline
 * @param {number} thread
 * @param {number} time
 * @returns {Story}
 */
function barStory(timeline, thread, time) {
  const { waits, wait_kinds: kinds, threads } = timeline.trace;
  const bar = timeline.barAt(thread, time);
  const busy = bar.state === "busy";
  /** @type {Story} */
  const story = {
    title: bar.state === "untraced" ? "Not traced" : timeline.fullNameOf(bar.path),
    colour: busy ? colourOf(timeline.nameOf(bar.path)) : undefined,
    facts: [
      [timeline.titleOf(thread), STATES[bar.state]],
      [threads[thread].resolution > 0 ? "shown for" : "for", format(bar.end - bar.begin, "ns")],
      ["during", timeline.stepAt(time)],
    ],
    places: bar.path === 0 ? [] : placesOf(timeline, busy ? "routine" : "wait", bar.path, bar.site),
    span: [bar.begin, bar.end],
  };
  const i = busy ? -1 : timeline.waitIn(thread, bar);
  if (i >= 0) {
    story.facts.push(
      [kinds[waits.kind[i]].replaceAll("-", " "), format(waits.end[i] - waits.begin[i], "ns")],
      ["waits for", `${timeline.nameOf(waits.cause_path[i])} of ${timeline.titleOf(waits.cause_thread[i])}`]);
    story.places = [...placesOf(timeline, "wait", waits.path[i], waits.site[i]),
      ...placesOf(timeline, "cause", waits.cause_path[i], waits.cause_site[i])];
  }
  return story;
}

/**
 * @param {Timeline} timeline
 * @param {Pick} pick
 */
export function storyOf(timeline, pick) {
  return "message" in pick ? messageStory(timeline, pick.message) : barStory(timeline, pick.thread, pick.time);
}
