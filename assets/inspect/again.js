/* From a run back to its corpus, for "Run again". */
import { counted } from "./parts.js";

/**
 * The rows in the corpus's order, with those that were refused or not yet run. One that had a
 * summary holds that as `earlier`, with the visitor's remarks on it.
 * @param {Run} run
 */
export function corpusOf(run) {
  const rows = counted(run.rows).map((row) => {
    const { id, columns, trace, reference, references, summary, tags, note } = row;
    const [first, ...more] = references?.length ? references : [reference];
    return {
      ...{ id, columns, text: trace?.text ?? "", summary: first, more_references: more },
      keywords: trace?.settings?.keywords,
      earlier: { summary, tags, note },
    };
  });
  const placeOf = ({ place }) => place ?? Number.MAX_SAFE_INTEGER;
  for (const problem of run.problems.toSorted((a, b) => placeOf(a) - placeOf(b)))
    rows.splice(placeOf(problem) - 1, 0, problem.row ?? problem);
  return [...rows, ...run.waiting].map((row, i) => ({ ...row, place: i + 1 }));
}

/**
 * The `earlier` tags and note for a new row. A note says so if it was on other words.
 * @param {Row} row
 */
export function remarksOf(earlier, row) {
  if (!earlier) return {};
  const mark = "(On an earlier summary.)";
  const stale = earlier.note && earlier.summary !== row.summary && !earlier.note.endsWith(mark);
  return { tags: [...earlier.tags], note: stale ? `${earlier.note} ${mark}` : earlier.note };
}
