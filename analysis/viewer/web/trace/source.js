// Source click-back: what has been picked, and the code that did it.

import { button, segments, toolbar } from "viewer/lib/controls.js";
import { card, element, hint } from "viewer/lib/dom.js";
import { tipContents } from "viewer/lib/tooltip.js";
import { storyOf } from "viewer/trace/picks.js";

/** @import { Place } from "viewer/trace/picks.js" */

/** A file of many thousand lines would be slow to lay out at every click. */
const LINES_EACH_WAY = 300;

/**
 * @param {import("viewer/trace/data.js").Trace["sources"]} sources
 * @param {Place} place
 */
function listing(sources, { file, line, name }) {
  if (!file) {
    return [element("p", { className: "lead" }, name),
      hint("Its line is not known. A region has one from a macro, and a call from compiling with -g.")];
  }
  const heading = element("p", { className: "lead", title: file },
    element("code", {}, `${file.slice(file.lastIndexOf("/") + 1)}:${line}`), " ", element("small", {}, name));
  const source = sources?.find((candidate) => candidate.name === file);
  if (typeof source?.text !== "string") {
    return [heading, hint(source?.note ?? "The page was made without source code.")];
  }
  const first = Math.max(1, line - LINES_EACH_WAY);
  const lines = source.text.split(/\r?\n/).slice(first - 1, line + LINES_EACH_WAY).map((text, i) =>
    element("div", { "data-line": String(first + i), "aria-current": String(first + i === line) }, text));
  const code = element("pre", { className: "code", tabIndex: 0, "aria-label": "Source code" }, lines);
  requestAnimationFrame(() => {
    code.scrollTop = (lines[line - first]?.offsetTop ?? 0) - code.clientHeight / 3;
  });
  return [heading, code, source.note && hint(source.note)];
}

/**
 * A card, and the function that fills it with what is picked.
 * @param {import("viewer/views/trace.js").Scene} scene
 * @returns {[HTMLElement, () => void]}
 */
export function sourcePanel({ timeline, clock, picked, state }) {
  const body = element("div", { className: "picked", "aria-live": "polite" });
  const fill = () => {
    const pick = picked();
    if (!pick) {
      body.replaceChildren(hint("Click a bar to see its routine, a gap to see the wait, or a line to see the send."));
      return;
    }
    const story = storyOf(timeline, pick);
    const [begin, end] = story.span;
    const roles = story.places.map(({ role }) => role);
    const shown = state.choice("place", roles);
    body.replaceChildren(element("div", {}, tipContents(story),
      toolbar(roles.length > 1 && segments(state, "place", roles),
        button("Zoom to it", () => clock.show(2 * begin - end, 2 * end - begin))),
      story.places[shown] && listing(timeline.trace.sources, story.places[shown])));
  };
  fill();
  return [card("Source", body), fill];
}
