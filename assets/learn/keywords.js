/* Each word's score as a bar, a threshold across them, and the run from the words that reach it. */
import { count, h, put } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card, editCounts, fraction, stepRows, summaryOf, tally } from "./parts.js";

/** @type {LessonView} */
export const keywords = ({ answer }, tools) => {
  const { traces, words } = answer;
  const top = Math.max(1, ...words.map(({ hundredths }) => hundredths ?? 0)) + 1; // of the bars' scale
  const columns = words.map(({ text, hundredths }) => {
    const bar = hundredths != null && h("i", h("small", fraction(hundredths / 100)));
    const style = `--ek-score: ${(hundredths ?? 0) / top}`;
    return h("span.ln-column", { style }, h("span.ln-plot", bar), word(text));
  });
  const chart = h("div.ui-row.ln-chart.ln-words", columns);
  const [value, result] = [h("b.ln-number"), h("div")];

  function draw(threshold) {
    const index = traces.findLastIndex(({ settings }) => settings.threshold <= threshold);
    const trace = traces[index];
    const chosen = new Set(trace.keywords.map(({ start }) => start));
    chart.style.setProperty("--ln-threshold", `${(100 * threshold) / top}`);
    columns.forEach((column, i) => {
      column.classList.toggle("ln-on", chosen.has(words[i].start));
      column.lastChild.classList.toggle("ek-keyword", chosen.has(words[i].start));
    });
    value.textContent = threshold.toFixed(2);
    const title = `From ${count(chosen.size, "keyword")}: ${tally(editCounts(trace))}`;
    const summary = h("p.ln-summary", { "aria-live": "polite" }, summaryOf(trace));
    put(result, card(title, tools.watch(index), summary, stepRows(trace)));
  }
  const range = { min: 0, max: 1, step: 0.01, value: answer.threshold };
  const slider = tools.controls.slider("threshold", "Threshold", range, draw);

  const changed = traces.find(({ summary }) => summary !== traces[0].summary);
  const endings = new Set(traces.map(({ summary }) => summary)).size;
  tools.tell(
    changed
      ? ["It first changes at ", h("b", changed.settings.threshold.toFixed(2)), ". "]
      : "It never changes here. ",
    `The slider gives ${count(traces.length, "first draft")}, which end in `,
    `${count(endings, "summary", "different summaries")}.`,
  );
  const remark = "Scores are rounded down. Words with no bar are never keywords.";
  return [card(["Threshold ", value], slider, chart, h("p.ln-note", remark)), result];
};
