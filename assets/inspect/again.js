/* From a run back to its corpus, for "Run again". */
import { counted, ownText } from "./parts.js";

const NAMES_A_SYSTEM = /system|model/i;
const REPLACES = ", in place of ";

/**
 * The rows in the corpus's order, with those that were refused or not yet run, and no candidates.
 * One that had a summary holds that as `earlier`, with the visitor's remarks on it.
 * @param {Run} run
 */
export function corpusOf(run) {
  const rows = counted(run.rows).map((row) => {
    const { id, columns, trace, reference, references, model, summary, tags, note } = row;
    const [first, ...more] = references?.length ? references : [reference];
    return {
      ...{ id, columns, text: trace?.text ?? "", summary: first, more_references: more },
      keywords: trace?.settings?.keywords,
      earlier: { model, summary, tags, note },
    };
  });
  const placeOf = ({ place }) => place ?? Number.MAX_SAFE_INTEGER;
  for (const problem of run.problems.toSorted((a, b) => placeOf(a) - placeOf(b)))
    rows.splice(placeOf(problem) - 1, 0, problem.row ?? problem);
  return [...rows, ...run.waiting].map(({ candidate, drafts, ...row }, i) => ({
    ...(candidate != null && { earlier: { model: "candidate", tags: [], note: "" } }),
    ...row,
    place: i + 1,
  }));
}

/**
 * A new row with its `earlier` tags and note. A note says so if it was on other words. A column
 * that named the system of a candidate now names our model first, whose scores the row has.
 * @param {Row} row
 */
export function withEarlier(row, earlier) {
  if (!earlier) return row;
  const mark = "(On an earlier summary.)";
  const stale = earlier.note && earlier.summary !== row.summary && !earlier.note.endsWith(mark);
  for (const name of Object.keys(row.columns).filter((name) => NAMES_A_SYSTEM.test(name))) {
    const parts = ownText(row, name).split(REPLACES);
    if (earlier.model === "candidate" || parts.length > 1) row.columns[name] = row.model + REPLACES + parts.at(-1);
  }
  return { ...row, tags: [...earlier.tags], note: stale ? `${earlier.note} ${mark}` : earlier.note };
}
