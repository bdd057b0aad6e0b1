/* The form for a visitor's own texts. */
import { h, redraw } from "../shared/dom.js";
import { pill, pills } from "../shared/parts.js";

/**
 * Its fields stand as `typed` has them, and keep that up to date. They never hold an example's
 * texts unless the visitor asks for those of `example`.
 * @param {Record<string, string>} typed @param {LessonCase} example
 */
export function formFields(fields, typed, example, { run, changed }) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    run();
  };
  const field = ({ name, label, words, choices }) => {
    const keys = Object.keys(choices);
    typed[name] ??= keys[0] ?? "";
    if (keys.length) {
      const choose = (key) => {
        typed[name] = key;
        if (typed[fields[0].name].trim()) run();
      };
      return h("div.ui-field", h("span", label), pills(label, choices, typed[name], choose));
    }
    const oninput = ({ target }) => ((typed[name] = target.value), changed());
    const box = h("textarea", { name, rows: words > 25 ? 2 : 1, onkeydown, oninput }, typed[name]);
    return h("label.ui-field", h("span", label), box);
  };
  const borrow = () => {
    for (const { name } of fields) typed[name] ||= example.given[name];
    redraw(node, parts());
    changed();
  };
  const parts = () => [
    fields.map(field),
    pill("Run", run, "ui-primary"),
    example && pill(`Fill blanks from “${example.title}”`, borrow),
  ];
  const node = h("div.ui-row.ln-form", parts());
  return node;
}
