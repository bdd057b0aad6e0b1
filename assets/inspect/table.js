/* The run's table, and the totals of the rows that pass its filters. */
import { count, facts, h, redraw, sum } from "../shared/dom.js";
import { readable } from "../shared/flags.js";
import { button, card, heading, hint, meter, scroller } from "../shared/parts.js";
import { STAGE_COLOURS } from "./blame.js";
import { Filters, faultsOf, valueId } from "./filters.js";
import { groupsCard, meanColumns, meanOf } from "./groups.js";
import { byId, counted, figure, flagChips, kindsOf, opener, oracleRouge, pager } from "./parts.js";

const PAGE_ROWS = 50;
const COLUMN_METRICS = ["faithfulness", "coverage", "rouge1"]; // and the one picked under "Score"
const OWN_COLUMNS = 2; // shown in the table, beside those that it is filtered or grouped by

const clipped = (text, ...before) => h("span.ui-clipped", { title: text.slice(0, 300) }, before, text.slice(0, 80));
const chip = (text) => [h("span.ui-chip", text), " "];
const number = (label, key, show = figure) => ({ label, key, style: "ui-figure", cell: (row) => show(key(row)) });
const whole = (n) => `${n ?? "–"}`;

export class RunTable {
  constructor(about, onOpen) {
    this.about = about;
    this.onOpen = onOpen;
    this.filters = new Filters(about.metrics, () => this.refresh(0));
    this.clear = button("Clear filters", () => this.reset(), "ui-small");
    this.head = h("tr");
    this.body = h("tbody");
    this.scroller = scroller("Rows", h("table", h("thead", this.head), this.body));
    this.pager = pager(PAGE_ROWS, (rows) => this.drawRows(rows));
    this.tally = h("span.ui-hint.in-tally", { role: "status" });
    const how = h("p.ui-hint.ui-grows", "· Click a row to open it below, or a column’s name to sort.");
    const foot = h("div.ui-row", this.tally, this.clear, how, this.pager);
    this.totals = card("in-totals", null);
    this.grouping = h("div");
    const pair = h("div.ui-stack.in-pair", card("in-table", null, this.filters.node, this.scroller, foot), this.totals);
    this.nodes = [pair, this.grouping];
  }

  reset() {
    for (const control of this.filters.controls) control.value = "";
    this.refresh(0);
  }

  /** @param {Row[]} rows */
  load(rows) {
    this.rows = rows;
    this.order = this.current = null;
    for (const list of this.filters.node.querySelectorAll("select")) list.selectedIndex = 0;
    this.reset();
    this.scroller.scrollTop = 0;
  }

  /** Those with nothing in them are left out. @returns {Column[]} */
  columns() {
    const { metric, column, group, lists, facets } = this.filters;
    const stage = lists.Blame.value;
    const blamed = ({ blame }) => blame && (stage ? (blame.counts[stage] ?? 0) : sum(Object.values(blame.counts)));
    const scores = [...new Set([...COLUMN_METRICS, metric.value])];
    const summary = (row) => [row.what_if && chip("what if"), row.summary.slice(0, 200)];
    /** @type {Column[]} */
    const all = [
      { label: "Id", key: (row) => `${row.id}`, cell: (row) => opener(row.id) },
      { label: "Summary", key: (row) => row.summary, cell: summary, style: "in-wide" },
      { label: "Flags", key: (row) => row.flags.length, cell: flagChips, falling: true },
      ...scores.map((name) => number(this.about.metrics[name], (row) => row.scores[name])),
      { ...number("Oracle", oracleRouge), title: "ROUGE-1 from oracle keywords" },
      number("Rounds", (row) => row.rounds, whole),
      { ...number("Blame", blamed, whole), falling: true, title: `Words ${readable(stage) || "missed or wrong"}` },
      { label: "Notes", key: (row) => row.tags + row.note || null, cell: (row) => clipped(row.note, row.tags.map(chip)) },
    ];
    const filled = all.filter(({ key }, i) => i < 3 || this.rows.some((row) => key(row) != null));
    const own = facets
      .filter(({ own, id }, i) => own && (i < OWN_COLUMNS || [column, group, metric].some(({ value }) => value === id)))
      .map((facet) => ({ ...facet, style: facet.numeric ? "ui-figure" : "", cell: (row) => clipped(facet.text(row)) }));
    return filled.toSpliced(1, 0, ...own).map((each) => ({ id: each.label, ...each }));
  }

