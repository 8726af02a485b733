// A trace's data, as trace_part.cpp writes it, and how to find things in it. A table is an object of
// columns, and analysis/trace/timeline.hpp says what they mean.

/**
 * @template {string} Name
 * @typedef {Record<Name, number[]>} Table
 */

/**
 * @typedef {object} Trace
 * @property {number} begin
 * @property {number} end
 * @property {number} ranks
 * @property {boolean} compensated
 * @property {{events: number, messages: number}} summary
 * @property {string[]} states
 * @property {string[]} wait_kinds
 * @property {Table<"parent" | "region" | "line"> & {file: string[]}} paths
 * @property {Table<"line" | "offset"> & Record<"function" | "file" | "module", string[]>} sites
 * @property {Thread[]} threads
 * @property {Table<"from" | "send_time" | "send_path" | "send_site" | "tag" | "bytes"
 *   | "to" | "receive_time" | "receive_path" | "receive_site">} messages
 * @property {Table<"kind" | "thread" | "begin" | "end" | "path" | "site"
 *   | "cause_thread" | "cause_path" | "cause_site">} waits
 * @property {Table<"begin" | "end"> & {phase: (string | null)[], step: (number | null)[]}} intervals
 * @property {(number | null)[]} routines Regions of the page. Null stands for all the others.
 * @property {{width: number, busy: number[][]}} utilisation
 * @property {{width: number, rank: number[], utilisation: number[][], pending: number[][]}} grid
 * @property {Table<"routine" | "k" | "time">} ncpu
 * @property {{name: string, text: string | null, note: string}[] | null} sources
 * @property {string[]} warnings
 * @property {string[]} reduced
 *
 * @typedef {object} Thread
 * @property {number} rank
 * @property {number} process
 * @property {number} thread
 * @property {string} node
 * @property {number} resolution
 * @property {Table<"duration" | "path" | "state" | "site">} bars
 *
 * @typedef {object} Bar
 * @property {number} position Among its thread's.
 * @property {number} begin
 * @property {number} end
 * @property {number} path
 * @property {number} site
 * @property {string} state
 */

/**
 * The position of the last of the rising values that is at most `value`, or 0.
 * @param {ArrayLike<number>} values
 * @param {number} value
 */
export function lastAtMost(values, value) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    [low, high] = values[middle] <= value ? [middle, high] : [low, middle - 1];
  }
  return low;
}

export class Timeline {
  #regions;
  #several;

  /**
   * @param {Trace} trace
   * @param {import("viewer/lib/data.js").Region[]} regions
   */
  constructor(trace, regions) {
    this.trace = trace;
    this.#regions = regions;
    this.#several = {
      processes: trace.threads.some(({ process }) => process > 0),
      threads: trace.threads.some(({ thread }) => thread > 0),
    };
    /** When each bar of each thread begins. */
    this.starts = trace.threads.map(({ bars }) => {
      const starts = new Float64Array(bars.duration.length).fill(trace.begin);
      for (let i = 1; i < starts.length; ++i) {
        starts[i] = starts[i - 1] + bars.duration[i - 1];
      }
      return starts;
    });
    /** The threads of each rank. @type {Map<number, number[]>} */
    this.threadsOf = new Map(trace.grid.rank.map((rank) => [rank, []]));
    trace.threads.forEach(({ rank }, thread) => this.threadsOf.get(rank)?.push(thread));
  }

  /** @param {number} path */
  nameOf(path) {
    return this.#regions[this.trace.paths.region[path]].name;
  }

  /** @param {number} path */
  fullNameOf(path) {
    const names = [this.nameOf(path)];
    for (let at = this.trace.paths.parent[path]; at > 0; at = this.trace.paths.parent[at]) {
      names.unshift(this.nameOf(at));
    }
    return names.join(" / ");
  }

  /**
   * As in "3", or "3.1" where some rank has several threads.
   * @param {number} position
   */
  labelOf(position) {
    const { rank, process, thread } = this.trace.threads[position];
    return [rank, ...(this.#several.processes ? [process] : []), ...(this.#several.threads ? [thread] : [])].join(".");
  }

  /** What the numbers of labelOf() are. */
  get labelTitle() {
    return `rank${this.#several.processes ? ".process" : ""}${this.#several.threads ? ".thread" : ""}`;
  }

  /**
   * As in "rank 3, thread 1".
   * @param {number} position
   */
  titleOf(position) {
    const nouns = this.labelTitle.split(".");
    return this.labelOf(position).split(".").map((number, i) => `${nouns[i]} ${number}`).join(", ");
  }

  /**
   * @param {number} thread
   * @param {number} time
   * @returns {Bar}
   */
  barAt(thread, time) {
    const { duration, path, site, state } = this.trace.threads[thread].bars;
    const position = lastAtMost(this.starts[thread], time);
    const begin = this.starts[thread][position] ?? this.trace.begin;
    return {
      position, begin, end: begin + (duration[position] ?? 0), path: path[position] ?? 0,
      site: site[position] ?? -1, state: this.trace.states[state[position]] ?? "untraced",
    };
  }

  /**
   * The bar of a rank's first thread that is busy, or else that of its first thread.
   * @param {number} rank
   * @param {number} time
   */
  barOfRank(rank, time) {
    const bars = (this.threadsOf.get(rank) ?? []).map((thread) => this.barAt(thread, time));
    return bars.find(({ state }) => state === "busy") ?? bars[0];
  }

  /**
   * The position of the wait that has most in common with a bar, or -1.
   * @param {number} thread
   * @param {Bar} bar
   */
  waitIn(thread, bar) {
    const { waits } = this.trace;
    let [found, most] = [-1, 0];
    for (let i = 0; i < waits.begin.length && waits.begin[i] < bar.end; ++i) {
      const shared = Math.min(waits.end[i], bar.end) - Math.max(waits.begin[i], bar.begin);
      if (waits.thread[i] === thread && waits.path[i] === bar.path && shared > most) {
        [found, most] = [i, shared];
      }
    }
    return found;
  }

  /**
   * As in "step 3 (solve)", or "" if the time is in no step that the page knows.
   * @param {number} time
   */
  stepAt(time) {
    const { begin, end, phase, step } = this.trace.intervals;
    const at = lastAtMost(begin, time);
    return typeof step[at] === "number" && begin[at] <= time && time <= end[at]
      ? `step ${step[at]}${phase[at] ? ` (${phase[at]})` : ""}` : "";
  }
}
