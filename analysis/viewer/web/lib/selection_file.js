import { element } from "viewer/lib/dom.js";

/**
 * A file for `--select`.
 * @param {string} list "exclude" or "include".
 * @param {import("viewer/lib/data.js").Region[]} regions
 */
export function selectionToml(list, regions) {
  // A pattern is printable text, which is written the same way in JSON and in TOML.
  const lines = regions.map(({ name, pattern }) => `    ${JSON.stringify(pattern ?? name)},\n`);
  return `# For stepprof run --select and stepprof cc --select.\n\n[${list}]\nname = [\n${lines.join("")}]\n`;
}

/**
 * Hands a text to the browser's downloads.
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  element("a", { download: name, href: `data:application/toml,${encodeURIComponent(text)}` }).click();
}