  refresh(page) {
    this.filters.offer(this.rows);
    this.cells = this.columns();
    this.shown = this.filters.passing(this.rows);
    const sorted = this.cells.find(({ id }) => id === this.order?.id);
    if (sorted) {
      const keys = new Map(this.shown.map((row) => [row, sorted.key(row)]));
      this.shown.sort((one, other) => {
        const [a, b] = [keys.get(one), keys.get(other)];
        if (a == null || b == null) return Number(a == null) - Number(b == null);
        return this.order.sign * (typeof a === "string" ? byId.compare(a, b) : a - b);
      });
    }
    this.clear.hidden = !this.filters.controls.some((control) => control.value);
    const some = this.clear.hidden ? "" : `${this.shown.length.toLocaleString("en")} of `;
    this.tally.textContent = some + count(this.rows.length, "row");
    redraw(this.head, this.cells.map((column) => this.sorter(column)));
    this.pager.show(this.shown, page);
    this.drawTotals();
  }

  /** @param {Column} column */
  sorter({ id, label, style = "", falling, title }) {
    const sign = this.order?.id === id ? this.order.sign : 0;
    const onclick = () => {
      this.order = { id, sign: sign ? -sign : falling ? -1 : 1 };
      this.refresh(0);
    };
    const sort = sign !== 0 && (sign > 0 ? "ascending" : "descending");
    const arrow = sort && h("span", { "aria-hidden": "true" }, sign > 0 ? " ↑" : " ↓");
    return h(`th.${style}`, { scope: "col", "aria-sort": sort }, h("button.ui-clipped", { title, onclick }, label, arrow));
  }

  drawRows(rows) {
    const line = (row) => {
      const cells = this.cells.map(({ cell, style = "" }) => h(`td.${style}`, cell(row)));
      return h("tr", { onclick: () => this.onOpen(row, true), "aria-current": row === this.current && "true" }, cells);
    };
    const reason = this.rows.length ? "No row passes these filters." : "No rows yet.";
    redraw(this.body, rows.length ? rows.map(line) : h("tr", h("td.ui-hint", { colspan: this.cells.length }, reason)));
  }

  mark(current) {
    this.current = current;
    this.pager.show(this.shown);
  }

  /** The row before or after the open one, in the table's current order. */
  neighbour(by) {
    const at = this.shown.indexOf(this.current) + by;
    if (this.shown[at]) this.pager.show(this.shown, Math.floor(at / PAGE_ROWS));
    return this.shown[at];
  }

  /** Filters by a value of one of the lists, or no longer. */
  toggle(label, value) {
    const list = this.filters.lists[label];
    list.value = list.value === value ? "" : value;
    this.refresh(0);
  }

  drawTotals() {
    const [{ filters, about }, rows] = [this, counted(this.shown)];
    const bars = (title, label, values) => {
      const names = [...new Set(values)].sort();
      const found = Map.groupBy(rows.flatMap(filters.counts[label]), ([name]) => name);
      const totals = names.map((name) => sum((found.get(name) ?? []).map(([, n]) => n)));
      const bar = (name, i) => {
        const style = `--ek-colour: ${STAGE_COLOURS[name] ?? "var(--ek-flag)"}`;
        const parts = [readable(name), meter(totals[i] / Math.max(1, ...totals)), totals[i].toLocaleString("en")];
        return h("button.in-bar", { onclick: () => this.toggle(label, name), style }, parts);
      };
      return names.length > 0 && h("div", heading(title), names.map(bar));
    };
    const apart = this.shown.length - rows.length;
    redraw(this.totals, [
      heading(`Means of ${count(rows.length, "row")}`),
      facts(meanColumns(about.metrics, rows).map(([label, of]) => [label, meanOf(rows, of)])),
      apart > 0 && hint(`Without ${count(apart, "“What if?” row")}.`),
      bars("Rows with each flag", "Flag", this.rows.flatMap(kindsOf)),
      bars("Faults by kind of edit", "Flag", this.rows.flatMap(faultsOf)),
      bars("Words blamed on each stage", "Blame", this.rows.flatMap(({ blame }) => Object.keys(blame?.counts ?? {}))),
    ]);
    const facet = filters.facet(filters.group);
    const pick = (text) => {
      if (filters.column.value !== facet.id) [filters.column.value, filters.lists.Value.value] = [facet.id, ""];
      filters.offer(this.rows);
      this.toggle("Value", valueId(text));
    };
    redraw(this.grouping, facet && groupsCard(rows, facet, about, pick));
  }
}
