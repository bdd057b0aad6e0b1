/* The Inspect tab: the run, where it comes from and where it goes. */
import { count, h, put, scrolling } from "../shared/dom.js";
import { summarizeArticle } from "../shared/form.js";
import { Keeper } from "../shared/keeper.js";
import { button, card, doubt, field, fileButton, hint, select } from "../shared/parts.js";
import { CorpusRunner, fileName, formats, newRun } from "../shared/runner.js";
import { download, openTab } from "../shared/transfer.js";
import { corpusOf, withEarlier } from "./again.js";
import { runDifference } from "./difference.js";
import { lightRun, readRun } from "./files.js";
import { commonest, counted, modelsOf, notesOf } from "./parts.js";
import { RowView } from "./row.js";
import { RunTable } from "./table.js";

const SHOWN_NOTES = 3; // of a run's warnings; each row shows all of its own
const STARTS = { keywords: "article order", ranked: "by rank", shuffled: "shuffled", empty: "empty" };

/** @param {Part} part */
export const start = (part) => openTab(part, (ask, about) => new Inspector(ask, about).arrive(part.root));

/** Whether the visitor is content to lose these runs. @param {Run[]} runs */
function mayDrop(...runs) {
  const lost = runs.find((run) => run?.unsaved);
  return !lost || confirm(`“${lost.name}” has rows or notes that aren’t saved. Drop them?`);
}

const DRAFTS = " A column “drafts” plays that system’s edits, and so does a log of fairseq-generate.";

export class Inspector {
  /** @param {Ask} ask */
  constructor(ask, about) {
    this.ask = ask;
    this.about = about;
    this.keeper = new Keeper("inspect", () => this.work());
    this.runner = new CorpusRunner(ask, about.uploads, {
      onRead: () => this.runCorpus(),
      work: async ({ earlier, ...row }) => {
        this.run.settings ??= this.settings(); // an older file has none
        return withEarlier(await ask("inspect_article", { ...this.run.settings, row }), earlier);
      },
      onRow: () => (this.changed(), this.view.row || this.open(this.run.rows[0])),
      onEnd: () => this.compareAgain(),
    });
    this.table = new RunTable(about, (row, scroll) => this.open(row, scroll));
    this.view = new RowView(this);
    this.model = select([["", "by language"], ...about.models.map((name) => [name, name])]);
    this.start = select(Object.entries(STARTS));
    this.words = h("input", { type: "number", min: 1, max: about.limits.words, placeholder: "model’s" });
    this.title = h("div.ui-row.in-title");
    this.notes = h("div.ui-lines.in-notes");
    this.problems = h("div.in-problems");
    this.difference = h("fieldset");
    this.form = this.articleForm();
  }

  async arrive(root) {
    const { about, runner } = this;
    const action = (label, act, ...more) => button(label, runner.attempt(act), ...more);
    const fileAction = (label, act, ...more) => fileButton(label, runner.attempt(act), ...more);
    const again = { title: "Have the model on the left summarise these articles, and compare" };
    put(runner.starters, [
      field("Model", this.model),
      field("Starting draft", this.start),
      field("Words", this.words),
      fileAction("Run a corpus", (file) => this.settings() && runner.upload(file), "ui-primary"),
      action("Run again", () => this.runAgain(), "", again),
      button("Add an article", () => this.toggleForm()),
    ]);
    const openers = h("fieldset.ui-row", { "aria-label": "Saved runs" }, [
      fileAction("Open a run", async (file) => this.replace(await readRun(file, about)) && put(runner.columns)),
      fileAction("Compare with…", async (file) => this.compare(this.run, await readRun(file, about))),
    ]);
    const exportCsv = () => runner.saveCsv(this.run.name, lightRun(this.run));
    const savers = [action("Save the run", () => this.save(this.run)), action("Export CSV", exportCsv)];
    const top = card("in-top", null, [
      h("div.ui-row.ui-head", this.title, h("div.ui-row", openers, savers)),
      h("div.ui-row.ui-ruled.ui-head", runner.starters, h("small.ui-grows", formats(about.limits.rows), DRAFTS)),
      [this.form, runner.nodes, this.notes, this.problems, this.keeper.node],
    ]);
    runner.locked.push(openers, this.form, this.difference);
    const { run = about.example, other = null, texts = [] } = (await this.keeper.load()) ?? {};
    for (const [i, text] of texts.entries()) this.boxes[i].value = text;
    this.form.hidden = !texts.some(Boolean);
    put(root, top, this.difference, this.table.nodes, this.view.node);
    this.show(run, other);
    await runner.attempt(() => this.compareAgain())();
  }

  /** The recorded run is nobody's work until it is changed. */
  work() {
    const [{ run, other }, texts] = [this, this.boxes.map(({ value }) => value)];
    const own = run !== this.about.example || "unsaved" in run;
    return own || other || texts.some(Boolean) ? { run: own ? run : undefined, other, texts } : null;
  }

  // ---- The run on show ----

  /** @param {Run} run @param {Run | null} other */
  show(run, other = null) {
    this.run = run;
    this.runner.hold(run);
    this.table.load(run.rows);
    this.pair(other);
    this.open(run.rows[0]);
  }

  /** Makes `other` the run to compare with. Their difference is yet to be drawn. */
  pair(other) {
    this.other = other;
    put(this.difference);
    this.describe();
  }

  replace(run) {
    return mayDrop(this.run, this.other) && (this.show(run), true);
  }

