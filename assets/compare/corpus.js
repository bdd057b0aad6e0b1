/* The Compare tab's corpus. The results stay here, and the server works out their means. */
import { h, put } from "../shared/dom.js";
import { button, card, field, fileButton, hint, labelled, scroller, select, table } from "../shared/parts.js";
import { CorpusRunner, formats, newRun, withoutArticles } from "../shared/runner.js";
import { COLOURS, number, titleOf, withCode } from "./cards.js";
import { articleGraph } from "./charts.js";

const REDRAW_MS = 5000;
const SHOWN = 5; // notes, and problems
const PUBLISHED =
  "Kim and Kim’s figures, on 1,000 Korean news articles from AI Hub. They were not measured here, " +
  "and can’t be compared with scores on other articles.";
const METHOD =
  "Each cell is a mean over articles, above its 95% bootstrap interval. An empty summary counts as 0. " +
  "Other undefined scores are left out, and n then counts the rest.";

export class CorpusPanel {
  /** `kept` has an earlier visit's `run` and `corpus`. @param {import("./workbench.js").Workbench} bench */
  constructor(bench, kept) {
    this.bench = bench;
    const { metrics, limits, uploads } = bench.about;
    this.runner = new CorpusRunner(bench.ask, uploads, {
      onRead: () => this.start(),
      work: (row) => bench.ask("compare_article", { row, choices: this.run.settings, unavailable: this.missing() }),
      onRow: () => {
        bench.keeper.changed();
        // One that fails is made good by the next.
        if (this.run.waiting.length && Date.now() > this.nextDrawing) this.draw().catch(() => {});
      },
      onEnd: () => this.draw(),
    });
    const { attempt, starters } = this.runner;
    this.again = button("Run again", attempt(() => this.start()), "", { disabled: "" });
    const save = () => this.runner.saveCsv(`${this.run.name}-comparison`, { rows: this.run.rows, ...withoutArticles(this.run) });
    this.download = button("Download CSV", attempt(save), "", { disabled: "" });
    put(starters, fileButton("Upload a corpus", attempt((file) => this.runner.upload(file)), "ui-primary"), this.again);
    this.tables = h("div.ui-stack", { id: "corpus-report" });
    this.metric = select(Object.keys(COLOURS).map((metric) => [metric, metrics[metric]]));
    this.metric.onchange = () => this.drawGraph();
    this.graph = h("div", { id: "corpus-graph" });
    this.node = h("div.ui-stack.ui-ruled", { id: "corpus" }, [
      h("h2", "The paper’s tables, for your own corpus"),
      hint(formats(limits.rows), " Tables I and II need references. The models and settings above apply."),
      h("div.ui-row", starters, this.download),
      this.runner.nodes,
      this.tables,
      this.graph,
    ]);
    this.show({ tables: [], notes: [] });
    if (!kept?.run) return;
    this.runner.corpus = kept.corpus;
    this.hold(kept.run);
    attempt(() => this.draw())();
  }

  hold(run) {
    this.run = run;
    this.nextDrawing = 0;
    this.again.disabled = this.download.disabled = false;
    this.runner.hold(run);
  }

  async start() {
    const { form, choices, keeper } = this.bench;
    form.check();
    const run = newRun(this.runner.corpus, { ...choices });
    if (this.run?.rows.length && !confirm(`This replaces the results of ${this.run.name}. Go on?`)) return;
    this.hold(run);
    this.show({ tables: [], notes: [] });
    keeper.changed();
    await this.runner.go();
  }

  /** Why each model that turned out unavailable is so. */
  missing() {
    const lines = this.run?.rows.filter((line) => line.unavailable) ?? [];
    return Object.fromEntries(lines.map((line) => [line.model, line.unavailable]));
  }

  /** The bootstrap takes its time, so a long run's tables are drawn less often. */
  async draw() {
    const [{ run }, began] = [this, Date.now()];
    const { name, waiting } = run;
    const source = waiting.length ? `${name}, with ${waiting.length.toLocaleString("en")} not run yet` : name;
    const turn = (this.turn = {});
    this.nextDrawing = Infinity;
    try {
      const rows = run.rows.map(({ summary, columns, ...line }) => line);
      const report = await this.bench.ask("corpus_report", { rows });
      if (turn === this.turn && run === this.run) this.show(report, source);
    } finally {
      this.nextDrawing = Date.now() + Math.max(REDRAW_MS, 10 * (Date.now() - began));
    }
  }

  /** Table III comes first, beside the published one. */
  show({ tables, notes }, source) {
    const { metrics, published } = this.bench.about;
    const { rows = [], problems = [] } = this.run ?? {};
    const told = [
      ...Object.entries(this.missing()).map(([model, reason]) => `${model}: ${reason}`),
      ...notes.slice(0, SHOWN).map(([summaries, note]) => `${summaries}: ${labelled(note, metrics)}`),
      ...problems.slice(0, SHOWN).map(({ id, error }) => `Row ${id}: ${error}`),
    ];
    if (problems.length > SHOWN) told.push(`${problems.length - SHOWN} more problems are listed in the CSV.`);
    const theirs = Object.entries(published).map(([model, scores]) => [model, ...scores.map(number)]);
    const paper = frame("Table III, as published", PUBLISHED, table(["Model", "Max Sum", "MMR"], theirs));
    const ours = tables.map((means) => frame(means.title, source, meansTable(means)));
    const signatures = [...new Set(rows.map(({ scored }) => scored?.signature))].map((each) => h("small", each));
    put(this.tables, [
      told.length > 0 && h("ul.ui-hint.cmp-absent", told.map((text) => h("li", withCode(text)))),
      h("div.cmp-pair", ours.at(-1), paper),
      ours.slice(0, -1),
      ours.length > 0 && hint(METHOD, signatures),
    ]);
    this.drawGraph();
  }

  drawGraph() {
    const lines = this.run?.rows.filter((line) => line.scored) ?? [];
    const { value, text } = this.metric.selectedOptions[0];
    if (!lines.length) return put(this.graph);
    if (!this.graph.firstChild) put(this.graph, card("", null, field("Article by article", this.metric), h("div")));
    this.graph.firstChild.lastChild.replaceWith(articleGraph(lines, value, text));
  }
}

const frame = (title, source, figures) => card("cmp-table", null, h("h3", title), hint(source), scroller(title, figures));

function meansTable({ columns, rows, sizes }) {
  const cell = (articles) => (estimate) => {
    if (!estimate) return "undefined";
    const [mean, low, high, n] = estimate;
    const below = [low != null && `${number(low)}–${number(high)}`, n < articles && `n = ${n}`];
    return [number(mean), h("small", below.filter(Boolean).join(", "))];
  };
  const line = ([model, cells]) => [titleOf(model), sizes[model], ...cells.map(cell(sizes[model]))];
  return table(["Model", "Articles", ...columns], Object.entries(rows).map(line));
}
