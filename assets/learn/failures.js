/* The two headline models on one sentence, with what went wrong in each. */
import { count, h, quoted } from "../shared/dom.js";
import { card, stepRows, summaryOf, unfolding } from "./parts.js";

/** @type {LessonView} */
export const failures = ({ given, answer, finding }, tools) => {
  const HEADS = { paper: "The paper’s heads", anchored: "Anchored heads", rewriter: "Rewriter heads" };
  const STOPS = {
    cycle: "It came back to an earlier draft, and the loop was stopped.",
    max_rounds: "It was still editing when the rounds ran out.",
  };
  /** `text`, with each of the `flagged` words marked. */
  const flagging = (text, flagged) =>
    text
      .split(/([\p{L}\p{N}]+(?:[-,.][\p{L}\p{N}]+)*)/u)
      .map((part) => (flagged.includes(part.toLowerCase()) ? h("span.ln-flag", part) : part));

  const lists = answer.traces.map((trace) => stepRows(trace));
  const columns = answer.traces.map((trace, i) => {
    const { repeated, at_once, invented, reached } = answer.diagnoses[i];
    const missed = answer.abstractive.length - reached.length;
    const beyond = given.reference ? "the sentence or the reference" : "the sentence";
    const remarks = [
      at_once.length && `A single fill repeated ${quoted(at_once)}.`,
      repeated.length && `The headline repeats ${quoted(repeated)}.`,
      STOPS[trace.stop_reason],
      invented.length && `Not in ${beyond}: ${quoted(invented)}.`,
      reached.length && `Found without copying: ${quoted(reached)}.`,
      missed > 0 && `It misses ${missed} of the reference’s ${count(answer.abstractive.length, "new word")}.`,
    ].filter(Boolean);
    if (!remarks.length) remarks.push("No repeat, cycle or new word. Is it true, and grammatical?");
    return card(
      HEADS[trace.heads] ?? trace.model,
      tools.watch(i),
      h("p.ln-summary", trace.summary ? flagging(trace.summary, [...repeated, ...invented]) : summaryOf(trace)),
      h("p.ln-remarks", remarks.join(" ")),
      lists[i],
    );
  });

  const faults = answer.traces.map((trace, i) => {
    const { repeated, at_once, invented, reached } = answer.diagnoses[i];
    const found = [
      repeated.length + at_once.length && "a repeat",
      STOPS[trace.stop_reason] && "a loop",
      invented.length && "an invention",
      answer.abstractive.length > reached.length && "a missed new word",
    ];
    return `${HEADS[trace.heads]} have ${found.filter(Boolean).join(", ") || "none of these faults"} here. `;
  });
  tools.tell(faults, "A copied run is one decision, so its words can’t clash. But it holds no word that the source lacks.");

  return [
    card(
      "Two sets of heads, one sentence",
      unfolding(tools.controls, "Steps shown", ...lists),
      h("p.ln-source", given.text),
      given.reference &&
        h(
          "p.ln-source",
          h("b", "Reference "),
          flagging(given.reference, answer.abstractive),
          answer.abstractive.length > 0 && h("small", " The marked words aren’t in the sentence."),
        ),
      finding && h("p.ui-ruled.ln-finding", finding),
    ),
    h("div.ln-pair", columns),
  ];
};
