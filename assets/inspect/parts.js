/* The small parts that the Inspect tab is drawn with. */
import { facts, h, language, marked } from "../shared/dom.js";
import { flagChip, readable } from "../shared/flags.js";
import { button, labelled } from "../shared/parts.js";

export const figure = (value) => (value == null ? "–" : value.toFixed(1));
export const signed = (value) =>
  `${value >= 0.05 ? "+" : value <= -0.05 ? "−" : ""}${Math.abs(value).toFixed(1)}`;
export const oracleRouge = (row) => row.blame?.oracle?.scores.rouge1;
export const byId = new Intl.Collator("en", { numeric: true });

/** A paragraph, with its `spans` wrapped as `marked` does it. */
export const prose = (text, spans = [], wrap) =>
  h("p.ui-prose.in-prose", { lang: language(text) }, text ? marked(text, spans, wrap) : h("i", "No words."));

/**
 * A summary's metrics and size. Each metric has its change from the scores `before`, if they have it.
 * @param {Partial<Row>} row @param {Scores} before
 */
export function rowFacts({ scores, words, rounds }, metrics, before = {}) {
  const known = (name) => scores[name] != null && before[name] != null;
  const fact = ([name, label]) => [label, [figure(scores[name]), known(name) && [" ", change(scores[name] - before[name])]]];
  const sizes = Object.entries({ Words: words, Rounds: rounds }).filter(([, n]) => n != null);
  return facts([...Object.entries(metrics).filter(([name]) => name in scores).map(fact), ...sizes]);
}

/**
 * The rows that means and totals are of: a kept “What if?” is no summary of the model's.
 * @param {Row[]} rows
 */
export const counted = (rows) => rows.filter((row) => !row.what_if);

/** A row's warnings, with any metric in them under its label. @param {Row} row */
export function notesOf({ trace, notes }, metrics) {
  const all = [trace?.notes, notes].flat().filter((note) => typeof note === "string");
  return [...new Set(all)].map((note) => labelled(note, metrics));
}

/**
 * What a row has in one of the user's own columns, as text.
 * @param {Row} row @param {string} name
 */
export function ownText({ columns }, name) {
  const value = Object.hasOwn(columns, name) ? (columns[name] ?? "") : "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Each distinct one of some names with its count, the commonest first. */
export const commonest = (names) =>
  [...Map.groupBy(names, (name) => name)].map(([name, all]) => [name, all.length]).sort((a, b) => b[1] - a[1]);

export const kindsOf = ({ flags }) => [...new Set(flags.map(({ kind }) => kind))];
export const modelsOf = (run) => [...new Set(run.rows.map((row) => row.model))].join(", ");

/** The button that opens a row, or a group. */
export const opener = (name, attributes = {}) => h("button.ui-clipped.in-open", { title: name, ...attributes }, h("b", `${name}`));

/** A gain in the green of a fill, and a loss in the red of a deletion. */
export const change = (value) =>
  h("b", { "data-op": Math.abs(value) >= 0.05 && (value > 0 ? "fill" : "delete") }, signed(value));

/** @param {Row} row */
export function flagChips(row) {
  const [first, ...more] = kindsOf(row);
  const title = more.map(readable).join(", ");
  return first && [flagChip(first), more.length > 0 && h("span.ui-hint", { title }, ` +${more.length}`)];
}

/** Buttons that call `turn` with -1 and 1. */
export const arrows = (noun, turn) => [
  button("‹", () => turn(-1), "ui-small", { "aria-label": `Previous ${noun}` }),
  button("›", () => turn(1), "ui-small", { "aria-label": `Next ${noun}` }),
];

/** Previous and next, for a long list. `show` has `draw` show a page of it: by default the present one. */
export function pager(size, draw) {
  let [list, page] = [[], 0];
  const [label, buttons] = [h("span.ui-hint"), arrows("page", (by) => show(list, page + by))];
  const node = h("div.ui-row", label, buttons);
  const show = (items, asked = page) => {
    const last = Math.max(0, Math.ceil(items.length / size) - 1);
    [list, page] = [items, Math.max(0, Math.min(asked, last))];
    label.textContent = `${page * size + 1}–${Math.min(list.length, (page + 1) * size)}`;
    node.hidden = !last;
    buttons[0].ariaDisabled = `${page === 0}`;
    buttons[1].ariaDisabled = `${page === last}`;
    draw(list.slice(page * size, (page + 1) * size));
  };
  return Object.assign(node, { show });
}
