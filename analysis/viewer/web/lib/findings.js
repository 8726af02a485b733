// What `stepprof diagnose` says of a run.

import { card, element } from "viewer/lib/dom.js";
import { format } from "viewer/lib/units.js";

/**
 * @typedef {object} Finding
 * @property {string} fault
 * @property {string} summary
 * @property {number | null} recoverable
 * @property {number | null} share
 * @property {string[]} evidence
 * @property {string} advice
 * @property {string} command
 *
 * @typedef {{findings: Finding[], untested: string[]}} Diagnosis
 */

/**
 * @param {string} title
 * @param {string[]} sentences
 * @param {import("viewer/lib/dom.js").Child[]} more
 */
function folded(title, sentences, ...more) {
  return element("details", {}, element("summary", {}, title),
    element("ul", {}, sentences.map((sentence) => element("li", {}, sentence))), more);
}

/** @param {Finding} finding */
function findingBlock({ fault, summary, recoverable, share, evidence, advice, command }) {
  const cost = recoverable !== null && share !== null
    && `: ${format(recoverable, "ns")} recoverable, ${format(share, "fraction")}`;
  return element("div", { className: "finding" },
    element("b", {}, fault), cost,
    element("p", {}, summary),
    folded("Evidence and advice", evidence,
      element("p", {}, advice), element("p", {}, element("code", {}, command))));
}

/** @param {Diagnosis} diagnosis */
export function findingsCard({ findings, untested }) {
  return card(findings.length > 0 ? "Findings" : "No findings", element("div", { className: "findings" },
    findings.map(findingBlock),
    untested.length > 0 && folded("Not tested, or only in part", untested)));
}
