/* The form for a visitor's own texts. */
import { h, put, redraw } from "../shared/dom.js";
import { textBox } from "../shared/form.js";
import { field, pill, pills } from "../shared/parts.js";

/**
 * The lesson's fields, which show and change its `typed` texts. They hold an example's texts only
 * if the visitor asks for them.
 */
export function formFields({ fields, typed, example }, run, changed) {
  const control = ({ name, label, choices }) => {
    const [first = ""] = Object.keys(choices);
    typed[name] ??= first;
    const choose = (key) => ((typed[name] = key), typed[fields[0].name].trim() && run());
    if (first) return h("div.ui-lines", h("span.ui-hint", label), pills(label, choices, typed[name], choose));
    const oninput = ({ target }) => ((typed[name] = target.value), changed());
    return field(label, put(textBox({ name, oninput, class: "ui-brief" }, true), typed[name]));
  };
  const borrow = () => {
    for (const { name } of fields) typed[name] ||= example.given[name];
    redraw(node, parts());
    changed();
  };
  const parts = () => [
    fields.map(control),
    pill("Run", () => run(), "ui-primary.ui-push"),
    example && pill(`Fill blanks from “${example.title}”`, borrow),
  ];
  const node = h("form.ui-row.ui-fields.ln-form", { onsubmit: (event) => (event.preventDefault(), run()) }, parts());
  return node;
}
