// Builds elements. Text only ever becomes a text node, so no name can be taken for markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * A property whose name has a hyphen, as "aria-label" does, is set as an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">>
 *   & {style?: Partial<CSSStyleDeclaration>, [attribute: `${string}-${string}`]: string}} properties
 * @param {(Child | Child[])[]} children
 */
export function element(tag, { style, ...properties }, ...children) {
  const node = document.createElement(tag);
  Object.assign(node.style, style);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) {
      node.setAttribute(name, String(value));
    } else {
      Reflect.set(node, name, value);
    }
  }
  for (const child of children.flat()) {
    if (child) {
      node.append(child);
    }
  }
  return node;
}

/**
 * One of the elements of index.html.
 * @param {string} id
 */
export function fixture(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function card(title, ...children) {
  return element("section", { className: "card" }, element("h2", {}, title), ...children);
}

/** @param {string} text */
export function hint(text) {
  return element("p", { className: "hint" }, text);
}

/**
 * Says what a view leaves out.
 * @param {string[]} sentences
 */
export function reduction(sentences) {
  const text = `Detail is reduced. ${sentences.join(" ")}`;
  return sentences.length > 0 && element("p", { className: "reduced" }, text);
}

/** @param {string[]} texts */
export function warnings(texts) {
  return texts.map((text) => element("p", { className: "warning" }, text));
}

/** @param {string} colour */
export function swatch(colour) {
  return element("span", { className: "swatch", style: { background: colour } });
}

/**
 * A name after its colour, cut short if it has to be.
 * @param {string} name
 * @param {string} colour
 */
export function keyed(name, colour) {
  return element("span", { className: "keyed", title: name }, swatch(colour), name);
}

/** @param {[label: Child, value: Child][]} pairs Those without a value are left out. */
export function facts(pairs) {
  const items = pairs.flatMap(([label, value]) =>
    value ? [element("dt", {}, label), element("dd", {}, value)] : []);
  return element("dl", {}, items);
}
