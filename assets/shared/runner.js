/* How both tabs run a corpus: the browser holds the run, and asks the server for a row at a time.
 * So stopping, for whatever cause, keeps what is done. app/tabs/uploads.py is the other side.
 */
import { count, h, put, sleep } from "./dom.js";
import { button, doubt, field, heading, problem, select } from "./parts.js";
import { base64Of, download } from "./transfer.js";

const RETRY_MS = 1000;
const TRIES = 3; // of a row that fails while the server answers

export const formats = (most) =>
  `A corpus is a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file of up to ${count(most, "row")}, with a ` +
  "column “text”, and optionally “summary” (the reference, or a list of “references”) and “candidate” " +
  "(another system’s summary). If yours have other names, you pick them next. Any other column stays with its row.";

/** A run that has yet to do a corpus's rows. With no usable one, nothing is started. @returns {Run<any>} */
export function newRun({ name, rows }, settings) {
  const problems = rows.filter((row) => row.error);
  const waiting = rows.filter((row) => !row.error);
  const cause = problems.slice(0, 1).map(({ id, error }) => ` Row ${id}: ${error}`);
  if (!waiting.length) throw new Error(`No row can be run.${cause}`);
  return { name, settings, rows: [], problems, waiting };
}

/** The rows that have no summary, for an export, which needs none of their articles. */
export const withoutArticles = ({ problems, waiting }) => ({
  problems: problems.map(({ row, ...problem }) => problem),
  waiting: waiting.map((row) => ({ ...row, text: "" })),
});

export const fileName = (name) => name.replace(/[^\p{L}\p{N}.]+/gu, "-").toLowerCase() || "run";

export class CorpusRunner {
  /**
   * The tab's `onRead` is to start a run of `this.corpus`, and `work` gives a row's result or a list
   * of them. `onRow` follows each row, and `onEnd` the last one or a stop. `starters` is the tab's to
   * fill: it is disabled while a run goes on, with all that is in `locked`.
   * @param {Ask} ask
   */
  constructor(ask, uploads, tab) {
    this.ask = ask;
    this.uploads = uploads;
    this.tab = tab;
    this.message = h("div");
    this.starters = h("fieldset.ui-row.ui-fields", { "aria-label": "New runs" });
    this.columns = h("fieldset.ui-lines.ui-ruled.ui-columns", { "aria-label": "The corpus’s columns" });
    this.locked = [this.starters, this.columns];
    this.bar = h("progress", { "aria-label": "Articles done" });
    this.told = h("span.ui-hint", { role: "status" });
    this.cancel = button("Cancel", () => (this.cancel.disabled = this.cancelled = true), "ui-small");
    const goOn = (skip) => this.attempt(() => this.go(skip));
    this.carryOn = button("Continue", goOn(false), "ui-small");
    this.skip = button("Skip this row", goOn(true), "ui-small");
    const parts = [this.bar, this.told, this.cancel, this.carryOn, this.skip];
    this.progress = h("div.ui-row.ui-progress", { hidden: "" }, parts);
    this.nodes = [this.columns, this.progress, this.message];
  }

  /** An action of the visitor's, whose failure is told and changes nothing. */
  attempt = (act) => async (given) => {
    put(this.message);
    try {
      await act(given);
    } catch (error) {
      put(this.message, problem(error.message));
    }
  };

  /** The mark tells Excel that it is UTF-8. */
  async saveCsv(name, run) {
    download(`${fileName(name)}.csv`, "\ufeff", await this.ask("export_csv", run));
  }

  async upload(file) {
    const data = await base64Of(file, this.uploads.limit);
    await this.read({ name: file.name, data, chosen: {} });
    if (this.corpus.rows.length) await this.tab.onRead();
  }

  async read(upload) {
    this.columns.disabled = true;
    const read = await this.ask("corpus_rows", upload).finally(() => (this.columns.disabled = false));
    this.corpus = { name: upload.name, rows: read.rows };
    put(this.columns, read.names.length > 0 && this.pickers(upload, read));
  }

