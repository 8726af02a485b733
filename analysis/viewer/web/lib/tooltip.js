import { element, facts, fixture, swatch } from "viewer/lib/dom.js";

/**
 * @typedef {object} Tip
 * @property {string} title
 * @property {string} [colour]
 * @property {Parameters<typeof facts>[0]} facts
 */

/** @param {Tip} tip */
export function tipContents(tip) {
  return [element("strong", {}, tip.colour && swatch(tip.colour), tip.title), facts(tip.facts)];
}

/**
 * Shows a tip beside a point of the window, on the side that has room.
 * @param {Tip} tip
 * @param {number} x
 * @param {number} y
 */
export function showTooltip(tip, x, y) {
  const gap = 14;
  const box = fixture("tooltip");
  box.replaceChildren(...tipContents(tip));
  box.hidden = false;
  /** @type {(at: number, size: number, room: number) => number} */
  const beside = (at, size, room) => Math.max(0, at + gap + size < room ? at + gap : at - gap - size);
  box.style.translate =
    `${beside(x, box.offsetWidth, innerWidth)}px ${beside(y, box.offsetHeight, innerHeight)}px`;
}

export function hideTooltip() {
  fixture("tooltip").hidden = true;
}

/**
 * Shows a tip while an element is under the pointer, or has the keyboard's focus.
 * @template {HTMLElement} Target
 * @param {Target} target
 * @param {() => Tip} tip
 */
export function withTooltip(target, tip) {
  target.addEventListener("pointermove", (event) => showTooltip(tip(), event.clientX, event.clientY));
  target.addEventListener("focus", () => {
    if (target.matches(":focus-visible")) {
      const { left, bottom } = target.getBoundingClientRect();
      showTooltip(tip(), left, bottom);
    }
  });
  target.addEventListener("pointerleave", hideTooltip);
  target.addEventListener("blur", hideTooltip);
  return target;
}
