/* The controls that choose which rows the table shows. */
import { h, put } from "../shared/dom.js";
import { readable } from "../shared/flags.js";
import { field, options, select } from "../shared/parts.js";
import { EMPTY, facetsOf } from "./groups.js";
import { byId, commonest, kindsOf } from "./parts.js";

export const valueId = (text) => `=${text}`; // in a list, where "" stands for all
export const faultsOf = ({ flags }) => flags.flatMap(({ edit }) => (edit ? `faulty ${edit.kind}` : []));

/** By a list's label, what a row has of it: pairs of a value and a count. */
const COUNTS = {
  Flag: (row) => commonest([...kindsOf(row), ...faultsOf(row), row.flags.length ? "*" : "-"]),
  Blame: ({ blame }) => Object.entries(blame?.counts ?? {}),
  Rounds: ({ rounds }) => (rounds == null ? [] : [[`${rounds}`, 1]]),
  Tag: ({ tags }) => commonest(tags),
};
const LABELS = {
  Flag: (kind) => ({ "*": "any flag", "-": "no flag" })[kind] ?? readable(kind),
  Blame: readable,
  Value: (id) => id.slice(1, 60) || EMPTY,
};

export class Filters {
  metric = select([]);
  column = select([]);
  group = select([]);

  constructor(metrics, oninput) {
    this.metrics = metrics;
    this.counts = { ...COUNTS, Value: (row) => [[valueId(this.facet(this.column).text(row)), 1]] };
    this.lists = Object.fromEntries(Object.keys(this.counts).map((label) => [label, select([])]));
    this.column.addEventListener("input", () => (this.lists.Value.value = ""));
    this.search = h("input", { type: "search", placeholder: "any text" });
    this.bounds = ["from", "to"].map((end) => h("input", { type: "number", placeholder: end, "aria-label": `Score ${end}` }));
    this.controls = [this.search, ...this.bounds, ...Object.values(this.lists)];
    this.node = h("div.ui-row.ui-fields", { oninput }, [
      field("Search", this.search, "ui-grows"),
      Object.keys(COUNTS).map((label) => field(label, this.lists[label])),
      h("div.ui-row.ui-fields", field("Score", this.metric), this.bounds),
      h("div.ui-row.ui-fields", field("Column", this.column), field("Value", this.lists.Value)),
      field("Group by", this.group),
    ]);
  }

  facet(control) {
    return this.facets.find(({ id }) => id === control.value);
  }

  /** Fills the lists from the rows. @param {Row[]} rows */
  offer(rows) {
    this.facets = facetsOf(rows);
    const named = (facets) => facets.map(({ id, label }) => [id, label]);
    offer(this.metric, [...Object.entries(this.metrics), ...named(this.facets.filter(({ numeric }) => numeric))]);
    offer(this.column, named(this.facets));
    offer(this.group, [["", "nothing"], ...named(this.facets)]);
    for (const [label, list] of Object.entries(this.lists)) {
      const found = rows.flatMap((row) => this.counts[label](row).map(([value]) => value));
      const values = [...new Set([list.value, ...found])].filter(Boolean).sort(byId.compare);
      offer(list, [["", "all"], ...values.map((value) => [value, LABELS[label]?.(value) ?? value.slice(0, 60)])]);
    }
  }

  /** @param {Row[]} rows */
  passing(rows) {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = (row) => `${row.id} ${row.summary} ${row.note} ${row.tags} ${Object.values(row.columns)}`.toLowerCase();
    const [low, high] = this.bounds.map(({ value }) => value);
    const inRange = (score) => score != null && score >= +(low || -Infinity) && score <= +(high || Infinity);
    const scoreOf = this.facet(this.metric)?.key ?? ((row) => row.scores[this.metric.value]);
    const chosen = Object.entries(this.lists).flatMap(([label, { value }]) => (value ? { label, value } : []));
    return rows.filter(
      (row) =>
        chosen.every(({ label, value }) => this.counts[label](row).some(([name, n]) => name === value && n > 0)) &&
        (!(low || high) || inRange(scoreOf(row))) &&
        words.every((word) => textOf(row).includes(word)),
    );
  }
}

/** Gives a list its options. One that is open must stay as it is, so only a change redraws it. */
function offer(control, pairs) {
  const [{ value }, offered] = [control, JSON.stringify(pairs)];
  if (control.dataset.offered === offered) return;
  put(control, options(pairs)).dataset.offered = offered;
  control.value = pairs.some(([id]) => id === value) ? value : pairs[0][0];
}
