/* The controls of the forms in Summarize and Compare. */
import { h } from "./dom.js";
import { hint } from "./parts.js";

/** Leaves a box alone if it has the value already, or its caret would jump. */
export function fill(input, value) {
  if (input.value !== `${value}`) input.value = value;
}

/** A text box that submits its form on Enter: with Shift or Ctrl, unless it takes `oneLine`. */
export function textBox(attributes, oneLine = false) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (!(oneLine || event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  return h("textarea", { ...attributes, onkeydown });
}

export function form(classes, submit, ...parts) {
  const onsubmit = (event) => (event.preventDefault(), submit());
  return h(`form.ui-lines.ui-form.${classes}`, { novalidate: "", onsubmit }, parts);
}

export const setting = (label, ...parts) => h("div.ui-lines.ui-setting", label && h("b", label), parts);

export const checkbox = (label, remark, box) => h("div", h("label.ui-row", box, label), hint(remark));

/**
 * A number box and its slider. `edit` hears of every change, and `commit` of a finished one.
 * `draw` shows a value, or with none hides the field.
 */
export function numberField(label, { min, max, step = 1 }, edit, commit, extra = null) {
  const shared = { min, max, oninput: ({ target }) => edit(target.value), onchange: commit };
  const title = `“${label}” must be a ${step === 1 ? "whole " : ""}number from ${min} to ${max}.`;
  const box = h("input", { ...shared, type: "number", required: "", step: step === 1 ? 1 : "any", title, "aria-label": label });
  const slider = h("input", { ...shared, type: "range", step, "aria-label": `Slider: ${label}` });
  const node = h("div.ui-lines.ui-number", h("div.ui-row", h("b", label), extra, box), slider);
  const draw = (value) => {
    node.hidden = box.disabled = value == null;
    for (const input of [box, slider]) fill(input, value ?? "");
  };
  return Object.assign(node, { draw });
}

/** Why a form's numbers can't be run, if they can't. @param {HTMLElement} form */
export const problemOf = (form) => form.querySelector("[type=number]:invalid")?.title;

/** The article in the Summarize tab's box. */
export const summarizeArticle = () => document.querySelector("textarea.sm-text")?.value ?? "";
