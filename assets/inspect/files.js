/* Files in and out. A saved run is read here, so that it opens without being uploaded. */
import { withoutArticles } from "../shared/runner.js";
import { checkSize, readAs } from "../shared/transfer.js";

async function unpacked(file, limit) {
  let [blob, size] = [file, file.size];
  if (/\.gz$/i.test(file.name)) {
    size = 0;
    const bounded = new TransformStream({
      transform: (chunk, out) =>
        (size += chunk.length) > limit ? out.terminate() : out.enqueue(chunk),
    });
    const stream = file.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded);
    blob = await new Response(stream).blob().catch(() => null);
  }
  checkSize(file, size, limit);
  if (!blob) throw new Error(`${file.name} is not a whole gzip file.`);
  return blob;
}

/**
 * Checks what the table shows. The server checks the rest of a row when it is opened.
 * @param {File} file @returns {Promise<Run>}
 */
export async function readRun(file, { file: wanted, limits, empty, whatIfTag }) {
  const text = await readAs("readAsText", await unpacked(file, limits.run));
  const refusal = (cause) => new Error(`${file.name} is ${cause}.`);
  // A partial run that was cut off in the middle of a row keeps the whole ones, each on its line.
  const whole = parsed(text);
  const run = whole ?? parsed(`${text.slice(0, text.lastIndexOf("\n"))}]}`);
  if (!whole && !run?.partial) throw refusal("not a saved run: it is not one whole JSON object");
  if (run?.kind !== wanted.kind)
    throw refusal(`not a saved run: it has no "kind": "${wanted.kind}"`);
  const remedy = `this version reads format ${wanted.format}. Upgrade EditKSum`;
  if (run.format > wanted.format) throw refusal(`a run of format ${run.format}, and ${remedy}`);
  if (!Array.isArray(run.rows)) throw refusal("a broken run: it has no list of rows");
  const rows = run.rows.map((row) => ({
    ...{ scores: {}, flags: [], claims: [], tags: [], note: "", columns: {}, step_scores: [] },
    what_if: Array.isArray(row?.tags) && row.tags.includes(whatIfTag),
    ...row,
  }));
  const broken = rows.findIndex((row) => !fitsTable(row));
  if (broken >= 0) throw refusal(`a broken run: see its row ${broken + 1}`);
  for (const row of rows) if (!row.words) countEmpty(row, empty);
  const having = (key, list) => (Array.isArray(list) ? list.filter((each) => each?.[key]) : []);
  const [problems, waiting] = [having("error", run.problems), having("text", run.waiting)];
  const name = file.name.replace(/(\.run)?\.json(\.gz)?$/i, "");
  return { ...run, unsaved: false, name, rows, problems, waiting };
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Release 0.1.0 left an empty summary unflagged and unscored, so it would drop out of the means. */
function countEmpty(row, message) {
  for (const name of Object.keys(row.scores)) row.scores[name] = 0;
  if (!row.flags.some(({ kind }) => kind === "empty")) row.flags.push({ kind: "empty", start: 0, end: 0, message });
}

function fitsTable({ id, model, summary, note, words, tags, flags, scores, blame, columns }) {
  const isText = (value) => typeof value === "string";
  const figures = (values) =>
    values && Object.values(values).every((v) => v === null || Number.isFinite(v));
  return (
    id != null &&
    [model, summary, note].every(isText) &&
    Number.isFinite(words) &&
    Array.isArray(tags) &&
    tags.every(isText) &&
    Array.isArray(flags) &&
    flags.every((flag) => isText(flag?.kind)) &&
    figures(scores) &&
    columns instanceof Object &&
    (!blame || (figures(blame.counts) && (!blame.oracle || figures(blame.oracle.scores))))
  );
}

/**
 * A run without its traces, which is all that the server needs to compare or export it.
 * @param {Run} run
 */
export function lightRun(run) {
  const rows = run.rows.map(({ trace, step_scores, claims, blame, ...row }) => ({
    ...row,
    notes: [trace?.notes ?? [], row.notes ?? []].flat(),
    blame: blame && { ...blame, words: [] },
  }));
  return { ...run, rows, ...withoutArticles(run) };
}
