/* The Inspect tab: the run, where it comes from and where it goes. */
import { CorpusRunner, downloadCsv, newRun } from "../corpus/runner.js";
import { count, h, put, scrolling } from "../shared/dom.js";
import { button, card, doubt, field, fileButton, hint, problem, select } from "../shared/parts.js";
import { asker, download } from "../shared/transfer.js";
import { corpusOf, remarksOf } from "./again.js";
import { runDifference } from "./difference.js";
import { lightRun, readRun } from "./files.js";
import { counted, modelsOf, notesOf } from "./parts.js";
import { RowView } from "./row.js";
import { RunTable } from "./table.js";

const SHOWN_NOTES = 3; // of a run's warnings; each row shows all of its own

/** @param {Part} part */
export const start = ({ root, server }) => new Inspector(root, asker(server));

class Inspector {
  /** @param {HTMLElement} root @param {Ask} ask */
  constructor(root, ask) {
    this.root = root;
    this.ask = ask;
    root.className = "ui-tab ui-stack in-tab";
    this.unsaved = new WeakSet(); // runs with rows or notes that no file holds
    put(root, hint("Opening the examples…"));
    ask("opening", {}).then(
      (about) => this.build(about),
      (error) => put(root, problem(error.message)),
    );
    addEventListener("beforeunload", (event) => {
      if ([this.run, this.other].some((run) => this.unsaved.has(run))) event.preventDefault();
    });
  }

  build(about) {
    this.about = about;
    this.runner = new CorpusRunner(this.ask, about.uploads, {
      onRows: (name, rows) => this.runRows(name, rows),
      onBusy: (running) => {
        for (const fields of [this.starters, this.openers, this.form]) fields.disabled = running;
        this.difference.inert = running;
      },
    });
    const { attempt, columns, progress, message } = this.runner;
    const action = (label, act, ...more) => button(label, attempt(act), ...more);
    const fileAction = (label, act, ...more) => fileButton(label, attempt(act), ...more);
    this.table = new RunTable(about, (row, scroll) => this.open(row, scroll));
    this.view = new RowView(this.ask, about, {
      onStep: (by) => this.open(this.table.neighbour(by)),
      onNote: () => this.changed(),
      onKeep: (row, beside) => this.add(row, this.run.rows.indexOf(beside) + 1),
    });
    this.model = select([["", "by language"], ...about.models.map((name) => [name, name])]);
    this.start = select([
      ["keywords", "article order"],
      ["ranked", "by rank"],
      ["shuffled", "shuffled"],
      ["empty", "empty"],
    ]);
    this.words = h("input", {
      type: "number",
      min: 1,
      max: about.limits.words,
      placeholder: "model’s",
    });
    this.title = h("h2.ui-clipped");
    this.state = h("span.ui-hint");
    this.saveOther = action("Save it", () => this.save(this.other), "ui-small");
    this.notes = h("div.ui-lines.in-notes");
    this.problems = h("div.in-problems");
    this.difference = h("div");
    this.form = this.articleForm();

    const again = { title: "Have the model on the left summarise these articles, and compare" };
    this.starters = h("fieldset.ui-row.in-filters", { "aria-label": "New runs" }, [
      field("Model", this.model),
      field("Starting draft", this.start),
      field("Words", this.words, "in-short"),
      fileAction("Run a corpus", (file) => this.runCorpus(file), "ui-primary"),
      action("Run again", () => this.runAgain(), "", again),
      button("Add an article", () => this.toggleForm()),
    ]);
    this.openers = h("fieldset.ui-row", { "aria-label": "Saved runs" }, [
      fileAction("Open a run", async (file) => {
        if (this.replace(await readRun(file, about))) put(columns);
      }),
      fileAction("Compare with…", async (file) =>
        this.compare(this.run, await readRun(file, about)),
      ),
    ]);
    const savers = [
      action("Save the run", () => this.save(this.run)),
      action("Export CSV", () => this.exportCsv()),
    ];
    const formats = hint(
      "A corpus is a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file with a column “text”, and optionally “summary” (the reference, or a list of “references”) and “candidate” (another system’s summary). If yours have other names, you pick them next. Any other column stays with its row.",
    );
    const top = card("in-top", null, [
      h("div.ui-row.in-head", [
        h("div.ui-row.in-title", this.title, this.state, this.saveOther),
        h("div.ui-row", this.openers, savers),
      ]),
      h("div.ui-row.ui-ruled.in-head", this.starters, formats),
      columns,
      this.form,
      progress,
      message,
      this.notes,
      this.problems,
    ]);
    put(this.root, top, this.difference, this.table.nodes, this.view.node);
    this.show(about.example);
  }

