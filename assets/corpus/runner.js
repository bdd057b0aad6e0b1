/* How both tabs run a corpus: the browser holds the run, and asks the server for a row at a time.
 * So stopping, for whatever cause, keeps what is done. app/tabs/uploads.py is the other side.
 */
import { count, h, put } from "../shared/dom.js";
import { button, doubt, field, heading, problem, select } from "../shared/parts.js";
import { base64Of, download } from "../shared/transfer.js";

const RETRY_MS = 1000;
const TRIES = 3; // of a row that fails while the server answers

/**
 * A run that has yet to do these rows of a corpus. With no usable one, nothing is started.
 * @param {string} name @param {any[]} rows @returns {Run<any>}
 */
export function newRun(name, rows) {
  const problems = rows.filter((row) => row.error);
  const waiting = rows.filter((row) => !row.error);
  const cause = problems.slice(0, 1).map(({ id, error }) => ` Row ${id}: ${error}`);
  if (!waiting.length) throw new Error(`No row can be run.${cause}`);
  return { name, rows: [], problems, waiting };
}

/** A run's problems without their articles. */
export const lightProblems = ({ problems }) => problems.map(({ row, ...problem }) => problem);

/** The mark tells Excel that it is UTF-8. */
export const downloadCsv = (name, table) => download(name, "text/csv", "\ufeff", table);

/**
 * A picker for each field, with the server's notes on the corpus as it has `read` it.
 * `onPick(field, name)` gets "" for no column.
 */
function columnPickers(name, read, { labels, none }, { onPick, onRun }) {
  const pickers = Object.entries(labels).map(([key, label]) => {
    const blank = key === "text" ? [] : [["", none]];
    const picker = select([...blank, ...read.names.map((column) => [column, column])]);
    picker.value = read.columns[key] ?? "";
    picker.onchange = () => onPick(key, picker.value);
    return field(label, picker);
  });
  const run = button("Run with these columns", onRun, "", { disabled: !read.rows.length && "" });
  return [
    heading(`Columns of ${name}`),
    h("div.ui-row.in-filters", pickers, run),
    read.notes.map((note) => doubt(note)),
  ];
}

export class CorpusRunner {
  /**
   * `onRows(name, rows)` is to start a run of an upload, and `onBusy` is told while one runs.
   * @param {Ask} ask
   */
  constructor(ask, uploads, { onRows, onBusy }) {
    this.ask = ask;
    this.uploads = uploads;
    this.onRows = onRows;
    this.onBusy = onBusy;
    this.message = h("div");
    this.columns = h("fieldset.ui-lines.ui-ruled.in-columns", { "aria-label": "The corpus’s columns" });
    this.bar = h("progress", { "aria-label": "Articles done" });
    this.told = h("span.ui-hint", { role: "status" });
    this.cancel = button("Cancel", () => (this.cancel.disabled = this.cancelled = true), "ui-small");
    const goOn = (skip) => this.attempt(() => this.go(skip));
    this.carryOn = button("Continue", goOn(false), "ui-small");
    this.skip = button("Skip this row", goOn(true), "ui-small");
    const parts = [this.bar, this.told, this.cancel, this.carryOn, this.skip];
    this.progress = h("div.ui-row.in-progress", { hidden: "" }, parts);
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

  async upload(file) {
    const data = await base64Of(file, this.uploads.limit);
    await this.read({ name: file.name, data, chosen: {} });
    if (this.rows.length) await this.onRows(file.name, this.rows);
  }

  /** Shows how the server takes the upload's columns. Each pick has it read again. */
  async read(upload) {
    this.columns.disabled = true;
    const enable = () => (this.columns.disabled = false);
    const read = await this.ask("corpus_rows", upload).finally(enable);
    this.name = upload.name;
    this.rows = read.rows;
    const draw = () =>
      put(this.columns, columnPickers(upload.name, read, this.uploads, { onPick, onRun }));
    const pick = this.attempt((chosen) =>
      this.read({ ...upload, chosen }).catch((error) => {
        draw();
        throw error;
      }),
    );
    const onPick = async (field, name) => {
      await pick({ ...upload.chosen, [field]: name });
      this.columns.querySelector(`[aria-label="${this.uploads.labels[field]}"]`).focus();
    };
    const onRun = this.attempt(() => this.onRows(upload.name, read.rows));
    if (read.names.length) draw();
    else put(this.columns);
  }

  /**
   * Takes `run.waiting` through `work`, which gives a row's result or a list of them.
   * `onRow` follows each row, and `onEnd` the last one or a stop.
   */
  start(run, handlers) {
    this.job = { run, total: run.waiting.length + run.problems.length, ...handlers };
    return this.go(false);
  }

  async go(skip) {
    const { run, work, onRow, onEnd } = this.job;
    const refuse = (error) => {
      const [row] = run.waiting;
      run.problems.push({ id: row.id, error, columns: row.columns, place: row.place, row });
    };
    const advance = () => (run.waiting.shift(), onRow());
    if (skip) (refuse(`It was skipped. ${this.failure.message}`), advance());
    this.failure = null;
    this.cancel.disabled = this.cancelled = false;
    this.report(`${this.tally()}. The first waits for the models to load.`, true);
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
        if (!(await this.ask("ping", {}).catch(() => false)))
          this.report(
            `${this.tally()}. The server is away: the run goes on when it is back.`,
            true,
          );
        else if (++failures === TRIES) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  tally() {
    const { run, total } = this.job;
    return `${(total - run.waiting.length).toLocaleString("en")} of ${count(total, "article")}`;
  }

  report(text, running) {
    const { run, total } = this.job;
    this.told.textContent = text;
    Object.assign(this.bar, { max: total, value: total - run.waiting.length });
    this.columns.disabled = running;
    this.progress.hidden = false;
    this.cancel.hidden = !running;
    this.carryOn.hidden = running || !run.waiting.length;
    this.skip.hidden = running || !this.failure || this.cancelled;
    this.onBusy(running);
  }
}