  describe() {
    const [{ name, problems, waiting, partial, unsaved }, { other }] = [this.run, this];
    const rows = counted(this.run.rows);
    const apart = this.run.rows.length - rows.length;
    const state = [
      count(rows.length, "row"),
      apart > 0 && count(apart, "“What if?” row"),
      waiting.length > 0 && `${waiting.length.toLocaleString("en")} not run yet`,
      partial && "partial",
      modelsOf(this.run),
      unsaved && "not saved",
      other?.unsaved && `the other run, “${other.name}”, is not saved`,
    ];
    const saveOther = other?.unsaved && button("Save it", () => this.save(other), "ui-small");
    put(this.title, h("h2.ui-clipped", name), hint(state.filter(Boolean).join(" · ")), saveOther);
    const notes = commonest(rows.flatMap((row) => notesOf(row, this.about.metrics))).slice(0, SHOWN_NOTES);
    put(this.notes, notes.map(([note, n]) => doubt(`${n} of ${count(rows.length, "row")}: ${note}`)));
    const items = problems.map(({ id, error }) => h("li", `Row ${id}: ${error}`));
    const open = this.problems.querySelector("details")?.open ?? items.length < 4;
    const summary = h("summary", `${count(items.length, "row")} gave no summary`);
    put(this.problems, items.length > 0 && h("details", { open: open && "" }, summary, h("ul.ui-hint.ui-brief", items)));
    this.keeper.changed();
  }

  /** The run has gained or lost a row, or this `row` has been edited. @param {Row} [row] */
  changed(row) {
    this.run.unsaved = true;
    this.keeper.changed(row);
    this.describe();
    this.table.refresh();
  }

  async open(row, scroll) {
    this.table.mark(row);
    await this.view.open(row);
    if (scroll) this.view.node.scrollIntoView({ behavior: scrolling() });
  }

  /** One more row, under an id that no other has, after the row `beside` or last. @param {Row} row */
  add(row, beside = null) {
    const [{ rows }, { id }] = [this.run, row];
    const ids = new Set(rows.map((other) => `${other.id}`));
    for (let n = 2; ids.has(`${row.id}`); n++) row.id = `${id} (${n})`;
    rows.splice(rows.indexOf(beside) + 1 || rows.length, 0, row);
    this.changed();
    this.open(row, true);
  }

  /** @param {Row} row */
  remove(row) {
    const [{ rows }, next] = [this.run, this.table.neighbour(1) ?? this.table.neighbour(-1)];
    if (!rows.includes(row) || !confirm(`Delete row ${row.id}, with its tags and note?`)) return;
    rows.splice(rows.indexOf(row), 1);
    this.changed();
    this.open(next);
    this.runner.attempt(() => this.compareAgain())();
  }

  // ---- New runs ----

  settings() {
    const { model, start, words } = this;
    if (!words.checkValidity()) throw new Error(`The length must be a whole number of words from 1 to ${words.max}.`);
    return { model: model.value, start: start.value, words: words.value ? words.valueAsNumber : null };
  }

  newRun(name, rows) {
    return { ...this.about.file, ...newRun({ name, rows }, this.settings()) };
  }

  async runCorpus() {
    const { name, rows } = this.runner.corpus;
    if (this.replace(this.newRun(name.replace(/\.\w+(\.gz)?$/i, ""), rows))) await this.runner.go();
  }

  /** The model summarises every article, and the run on show becomes the one to compare with. */
  async runAgain() {
    const rows = corpusOf(this.run).map((row) => (this.model.value === "lead" ? { ...row, keywords: null } : row));
    const again = this.newRun(`${this.run.name.replace(/, again$/, "")}, again`, rows);
    if (!mayDrop(this.other)) return;
    this.show(again, this.run);
    await this.runner.go();
  }

  articleForm() {
    const area = (rows, placeholder) => h("textarea", { rows, placeholder, oninput: () => this.keeper.changed() });
    const [article, reference, candidate] = (this.boxes = [
      area(7, "In English or Korean"),
      area(2, "Optional. It adds ROUGE and blame."),
      area(2, "Optional. It is flagged in place of the model’s."),
    ]);
    const inspect = this.runner.attempt(async () => {
      const row = { id: "pasted", text: article.value, summary: reference.value, candidate: candidate.value.trim() || null };
      const asked = { row, ...this.settings(), alone: true };
      this.form.disabled = true;
      this.add(await this.ask("inspect_article", asked).finally(() => (this.form.disabled = false)));
    });
    const summaries = [field("Its reference", reference), field("Someone else’s summary", candidate)];
    const actions = h("div.ui-row", button("Inspect it", inspect, "ui-primary"));
    const parts = [field("Article to inspect", article), h("div.ui-lines", summaries, actions)];
    return h("fieldset.ui-columned", { "aria-label": "An article of your own" }, parts);
  }

  /** It comes filled with the Summarize tab's article. */
  toggleForm() {
    this.form.hidden = !this.form.hidden;
    this.boxes[0].value ||= summarizeArticle();
    this.boxes[0].focus();
  }

  // ---- Saving and comparing ----

  /** @param {Run} run */
  save(run) {
    download(`${fileName(run.name)}.run.json`, JSON.stringify({ ...run, unsaved: undefined }), "\n");
    run.unsaved = false;
    this.describe();
  }

  async compareAgain() {
    put(this.difference);
    if (this.other && this.run.rows.length) await this.compare(this.run, this.other);
  }

  async compare(run, other) {
    const rows = [...run.rows]; // as they are now: more may be added
    const found = await this.ask("compare_with", { first: lightRun(run), second: lightRun(other) });
    if (![this.run, this.other].includes(other) && !mayDrop(this.other)) return;
    if (run !== this.run) this.show(run);
    this.pair(other);
    const handlers = {
      onOpen: (row) => this.open(row, true),
      onSwap: this.runner.attempt(() => this.compare(other, run)),
      onClose: () => mayDrop(other) && this.pair(null),
    };
    put(this.difference, runDifference({ ...run, rows }, other, found, this.about, handlers));
  }
}
