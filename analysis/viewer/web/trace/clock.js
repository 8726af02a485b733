import { clamp } from "viewer/lib/data.js";

const SHORTEST_WINDOW_NS = 100;
/** Playing crosses the window in this time, so zooming in slows it down. */
const CROSSING_MS = 10_000;

/** The window of time that the trace's views show, and their one cursor. */
export class Clock {
  from = 0;
  to = 0;
  at = 0;
  #frame = 0;
  #span;
  #state;
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {{begin: number, end: number}} span
   * @param {import("viewer/lib/state.js").State} state
   * @param {AbortSignal} signal
   */
  constructor({ begin, end }, state, signal) {
    this.#span = { begin, end: Math.max(end, begin + SHORTEST_WINDOW_NS) };
    this.#state = state;
    this.#fit(state.number("start", begin), state.number("stop", this.#span.end));
    this.at = clamp(state.number("at", this.from), begin, end);
    signal.addEventListener("abort", () => cancelAnimationFrame(this.#frame));
    if (this.playing) {
      this.#advance(performance.now());
    }
  }

  get length() {
    return this.to - this.from;
  }

  get isWhole() {
    return this.from === this.#span.begin && this.to === this.#span.end;
  }

  get playing() {
    return this.#state.text("play") !== "";
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Moves the cursor, and the window after it if need be.
   * @param {number} time
   */
  seek(time) {
    this.at = clamp(Math.round(time), this.#span.begin, this.#span.end);
    if (this.at < this.from || this.at > this.to) {
      this.#fit(this.at - 0.1 * this.length, this.at + 0.9 * this.length);
    }
    this.#changed();
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    this.#fit(from, to);
    this.at = clamp(this.at, this.from, this.to);
    this.#changed();
  }

  showAll() {
    this.show(this.#span.begin, this.#span.end);
  }

  /**
   * @param {number} factor Above 1, it zooms in.
   * @param {number} [about] The time that stays in its place.
   */
  zoom(factor, about = this.at) {
    const scale = Math.max(1 / factor, SHORTEST_WINDOW_NS / this.length);
    this.show(about - (about - this.from) * scale, about + (this.to - about) * scale);
  }

  /** @param {number} time */
  pan(time) {
    this.show(this.from + time, this.to + time);
  }

  togglePlay() {
    cancelAnimationFrame(this.#frame);
    this.#state.keep({ play: this.playing ? "" : "1" });
    if (this.playing) {
      this.#advance(performance.now());
    }
    this.seek(this.playing && this.at >= this.#span.end ? this.#span.begin : this.at);
  }

  /** @param {number} since */
  #advance(since) {
    this.#frame = requestAnimationFrame((now) => {
      this.seek(this.at + Math.max(1, (this.length * (now - since)) / CROSSING_MS));
      if (this.at < this.#span.end) {
        this.#advance(now);
      } else {
        this.togglePlay();
      }
    });
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #fit(from, to) {
    const { begin, end } = this.#span;
    const length = clamp(Math.round(to - from), SHORTEST_WINDOW_NS, end - begin);
    this.from = clamp(Math.round(from), begin, end - length);
    this.to = this.from + length;
  }

  #changed() {
    // With no window in the URL, the view of a live run grows with its trace.
    const [start, stop] = this.isWhole ? ["", ""] : [String(this.from), String(this.to)];
    this.#state.keep({ start, stop, at: String(this.at) });
    this.#listeners.forEach((listener) => listener());
  }
}
