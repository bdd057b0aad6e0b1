/* What rows can be filtered and grouped by, and the means of each group. */
import { h, sum } from "../shared/dom.js";
import { flagChip } from "../shared/flags.js";
import { card, hint, scroller, table } from "../shared/parts.js";
import { byId, commonest, figure, kindsOf, opener, oracleRouge, ownText } from "./parts.js";

export const EMPTY = "(empty)";
const SHOWN_GROUPS = 200;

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

/** The mean of the rows that have a value, and their number. */
export function meanOf(rows, of) {
  const values = rows.map(of).filter((value) => value != null);
  return [figure(values.length ? sum(values) / values.length : null), h("small", `n = ${values.length}`)];
}

/**
 * No group mixes two models, and each names its own. `onPick` gets the text of one that is clicked.
 * @param {Row[]} rows
 */
export function groupsCard(rows, facet, { metrics }, onPick) {
  const groups = [...Map.groupBy(rows, facet.text)]
    .sort(([a], [b]) => (facet.numeric ? a - b : byId.compare(a, b)))
    .flatMap(([, members]) => [...Map.groupBy(members, (row) => row.model).values()]);
  const columns = [
    ...meanColumns(metrics, rows),
    ["Words", (row) => row.words],
    ["% flagged", (row) => (row.flags.length ? 100 : 0)],
  ];
  const line = (members) => [
    opener(facet.text(members[0]).slice(0, 200) || EMPTY),
    members[0].model,
    members.length.toLocaleString("en"),
    ...columns.map(([, of]) => meanOf(members, of)),
    commonest(members.flatMap(kindsOf)).slice(0, 1).map(([kind, n]) => [flagChip(kind), ` ${n}`]),
  ];
  const names = [facet.label, "Written by", "Rows", ...columns.map(([label]) => label), "Commonest flag"];
  const means = table(names, groups.slice(0, SHOWN_GROUPS).map(line), 2);
  for (const [i, node] of [...means.tBodies[0].rows].entries()) node.onclick = () => onPick(facet.text(groups[i][0]));
  return card("in-groups", `Means by ${facet.label}`, [
    scroller("Groups", means),
    hint(
      groups.length > SHOWN_GROUPS && `The first ${SHOWN_GROUPS} of ${groups.length} groups. `,
      "Of the rows that pass the filters. Click a group to see only its rows, and again for all.",
    ),
  ]);
}