  /** Which column the server takes for each field, and its notes. A pick has the file read again. */
  pickers(upload, { names, columns, notes, rows }) {
    const picker = ([key, label]) => {
      const blank = key === "text" ? [] : [["", this.uploads.none]];
      const control = select([...blank, ...names.map((column) => [column, column])]);
      control.value = columns[key] ?? "";
      control.onchange = async () => {
        const chosen = { ...upload.chosen, [key]: control.value };
        await this.attempt(() => this.read({ ...upload, chosen }))();
        control.value = columns[key] ?? ""; // it is still on show only if the pick was refused
        this.columns.querySelector(`[aria-label="${label}"]`).focus();
      };
      return field(label, control);
    };
    const run = button("Run with these columns", this.attempt(this.tab.onRead), "", { disabled: !rows.length && "" });
    const fields = h("div.ui-row.ui-fields", Object.entries(this.uploads.labels).map(picker), run);
    return [heading(`Columns of ${upload.name}`), fields, notes.map((note) => doubt(note))];
  }

  /** Makes this the run that `go` takes further. If it has rows waiting, Continue is offered. */
  hold(run) {
    this.run = run;
    this.failure = null;
    this.report(`Stopped after ${this.tally()}.`, false);
    this.progress.hidden = !run.waiting.length;
  }

  async go(skip) {
    const [{ run }, { work, onRow, onEnd }] = [this, this.tab];
    const refuse = (error) => {
      const [row] = run.waiting;
      run.problems.push({ id: row.id, error, columns: row.columns, place: row.place, row });
    };
    const advance = () => (run.waiting.shift(), onRow());
    if (skip) (refuse(`It was skipped. ${this.failure.message}`), advance());
    this.failure = null;
    this.cancel.disabled = this.cancelled = false;
    this.report(this.tally(), true);
    let began; // after the first, which waited
    while (run.waiting.length && !this.cancelled) {
      try {
        run.rows.push(...[await this.patiently(() => work(run.waiting[0]))].flat());
      } catch (error) {
        if (error.fatal) {
          this.failure = error;
          break;
        }
        refuse(error.message);
      }
      advance();
      const left = run.waiting.length;
      began ??= { time: Date.now(), left };
      const seconds = (((Date.now() - began.time) / 1000) * left) / (began.left - left);
      const duration = seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
      this.report(this.tally() + (seconds ? `, about ${duration} left` : ""), true);
    }
    try {
      await this.patiently(onEnd);
    } finally {
      this.report(`${run.waiting.length ? "Stopped after" : "Finished"} ${this.tally()}.`, false);
    }
    if (this.failure) throw this.failure;
  }

  /** Tries `act` for as long as the server is away, or until the visitor cancels. */
  async patiently(act) {
    for (let failures = 0; ;) {
      try {
        return await act();
      } catch (error) {
        if (!error.fatal || this.cancelled) throw error;
        const away = await this.ask("waiting", {}).then(() => false, () => true);
        if (away) this.report(`${this.tally()}. The server is away: the run goes on when it is back.`, true);
        else if (++failures === TRIES) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  /** The corpus's rows that are done. In Compare, the results of one share its `place`. */
  get done() {
    const { rows, problems } = this.run;
    return new Set(rows.filter((row) => !row.what_if).map((row) => row.place ?? row)).size + problems.length;
  }

  tally() {
    return `${this.done.toLocaleString("en")} of ${count(this.done + this.run.waiting.length, "article")}`;
  }

  report(text, running) {
    const { run, done } = this;
    this.told.textContent = text;
    Object.assign(this.bar, { max: done + run.waiting.length || 1, value: done });
    for (const fields of this.locked) fields.disabled = running;
    this.progress.hidden = false;
    this.cancel.hidden = !running;
    this.carryOn.hidden = running || !run.waiting.length;
    this.skip.hidden = running || !this.failure || this.cancelled;
  }
}
