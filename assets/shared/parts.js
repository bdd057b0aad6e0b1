/* The controls and small parts that the tabs are drawn with. parts.css styles them. */
import { h } from "./dom.js";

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
  return h(`label.ui-field.${classes}`, h("span", label), control);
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

/** A button that asks for a file. @param {string} label @param {(file: File) => unknown} onFile */
export function fileButton(label, onFile, classes = "") {
  const onchange = () => {
    if (input.files[0]) onFile(input.files[0]);
    input.value = ""; // the same file may be picked twice
  };
  const input = h("input", { type: "file", hidden: "", onchange });
  return [button(label, () => input.click(), classes), input];
}

/**
 * A chart that follows its own width. `onPick` gets the index of a clicked point.
 * @param {string} label @param {object[]} data @param {(index: number) => void} [onPick]
 */
export function chart(label, data, layout, onPick) {
  const style = `height: ${layout.height}px`;
  const node = h("div.ui-chart", { role: "img", "aria-label": label, style });
  const paint = async () => {
    while (!globalThis.Plotly) await new Promise((resolve) => setTimeout(resolve, 100));
    const width = node.clientWidth;
    if (!width) return;
    const plot = await Plotly.newPlot(node, data, { ...layout, width }, { displayModeBar: false });
    if (onPick) plot.on("plotly_click", ({ points }) => onPick(points[0].pointIndex));
  };
  new ResizeObserver(() => requestAnimationFrame(paint)).observe(node);
  return node;
}
