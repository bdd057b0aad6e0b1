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

export function checkbox(label, remark, change) {
  const box = h("input", { type: "checkbox", onchange: () => change(box.checked) });
  return { box, node: h("div", h("label.ui-row", box, label), hint(remark)) };
}

/** A number box and its slider. `edit` hears of every change, and `commit` of a finished one. */
export class NumberField {
  constructor(label, { min, max, step = 1 }, edit, commit, extra = null) {
    const shared = { min, max, oninput: ({ target }) => edit(target.value), onchange: commit };
    const whole = step === 1;
    const box = { type: "number", required: "", step: whole ? 1 : "any", "aria-label": label };
    this.box = h("input", { ...shared, ...box });
    this.slider = h("input", { ...shared, type: "range", step, "aria-label": `Slider: ${label}` });
    this.node = h("div.ui-lines.ui-number", h("div.ui-row", h("b", label), extra, this.box), this.slider);
    this.rule = `“${label}” must be a ${whole ? "whole " : ""}number from ${min} to ${max}.`;
  }

  /** With no `value` it is hidden. */
  draw(value) {
    this.node.hidden = value == null;
    for (const input of [this.box, this.slider]) fill(input, value ?? "");
    this.box.ariaInvalid = `${Boolean(this.problem)}`;
  }

  get problem() {
    return !this.node.hidden && !this.box.validity.valid && this.rule;
  }
}

/** Why these number fields can't be run, if they can't. */
export const problemOf = (fields) => Object.values(fields).find((field) => field.problem)?.problem;

/** The article in the Summarize tab's box. */
export const summarizeArticle = () => document.querySelector("textarea.sm-text")?.value ?? "";
