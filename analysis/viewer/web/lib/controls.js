// Controls whose value is part of the state. A `data-key` lets an element keep the focus when the
// page is drawn again.

import { element } from "viewer/lib/dom.js";

/** @import { State } from "viewer/lib/state.js" */

/**
 * A choice among a few words, as buttons side by side, or among many as a menu. With only one it
 * has no control. The first is the default.
 * @param {State} state
 * @param {string} key
 * @param {string} label
 * @param {string[]} choices
 * @returns {[position: number, control: HTMLElement | null]}
 */
export function choose(state, key, label, choices) {
  const chosen = state.choice(key, choices);
  if (choices.length < 2) {
    return [chosen, null];
  }
  if (choices.length > 3 || choices.join("").length > 45) {
    const options = choices.map((value, i) => element("option", { value, selected: i === chosen }, value));
    const menu = element("select", { "aria-label": label, "data-key": key }, options);
    menu.onchange = () => state.set({ [key]: menu.value });
    return [chosen, element("label", { className: "control" }, label, menu)];
  }
  return [chosen, element("span", { className: "control", role: "group", "aria-label": label },
    label, segments(state, key, choices))];
}

/**
 * Buttons side by side, of which the chosen one is pressed.
 * @param {State} state
 * @param {string} key
 * @param {string[]} choices
 */
export function segments(state, key, choices) {
  const chosen = state.choice(key, choices);
  return element("span", { className: "segments" }, choices.map((choice, i) => element("button", {
    "aria-pressed": String(i === chosen), "data-key": `${key} ${choice}`,
    onclick: () => state.set({ [key]: choice }),
  }, choice)));
}

/**
 * @param {string} text
 * @param {() => void} action
 * @param {boolean} [enabled]
 */
export function button(text, action, enabled = true) {
  return element("button", { onclick: action, disabled: !enabled, "data-key": text }, text);
}

/** @param {import("viewer/lib/dom.js").Child[]} controls */
export function toolbar(...controls) {
  return element("div", { className: "toolbar" }, controls);
}
