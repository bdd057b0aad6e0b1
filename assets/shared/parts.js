/* The controls and small parts that the tabs are drawn with. parts.css styles them. */
import { focusable, h, put } from "./dom.js";

export const button = (label, onclick, classes = "", attributes = {}) =>
  h(`button.ui-button.${classes}`, { onclick, ...attributes }, label);
export const pill = (label, onclick, classes = "", attributes = {}) =>
  h(`button.ui-pill.${classes}`, { onclick, ...attributes }, label);
export const heading = (text) => h("h3.ek-heading", text);
export const card = (classes, title, ...children) =>
  h(`section.ui-card.${classes}`, title && heading(title), children);
export const hint = (...text) => h("p.ui-hint", text);
export const problem = (text) => h("p", { role: "alert" }, text);
export const doubt = (...text) => h("p.ui-doubt", { role: "note" }, text);
export const field = (label, control, classes = "") => {
  control.ariaLabel = label;
  return h(`label.ui-lines.${classes}`, h("span.ui-hint", label), control);
};
export const options = (pairs) => pairs.map(([value, label]) => h("option", { value }, label));
export const select = (pairs) => h("select", options(pairs));

/**
 * Buttons of which one may be pressed. Unlike radio buttons, they leave the arrow keys alone.
 * `choices` maps a value to its label, and `draw(value)` presses one without choosing it.
 * @param {string} label @param {Record<string, string>} choices
 */
export function pills(label, choices, value, choose) {
  const draw = (chosen, disabled = false) => {
    for (const each of buttons)
      Object.assign(each, { ariaPressed: `${each.value === (chosen ?? "")}`, disabled });
  };
  const buttons = Object.entries(choices).map(([key, text]) =>
    pill(text, () => (draw(key), choose(key)), "", { value: key }),
  );
  draw(value);
  return Object.assign(h("div.ui-row", { role: "group", "aria-label": label }, buttons), { draw });
}

/** A line that will `say` a problem, or with another `role` any news, or with no text nothing. */
export function messageLine(classes, id) {
  const node = h(`div.${classes}`, { id });
  return Object.assign(node, { say: (text, role = "alert") => put(node, Boolean(text) && h("p", { role }, text)) });
}

/** A button that asks for a file. @param {string} label @param {(file: File) => unknown} onFile */
export function fileButton(label, onFile, classes = "") {
  const onchange = () => {
    if (input.files[0]) onFile(input.files[0]);
    input.value = ""; // the same file may be picked twice
  };
  const input = h("input", { type: "file", hidden: "", onchange });
  return [button(label, () => input.click(), classes), input];
}

/** A bar that fills `share` of its track. */
export const meter = (share) => h("span.ui-meter", { style: `--ui-share: ${Number(share)}` });

/** The frame in which a wide table scrolls, also by the keyboard. */
export const scroller = (label, ...content) => h("div.ui-scroller", focusable(label), content);

/** A table of figures. Each row's first `labels` cells are its headings. */
export function table(columns, rows, labels = 1) {
  const head = (name, i) => h(`${name ? "th" : "td"}.${i < labels ? "" : "ui-figure"}`, name);
  const cell = (content, i) => (i < labels ? h("th", { scope: "row" }, content) : h("td.ui-figure", content));
  return h("table", h("thead", h("tr", columns.map(head))), h("tbody", rows.map((row) => h("tr", row.map(cell)))));
}

/** A note of the metrics', with any metric in it under its label. @param {string} note */
export const labelled = (note, metrics) =>
  note.replace(/^[\w, ]+(?=: undefined, )/, (names) => names.replace(/\w+/g, (name) => metrics[name] ?? name));
