/* The run's table, with its filters and its totals. */
import { count, facts, h, put, redraw, sum } from "../shared/dom.js";
import { button, card, field, heading, hint, meter, options, scroller, select } from "../shared/parts.js";
import { STAGE_COLOURS } from "./blame.js";
import { EMPTY, facetsOf, groupsCard, meanColumns, meanOf, valueId } from "./groups.js";
import { byId, counted, figure, flagChips, oracleRouge, Pager, readable } from "./parts.js";

const PAGE_ROWS = 50;
const COLUMN_METRICS = ["faithfulness", "coverage", "rouge1"]; // and the one picked under "Score"
const OWN_COLUMNS = 2; // shown in the table, beside those that it is filtered or grouped by

export class RunTable {
  constructor(about, onOpen) {
    this.about = about;
    this.onOpen = onOpen;
    const refilter = () => this.refresh(0);
    const any = (label, names) => [["", label], ...names.map((name) => [name, readable(name)])];
    const bound = (placeholder) =>
      h("input", { type: "number", placeholder, "aria-label": `Score ${placeholder}` });
    this.search = h("input", { type: "search", placeholder: "any text" });
    this.flag = select([]);
    this.stage = select(any("all rows", Object.keys(about.stages)));
    this.rounds = select([]);
    this.tag = select([]);
    this.metric = select([]);
    this.column = select([]);
    this.value = select([]);
    this.group = select([]);
    this.column.addEventListener("input", () => (this.value.value = ""));
    const [low, high] = [bound("from"), bound("to")];
    this.filters = [this.search, this.flag, this.stage, this.rounds, this.tag, low, high, this.value];
    this.clear = button("Clear filters", () => (this.reset(), refilter()), "ui-small");

    this.head = h("tr");
    this.body = h("tbody");
    this.scroller = scroller("Rows", h("table", h("thead", this.head), this.body));
    this.pager = new Pager(PAGE_ROWS, (first, last) =>
      this.drawRows(this.shown.slice(first, last)),
    );
    this.tally = h("span.ui-hint.in-tally", { role: "status" });
    const filters = h("div.ui-row.ui-fields", { oninput: refilter }, [
      field("Search", this.search, "in-grows"),
      field("Flag", this.flag),
      field("Blame", this.stage),
      field("Rounds", this.rounds),
      field("Tag", this.tag),
      h("div.in-range", field("Score", this.metric), low, high),
      h("div.in-range", field("Column", this.column), field("Value", this.value)),
      field("Group by", this.group),
    ]);
    const how = hint("· Click a row to open it below, or a column’s name to sort.");
    const foot = h("div.ui-row", this.tally, this.clear, how, this.pager.node);
    this.totals = card("in-totals", null);
    this.grouping = h("div");
    const pair = h("div.in-pair", card("in-table", null, filters, this.scroller, foot), this.totals);
    this.nodes = [pair, this.grouping];
  }

  reset() {
    for (const control of this.filters) control.value = "";
  }

  /** @param {Row[]} rows */
  load(rows) {
    this.rows = rows;
    this.order = this.current = null;
    this.reset();
    for (const control of [this.metric, this.column, this.group]) put(control).dataset.offered = "";
    this.refresh(0);
    this.scroller.scrollTop = 0;
  }

  /** Those with nothing in them are left out. @returns {Column[]} */
  columns() {
    const { metrics } = this.about;
    const stage = this.stage.value;
    const number = (label, key, show = figure) => ({
      label,
      key,
      style: "ui-figure",
      cell: (row) => show(key(row)),
    });
    const blamed = (row) =>
      row.blame && (stage ? (row.blame.counts[stage] ?? 0) : sum(Object.values(row.blame.counts)));
    const scores = [...new Set([...COLUMN_METRICS, this.metric.value])];
    /** @type {Column[]} */
    const all = [
      {
        label: "Id",
        key: (row) => `${row.id}`,
        cell: (row) => h("button.ui-clipped.in-open", { title: row.id }, `${row.id}`),
      },
      {
        label: "Summary",
        key: (row) => row.summary,
        cell: (row) => [row.what_if && [h("span.ui-chip", "what if"), " "], row.summary.slice(0, 200)],
        style: "in-wide",
      },
      { label: "Flags", key: (row) => row.flags.length, cell: flagChips, falling: true },
      ...scores.map((name) => number(metrics[name], (row) => row.scores[name])),
      { ...number("Oracle", oracleRouge), title: "ROUGE-1 from oracle keywords" },
      number(
        "Rounds",
        (row) => row.rounds,
        (rounds) => `${rounds ?? "–"}`,
      ),
      {
        label: "Blame",
        key: blamed,
        cell: (row) => row.blame && [blameBar(row.blame), ` ${blamed(row)}`],
        falling: true,
        title: stage ? `Words ${readable(stage)}` : "Missed and wrong words",
      },
      { label: "Notes", key: (row) => [...row.tags, row.note].join("") || null, cell: noteChips },
    ];
    const filled = all.filter(({ key }, i) => i < 3 || this.rows.some((row) => key(row) != null));
    const picked = [this.column.value, this.group.value, this.metric.value];
    const own = this.facets.filter(
      (facet, i) => facet.own && (i < OWN_COLUMNS || picked.includes(facet.id)),
    );
    const column = ({ id, label, text, key, numeric }) => ({
      ...{ id, label, key, style: numeric ? "ui-figure" : "" },
      cell: (row) => h("span.ui-clipped.in-cell", { title: text(row).slice(0, 300) }, text(row).slice(0, 80)),
    });
    return filled.toSpliced(1, 0, ...own.map(column)).map((each) => ({ id: each.label, ...each }));
  }

