/* Making elements, for the player and every tab. Users' text only ever becomes text nodes and
 * attribute values.
 */

export const SVG = "http://www.w3.org/2000/svg";

/**
 * An element: `h(tag, attributes?, ...children)`. A tag may carry classes, as in "p.ui-hint".
 * An attribute `onx` listens for `x`, and one that is null or false is left out.
 * @template {string} Tag
 * @param {Tag} tag @param {...any} children @returns {ElementOf<Tag>}
 */
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".").filter(Boolean);
  /** @type {any} */
  const node = ["svg", "path"].includes(name)
    ? document.createElementNS(SVG, name)
    : document.createElement(name);
  if (classes.length) node.classList.add(...classes);
  if (name === "button") node.type = "button";
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(key, value);
  }
  return put(node, children);
}

/**
 * Replaces a node's children. They may be nested lists, and what is null or false is left out.
 * @type {<T extends Element>(node: T, ...children: any[]) => T}
 */
export function put(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child != null && child !== false) node.append(child);
  return node;
}

/**
 * As `put`, and if one of the node's buttons had the focus, the one in its position gets it.
 * @param {Element} node
 */
export function redraw(node, ...children) {
  const focused = [...node.querySelectorAll("button")].findIndex(hasFocus);
  put(node, children).querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

/**
 * A text cut at the ends of `spans`, which count code points and may overlap.
 * `wrap(piece, covering)` makes the node for a piece that some of them cover.
 * @param {string} text @param {any[]} spans
 */
export function marked(text, spans, wrap) {
  const characters = Array.from(text);
  const waiting = spans.toSorted((a, b) => b.start - a.start);
  const ends = [0, characters.length, ...spans.flatMap((span) => [span.start, span.end])];
  const cuts = [...new Set(ends)].sort((a, b) => a - b);
  let covering = [];
  return cuts.slice(1).map((end, i) => {
    while (waiting.at(-1)?.start <= cuts[i]) covering.push(waiting.pop());
    covering = covering.filter((span) => span.end >= end);
    const piece = characters.slice(cuts[i], end).join("");
    return covering.length ? wrap(piece, [...covering]) : piece;
  });
}

/** A part of a text, by code points. @param {string} text @param {number} [end] */
export const excerpt = (text, start, end) => Array.from(text).slice(Math.max(start, 0), end).join("");

/** The server gives a span as a pair of offsets. @param {[number, number][]} pairs */
export const spansOf = (pairs) => pairs.map(([start, end]) => ({ start, end }));

/** Pairs of a name and a value, as a description list. @param {any[]} pairs */
export function facts(pairs) {
  const fact = ([name, value]) => h("div", h("dt.ui-hint", name), h("dd", h("b", value)));
  return h("dl.ek-facts", pairs.map(fact));
}

/** The attributes of a named region that the keyboard can reach, and so scroll. */
export const focusable = (label) => ({ tabindex: 0, role: "group", "aria-label": label });

/** The attributes that make any element a button. */
export function pressable(onclick) {
  const onkeydown = (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), onclick());
  return { role: "button", tabindex: 0, onclick, onkeydown };
}

/** @param {number} n @param {string} noun */
export const count = (n, noun, nouns = `${noun}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? noun : nouns}`;
export const quoted = (words) => words.map((text) => `“${text}”`).join(", ");
export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const isWord = (text) => /[\p{L}\p{N}]/u.test(text);
export const language = (text) => (/\p{Script=Hangul}/u.test(text) ? "ko" : null);
export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
export const scrolling = () => (reducedMotion() ? "instant" : "smooth");
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const hasFocus = (node) => node === document.activeElement;
export const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
