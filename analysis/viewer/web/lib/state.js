/** All that the user has chosen. It lives in the URL's fragment, so a link brings the view back. */
export class State {
  #values = new URLSearchParams(location.hash.slice(1));
  #changed;
  #timer = 0;

  /** @param {() => void} changed Draws the page again. */
  constructor(changed) {
    this.#changed = changed;
    addEventListener("hashchange", () => {
      this.#cancel();
      this.#values = new URLSearchParams(location.hash.slice(1));
      changed();
    });
  }

  /** @param {string} key */
  text(key) {
    return this.#values.get(key) ?? "";
  }

  /** @param {string} key */
  list(key) {
    return this.#values.getAll(key);
  }

  /**
   * @param {string} key
   * @param {number} fallback For a value that is missing, or is not a number.
   */
  number(key, fallback) {
    const number = parseFloat(this.text(key));
    return Number.isFinite(number) ? number : fallback;
  }

  /**
   * The position of the value among `choices`, or 0.
   * @param {string} key
   * @param {string[]} choices
   */
  choice(key, choices) {
    return Math.max(0, choices.indexOf(this.text(key)));
  }

  /**
   * Changes values, and draws the page again. An empty text removes its key.
   * @param {Record<string, string | string[]>} changes
   */
  set(changes) {
    this.keep(changes);
    this.#changed();
  }

  /**
   * The same, as a new entry of the browser's history.
   * @param {Record<string, string | string[]>} changes
   */
  go(changes) {
    this.#write();
    history.pushState(null, "");
    this.set(changes);
    this.#write();
  }

  /**
   * For a change that the view has drawn itself, as during a drag.
   * @param {Record<string, string | string[]>} changes
   */
  keep(changes) {
    for (const [key, value] of Object.entries(changes)) {
      this.#values.delete(key);
      [value].flat().filter(Boolean).forEach((item) => this.#values.append(key, item));
    }
    // Browsers refuse a page that rewrites its URL many times a second.
    this.#timer ||= setTimeout(() => this.#write(), 350);
  }

  #write() {
    this.#cancel();
    history.replaceState(null, "", `#${this.#values}`);
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}

/**
 * A list with `item` added, or removed if it was there.
 * @param {string[]} list
 * @param {string} item
 */
export function toggled(list, item) {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
