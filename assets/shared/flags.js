/* A summary's flags, in Inspect and in Compare. */
import { h } from "./dom.js";
import { button } from "./parts.js";

export const readable = (name) => name.replaceAll("_", " ");
export const flagChip = (kind) => h("b.ui-chip.ui-flag", readable(kind));

/**
 * `onPoint` hears which flag the pointer is on. With `show`, one that names an edit gets a button.
 * @param {Flag[]} flags @param {(flag?: Flag) => void} onPoint @param {(edit: Flag["edit"]) => void} [show]
 */
export function flagList(flags, onPoint = () => {}, show) {
  const item = (flag) => {
    const pointing = { onpointerenter: () => onPoint(flag), onpointerleave: () => onPoint() };
    const jump = flag.edit && show && button("Show the edit", () => show(flag.edit), "ui-small");
    return h("li", pointing, flagChip(flag.kind), " ", flag.message, " ", jump);
  };
  return flags.length ? h("ul.ui-lines.ui-flags", flags.map(item)) : null;
}