  // ---- The run on show ----

  /** @param {Run} run @param {Run | null} other */
  show(run, other = null) {
    this.run = run;
    this.other = other;
    this.runner.progress.hidden = true;
    put(this.difference);
    this.table.load(run.rows);
    this.describe();
    if (run.rows.length) this.open(run.rows[0]);
    else this.view.close();
  }

  /** Whether the visitor is content to lose these runs. */
  mayDrop(...runs) {
    const lost = runs.find((run) => this.unsaved.has(run));
    return !lost || confirm(`“${lost.name}” has rows or notes that aren’t saved. Drop them?`);
  }

  replace(run) {
    if (!this.mayDrop(this.run, this.other)) return false;
    this.show(run);
    return true;
  }

  describe() {
    const { name, problems, waiting, partial } = this.run;
    const rows = counted(this.run.rows);
    const apart = this.run.rows.length - rows.length;
    this.saveOther.hidden = !this.unsaved.has(this.other);
    this.title.textContent = name;
    this.state.textContent = [
      count(rows.length, "row"),
      apart > 0 && count(apart, "“What if?” row"),
      waiting.length > 0 && `${waiting.length.toLocaleString("en")} not run yet`,
      partial && "partial",
      modelsOf(this.run),
      this.unsaved.has(this.run) && "not saved",
      !this.saveOther.hidden && `the other run, “${this.other.name}”, is not saved`,
    ]
      .filter(Boolean)
      .join(" · ");
    const notes = rows.flatMap((row) => notesOf(row, this.about.metrics));
    const commonest = [...Map.groupBy(notes, (note) => note)]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, SHOWN_NOTES)
      .map(([note, all]) => doubt(`${all.length} of ${count(rows.length, "row")}: ${note}`));
    put(this.notes, commonest);
    if (this.listed?.run === this.run && this.listed.count === problems.length) return;
    this.listed = { run: this.run, count: problems.length };
    const items = problems.map(({ id, error }) => h("li", `Row ${id}: ${error}`));
    const summary = h("summary", `${count(items.length, "row")} gave no summary`);
    const list = h("details", { open: items.length < 4 && "" }, summary, h("ul.ui-hint", items));
    put(this.problems, items.length > 0 && list);
  }

  changed() {
    this.unsaved.add(this.run);
    this.describe();
    this.table.refresh();
  }

  async open(row, scroll) {
    if (!row) return;
    this.table.mark(row);
    await this.view.open(row);
    if (scroll) this.view.node.scrollIntoView({ behavior: scrolling() });
  }

  /** One more row, under an id that no other has. @param {Row} row */
  add(row, at = this.run.rows.length) {
    const [ids, { id }] = [new Set(this.run.rows.map((other) => `${other.id}`)), row];
    for (let n = 2; ids.has(`${row.id}`); n++) row.id = `${id} (${n})`;
    this.run.rows.splice(at, 0, row);
    this.changed();
    this.open(row, true);
  }

  // ---- New runs ----

  settings() {
    if (!this.words.checkValidity())
      throw new Error(
        `The length must be a whole number of words from 1 to ${this.about.limits.words}.`,
      );
    return {
      model: this.model.value,
      start: this.start.value,
      words: this.words.value ? this.words.valueAsNumber : null,
    };
  }

  async runCorpus(file) {
    this.settings(); // a bad one shouldn't cost the upload
    await this.runner.upload(file);
  }

  async runRows(fileName, rows) {
    const settings = this.settings();
    const run = { ...this.about.file, ...newRun(fileName.replace(/\.\w+(\.gz)?$/i, ""), rows) };
    if (this.replace(run)) await this.work(settings);
  }

  /** The model summarises every article, and the run on show becomes the one to compare with. */
  async runAgain() {
    const [settings, { run }] = [this.settings(), this];
    const rows = corpusOf(run).map(({ candidate, ...row }) => ({
      ...row,
      ...(settings.model === "lead" && { keywords: null }),
    }));
    const again = {
      ...this.about.file,
      ...newRun(`${run.name.replace(/, again$/, "")}, again`, rows),
    };
    if (!this.mayDrop(this.other)) return;
    this.show(again, run);
    await this.work(settings);
  }

  async work(settings) {
    const { run } = this;
    await this.runner.start(run, {
      work: async ({ earlier, ...row }) => {
        const found = await this.ask("inspect_article", { row, ...settings });
        return { ...found, ...remarksOf(earlier, found) };
      },
      onRow: () => {
        this.changed();
        if (!this.view.row) this.open(run.rows[0]);
      },
      onEnd: async () => {
        if (this.other && run.rows.length) await this.compare(run, this.other);
      },
    });
  }

  articleForm() {
    const area = (rows, placeholder) => h("textarea", { rows, placeholder });
    this.article = area(6, "In English or Korean");
    const reference = area(2, "Optional. It adds ROUGE and blame.");
    const candidate = area(2, "Optional. It is flagged in place of the model’s.");
    const status = h("span.ui-hint", { role: "status" });
    const inspect = this.runner.attempt(async () => {
      const row = {
        id: "pasted",
        text: this.article.value,
        summary: reference.value,
        candidate: candidate.value.trim() || null,
      };
      const settings = this.settings();
      this.form.disabled = true;
      status.textContent = "Working… The first run waits for the models to load.";
      try {
        this.add(await this.ask("inspect_article", { row, ...settings, alone: true }));
      } finally {
        this.form.disabled = false;
        status.textContent = "";
      }
    });
    return h("fieldset.in-halves.in-form", { hidden: "", "aria-label": "An article of your own" }, [
      field("Article to inspect", this.article),
      h(
        "div.ui-lines",
        field("Its reference", reference),
        field("Someone else’s summary", candidate),
        h("div.ui-row", button("Inspect it", inspect, "ui-primary"), status),
      ),
    ]);
  }

  /** It comes filled with the Summarize tab's article. */
  toggleForm() {
    this.form.hidden = !this.form.hidden;
    this.article.value ||= document.querySelector("#article")?.querySelector("textarea").value ?? "";
    if (!this.form.hidden) this.article.focus();
  }

  // ---- Saving and comparing ----

  fileName(run, suffix) {
    return (run.name.replace(/[^\p{L}\p{N}.]+/gu, "-").toLowerCase() || "run") + suffix;
  }

  save(run) {
    download(this.fileName(run, ".run.json"), "application/json", JSON.stringify(run), "\n");
    this.unsaved.delete(run);
    this.describe();
  }

  async exportCsv() {
    const table = await this.ask("export_csv", lightRun(this.run));
    downloadCsv(this.fileName(this.run, ".csv"), table);
  }

  async compare(run, other) {
    const rows = [...run.rows]; // as they are now: more may be added
    const both = { first: lightRun(run), second: lightRun(other) };
    const found = await this.ask("compare_with", both);
    if (![this.run, this.other].includes(other) && !this.mayDrop(this.other)) return;
    if (run !== this.run) this.show(run);
    this.other = other;
    this.describe();
    const onClose = () => {
      if (!this.mayDrop(other)) return;
      this.other = null;
      this.describe();
      put(this.difference);
    };
    const onSwap = this.runner.attempt(() => this.compare(other, run));
    const onOpen = (row) => this.open(row, true);
    const handlers = { onOpen, onSwap, onClose };
    put(this.difference, runDifference({ ...run, rows }, other, found, this.about, handlers));
  }
}
