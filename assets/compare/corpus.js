/* The Compare tab's corpus. The results stay here, and the server makes tables of them. */
import { CorpusRunner, downloadCsv, lightProblems, newRun } from "../corpus/runner.js";
import { h, put } from "../shared/dom.js";
import { button, card, chart, field, fileButton, select } from "../shared/parts.js";
import { asker } from "../shared/transfer.js";

const REDRAW_MS = 5000;

/** @param {Part} part */
export const start = (part, about) => new CorpusPanel(part, about);

/** The values of the controls above, which are Gradio's. */
const readChoices = (trigger) =>
  new Promise((resolve) => {
    document.addEventListener("compare-choices", ({ detail }) => resolve(detail), { once: true });
    trigger("submit");
  });

class CorpusPanel {
  constructor({ root, server, trigger }, { uploads, metrics, published }) {
    this.ask = asker(server);
    this.trigger = trigger;
    this.published = published;
    this.runner = new CorpusRunner(this.ask, uploads, {
      onRows: (name, rows) => this.start(name, rows),
      onBusy: (running) => (this.starters.disabled = running),
    });
    const { attempt, columns, progress, message } = this.runner;
    const upload = attempt((file) => this.runner.upload(file));
    const again = attempt(() => this.start(this.runner.name, this.runner.rows));
    const save = attempt(() => this.save());
    this.again = button("Run again", again, "", { disabled: "" });
    this.download = button("Download CSV", save, "", { disabled: "" });
    this.starters = h("fieldset.ui-row", { "aria-label": "New runs" }, [
      fileButton("Upload a corpus", upload, "ui-primary"),
      this.again,
    ]);
    this.tables = h("div", { id: "corpus-report" });
    this.tables.innerHTML = published; // htpy has escaped every text in it
    this.metric = select(Object.entries(metrics));
    this.metric.onchange = () => this.drawGraph();
    this.plot = h("div");
    const graph = card("", null, field("Article by article", this.metric), this.plot);
    this.graph = h("div.ui-tab.ui-stack.in-tab", { id: "corpus-graph", hidden: "" }, graph);
    const actions = h("div.ui-row", this.starters, this.download);
    put(root, h("div.ui-tab.ui-stack.in-tab", actions, columns, progress, message), this.tables, this.graph);
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  async start(name, rows) {
    const [run, choices] = [newRun(name, rows), await readChoices(this.trigger)];
    await this.ask("check_choices", choices); // a bad one shouldn't cost the last results
    this.run = run;
    this.nextDrawing = 0;
    this.again.disabled = this.download.disabled = false;
    this.show({ tables: this.published, graphs: {} });
    const missing = () => run.rows.filter((line) => line.unavailable);
    await this.runner.start(run, {
      work: (row) => {
        const unavailable = Object.fromEntries(missing().map((l) => [l.model, l.unavailable]));
        return this.ask("compare_article", { row, choices, unavailable });
      },
      onRow: () => {
        this.unsaved = true;
        // One that fails is made good by the next.
        if (run.waiting.length && Date.now() > this.nextDrawing) this.draw().catch(() => {});
      },
      onEnd: () => this.draw(),
    });
  }

  /** The bootstrap takes its time, so a long run's tables are drawn less often. */
  async draw() {
    const [{ run }, began] = [this, Date.now()];
    const turn = (this.turn = {});
    this.nextDrawing = Infinity;
    try {
      const rows = run.rows.map(({ summary, columns, ...line }) => line);
      const report = await this.ask("corpus_report", { rows, problems: lightProblems(run) });
      if (turn === this.turn && run === this.run) this.show(report);
    } finally {
      this.nextDrawing = Date.now() + Math.max(REDRAW_MS, 10 * (Date.now() - began));
    }
  }

  show({ tables, graphs }) {
    this.tables.innerHTML = tables;
    this.graphs = graphs;
    this.drawGraph();
  }

  drawGraph() {
    const graph = this.graphs[this.metric.value];
    const label = `${this.metric.selectedOptions[0].text} of each article, by model`;
    this.graph.hidden = !graph;
    put(this.plot, graph && chart(label, graph.data, graph.layout));
  }

  async save() {
    const { run } = this;
    const rows = [...run.rows];
    const table = await this.ask("export_csv", { rows, problems: lightProblems(run) });
    downloadCsv("comparison.csv", table);
    this.unsaved = run !== this.run || rows.length < run.rows.length;
  }
}