  facet(control) {
    return this.facets.find(({ id }) => id === control.value);
  }

  passes() {
    const [search, flag, stage, rounds, tag, low, high, value] = this.filters.map(({ value }) => value);
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const flagged = ({ flags }) =>
      ({ "*": flags.length, "-": !flags.length })[flag] ??
      flags.some(({ kind, edit }) => kind === flag || edit?.kind === flag);
    const found = (row) => {
      const own = Object.values(row.columns);
      const text = `${row.id} ${row.summary} ${row.note} ${row.tags} ${own}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const inRange = (score) =>
      score != null && score >= +(low || -Infinity) && score <= +(high || Infinity);
    const column = this.facet(this.column);
    const scoreOf = this.facet(this.metric)?.key ?? ((row) => row.scores[this.metric.value]);
    return (row) =>
      (!value || valueId(column.text(row)) === value) &&
      (!flag || flagged(row)) &&
      (!stage || row.blame?.counts[stage] > 0) &&
      (!rounds || `${row.rounds}` === rounds) &&
      (!tag || row.tags.includes(tag)) &&
      (!(low || high) || inRange(scoreOf(row))) &&
      (!words.length || found(row));
  }

  refresh(page) {
    this.offerChoices();
    this.cells = this.columns();
    this.shown = this.rows.filter(this.passes());
    const sorted = this.cells.find(({ id }) => id === this.order?.id);
    if (sorted) {
      const keys = new Map(this.shown.map((row) => [row, sorted.key(row)]));
      this.shown.sort((one, other) => {
        const [a, b] = [keys.get(one), keys.get(other)];
        if (a == null || b == null) return Number(a == null) - Number(b == null);
        return this.order.sign * (typeof a === "string" ? byId.compare(a, b) : a - b);
      });
    }
    const filtered = this.filters.some((control) => control.value);
    this.tally.textContent =
      (filtered ? `${this.shown.length.toLocaleString("en")} of ` : "") +
      count(this.rows.length, "row");
    this.clear.hidden = !filtered;
    this.drawHead();
    this.pager.show(this.shown.length, page);
    this.drawTotals();
    this.drawGroups();
  }

  /** Fills the filters' lists from the rows. */
  offerChoices() {
    const found = (control, of, id = (name) => name) => {
      const names = this.rows.flatMap(of);
      const labels = new Map(names.map((name) => [id(name), name.slice(0, 60) || EMPTY]));
      if (control.value) labels.set(control.value, control.selectedOptions[0].text);
      const sorted = [...labels].sort(([a], [b]) => byId.compare(a, b));
      offer(control, [["", "all"], ...sorted]);
    };
    found(this.rounds, (row) => (row.rounds == null ? [] : `${row.rounds}`));
    found(this.tag, (row) => row.tags);
    const saved = this.rows.flatMap(({ flags }) => flags.map(({ kind }) => kind));
    this.kinds = [...new Set([...Object.keys(this.about.kinds), ...saved])];
    const kinds = this.kinds.map((kind) => [kind, readable(kind)]);
    const edits = this.about.edits.map((edit) => [edit, `a faulty ${edit}`]);
    offer(this.flag, [["", "all rows"], ...kinds, ...edits, ["*", "any flag"], ["-", "no flag"]]);

    this.facets = facetsOf(this.rows);
    const named = (facets) => facets.map(({ id, label }) => [id, label]);
    const numeric = named(this.facets.filter(({ numeric }) => numeric));
    offer(this.metric, [...Object.entries(this.about.metrics), ...numeric]);
    offer(this.column, named(this.facets));
    offer(this.group, [["", "nothing"], ...named(this.facets)]);
    found(this.value, this.facet(this.column).text, valueId);
  }

  drawHead() {
    const cells = this.cells.map(({ id, label, style = "", falling, title }) => {
      const sign = this.order?.id === id ? this.order.sign : 0;
      const onclick = () => {
        this.order = { id, sign: sign ? -sign : falling ? -1 : 1 };
        this.refresh(0);
      };
      const sort = sign !== 0 && (sign > 0 ? "ascending" : "descending");
      const sorter = h("button.ui-clipped", { title, onclick }, label);
      return h(`th.${style}`, { scope: "col", "aria-sort": sort }, sorter);
    });
    redraw(this.head, cells);
  }

  drawRows(rows) {
    const line = (row) => {
      const cells = this.cells.map(({ cell, style = "" }) => h(`td.${style}`, cell(row)));
      const current = row === this.current && "true";
      return h("tr", { onclick: () => this.onOpen(row, true), "aria-current": current }, cells);
    };
    const reason = this.rows.length ? "No row passes these filters." : "No rows yet.";
    const none = h("tr", h("td.ui-hint", { colspan: this.cells.length }, reason));
    redraw(this.body, rows.length ? rows.map(line) : none);
  }

  mark(current) {
    this.current = current;
    this.pager.show(this.shown.length);
  }

  /** The row before or after the open one, in the table's current order. */
  neighbour(by) {
    const at = this.shown.indexOf(this.current) + by;
    if (this.shown[at]) this.pager.show(this.shown.length, Math.floor(at / PAGE_ROWS));
    return this.shown[at];
  }

  /** Of the rows that pass the filters. */
  drawTotals() {
    const { edits, stages, metrics } = this.about;
    const rows = counted(this.shown);
    const means = meanColumns(metrics, rows).map(([label, of]) => [label, meanOf(rows, of)]);
    const apart = this.shown.length - rows.length;
    const flagged = (row, kind) => +row.flags.some((flag) => flag.kind === kind);
    const faults = (row, kind) => row.flags.filter(({ edit }) => edit?.kind === kind).length;
    const blamed = (row, stage) => row.blame?.counts[stage] ?? 0;
    redraw(this.totals, [
      h("div", [
        heading(`Means of ${count(rows.length, "row")}`),
        facts(means),
        apart > 0 && hint(`Without ${count(apart, "“What if?” row")}.`),
      ]),
      this.bars("Rows with each flag", this.kinds, flagged, this.flag),
      this.rows.some((row) => row.flags.some(({ edit }) => edit)) &&
        this.bars("Faults by kind of edit", edits, faults, this.flag),
      this.rows.some((row) => row.blame) &&
        this.bars("Words blamed on each stage", Object.keys(stages), blamed, this.stage),
    ]);
  }

  drawGroups() {
    const facet = this.facet(this.group);
    const onPick = (text) => {
      const off = this.column.value === facet.id && this.value.value === valueId(text);
      [this.column.value, this.value.value] = [facet.id, ""];
      this.offerChoices();
      this.value.value = off ? "" : valueId(text);
      this.refresh(0);
    };
    redraw(this.grouping, facet && groupsCard(counted(this.shown), facet, this.about, onPick));
  }

  /** A bar for each name, of the rows' total `of(row, name)`. A click toggles it in `filter`. */
  bars(title, names, of, filter) {
    const totals = names.map((name) => sum(counted(this.shown).map((row) => of(row, name))));
    const bar = (name, i) => {
      const onclick = () => {
        filter.value = filter.value === name ? "" : name;
        this.refresh(0);
      };
      const style = `--ek-colour: ${STAGE_COLOURS[name] ?? "var(--ek-flag)"}`;
      const parts = [h("span", readable(name)), meter(totals[i] / Math.max(1, ...totals))];
      return h("button.in-bar", { onclick, style }, parts, totals[i].toLocaleString("en"));
    };
    return h("div", heading(title), names.map(bar));
  }
}

/** Gives a list its options. One that is open must stay as it is, so only a change redraws it. */
function offer(control, pairs) {
  const [{ value }, offered] = [control, JSON.stringify(pairs)];
  if (control.dataset.offered === offered) return;
  put(control, options(pairs)).dataset.offered = offered;
  if (pairs.some(([id]) => id === value)) control.value = value;
}

const noteChips = ({ tags, note }) =>
  h(
    "span.ui-clipped.in-noted",
    { title: note },
    tags.map((tag) => [h("span.ui-chip", tag), " "]),
    note.slice(0, 80),
  );

function blameBar({ counts }) {
  const stages = Object.keys(STAGE_COLOURS).filter((stage) => counts[stage]);
  const title = stages.map((stage) => `${readable(stage)} ${counts[stage]}`).join(", ");
  const part = (stage) =>
    h("i", { style: `flex: ${counts[stage]}; background: ${STAGE_COLOURS[stage]}` });
  return h("span.in-stack", { title }, stages.map(part));
}
