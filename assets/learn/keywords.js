/* Each word's score as a bar, a threshold across them, and the run from the words that reach it. */
import { count, h } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card, editCounts, fraction, note, outcome, stacked, tally } from "./parts.js";

/** @type {LessonView} */
export const keywords = ({ answer }, { controls, tell, watch }) => {
  const { traces, words } = answer;
  const slider = controls.slider("threshold", "Threshold", { max: 1, step: 0.01, value: answer.threshold });
  const index = () => traces.findLastIndex(({ settings }) => settings.threshold <= slider.valueAsNumber);
  // The arrow keys go to the next threshold that gives another first draft.
  controls.nudge = (by) => slider.go(traces[Math.max(0, index() + by) % traces.length].settings.threshold);

  const top = Math.max(1, ...words.map(({ hundredths }) => hundredths ?? 0)) + 1;
  const height = (hundredths) => `${2.2 * Math.min(1, hundredths / top)}em`;
  const column = ({ text, start, hundredths }) => {
    const kind = traces[index()].keywords.some((keyword) => keyword.start === start) && "keyword";
    const bar = h(kind ? "i.ln-on" : "i", { style: `height: ${height(hundredths)}` });
    const line = h("b", { style: `bottom: ${height(100 * slider.valueAsNumber)}` });
    const score = hundredths != null && [h("small", fraction(hundredths / 100)), bar];
    return stacked(h("span.ln-plot", line, score), word(text, kind));
  };
  const result = () => {
    const trace = traces[index()];
    const title = `From ${count(trace.keywords.length, "keyword")}: ${tally(editCounts(trace))}`;
    return card(title, watch(index()), outcome(trace));
  };

  const changed = traces.find(({ summary }) => summary !== traces[0].summary);
  const endings = new Set(traces.map(({ summary }) => summary)).size;
  tell(
    changed ? ["It first changes at ", h("b", changed.settings.threshold.toFixed(2)), ". "] : "It never changes here. ",
    `The slider gives ${count(traces.length, "first draft")}, and ${count(endings, "summary", "different summaries")}.`,
  );
  return [
    card(
      controls.live(h("span"), () => `Threshold ${slider.valueAsNumber.toFixed(2)}`),
      slider,
      controls.live(h("p.ln-words"), () => words.map(column)),
      note("Scores are rounded down. Words with no bar are never keywords."),
    ),
    controls.live(h("div", { "aria-live": "polite" }), result),
  ];
};
