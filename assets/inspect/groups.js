/* What rows can be filtered and grouped by, and the means of each group. */
import { focusable, h, sum } from "../shared/dom.js";
import { card, hint } from "../shared/parts.js";
import { byId, figure, oracleRouge, ownText, readable } from "./parts.js";

export const EMPTY = "(empty)";
const SHOWN_GROUPS = 200;

export const valueId = (text) => `=${text}`; // in a list, where "" stands for all

/**
 * The user's own columns, and then the model. Each gives a row's `text`, and the `key` to sort
 * it by. A CSV file has only text, so a column is `numeric` if all of it reads as numbers.
 * @param {Row[]} rows
 */
export function facetsOf(rows) {
  const facet = (id, label, text, own) => {
    const filled = rows.map(text).filter((each) => each.trim());
    const numeric = own && filled.length > 0 && filled.every((each) => Number.isFinite(+each));
    const key = (row) => (text(row).trim() ? (numeric ? +text(row) : text(row)) : null);
    return { id, label, text, key, numeric, own };
  };
  const names = [...new Set(rows.flatMap((row) => Object.keys(row.columns)))];
  return [
    ...names.map((name) => facet(`own:${name}`, name, (row) => ownText(row, name), true)),
    facet("model", "Model", (row) => row.model, false),
  ];
}

/** The label and the value of each score that some of the rows have. @param {Row[]} rows */
export function meanColumns(metrics, rows) {
  const scores = Object.entries(metrics).map(([name, label]) => [label, (row) => row.scores[name]]);
  const all = [...scores, ["Oracle ROUGE-1", oracleRouge]];
  return all.filter(([, of]) => rows.some((row) => of(row) != null));
}

export function meanOf(rows, of) {
  const values = rows.map(of).filter((value) => value != null);
  return values.length ? sum(values) / values.length : null;
}

/** `onPick` gets the text of a group that is clicked. @param {Row[]} rows */
export function groupsCard(rows, facet, { metrics }, onPick) {
  const groups = [...Map.groupBy(rows, facet.text)].sort(([a], [b]) =>
    facet.numeric ? a - b : byId.compare(a, b),
  );
  const columns = [
    ...meanColumns(metrics, rows),
    ["Words", (row) => row.words],
    ["% flagged", (row) => (row.flags.length ? 100 : 0)],
  ];
  const commonest = (members) => {
    const kinds = members.flatMap(({ flags }) => [...new Set(flags.map(({ kind }) => kind))]);
    const [top] = [...Map.groupBy(kinds, readable)].sort(([, a], [, b]) => b.length - a.length);
    return top && [h("span.ui-chip.in-flag", top[0]), ` ${top[1].length}`];
  };
  const line = ([text, members]) =>
    h("tr", { onclick: () => onPick(text) }, [
      h("td", h("button.ui-clipped.in-open", text.slice(0, 200) || EMPTY)),
      h("td.in-number", members.length.toLocaleString("en")),
      columns.map(([, of]) => h("td.in-number", figure(meanOf(members, of)))),
      h("td", commonest(members)),
    ]);
  const head = h("tr", [
    h("th", { scope: "col" }, facet.label),
    ["Rows", ...columns.map(([label]) => label)].map((l) => h("th.in-number", { scope: "col" }, l)),
    h("th", { scope: "col" }, "Commonest flag"),
  ]);
  const table = h("table", h("thead", head), h("tbody", groups.slice(0, SHOWN_GROUPS).map(line)));
  return card("in-groups", `Means by ${facet.label}`, [
    h("div.in-scroller", focusable("Groups"), table),
    hint(
      groups.length > SHOWN_GROUPS && `The first ${SHOWN_GROUPS} of ${groups.length} groups. `,
      "Of the rows that pass the filters. Click a group to see only its rows, and again for all.",
    ),
  ]);
}
