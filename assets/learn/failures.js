/* The two headline models on one sentence, with what went wrong in each. */
import { summaryOf } from "../shared/captions.js";
import { h, quoted } from "../shared/dom.js";
import { card, cautions, edits, ending, quote, stepRows } from "./parts.js";

const HEADS = { paper: "The paper’s heads", anchored: "Anchored heads" };
const WORD = /([\p{L}\p{N}]+(?:[-,.][\p{L}\p{N}]+)*)/u;

/** `text`, with each of the `flagged` words marked. */
const flagging = (text, flagged) =>
  text.split(WORD).map((part) => (flagged.includes(part.toLowerCase()) ? h("span.ln-flag", part) : part));

/** Each fault of a run: its name, and what is said of it. @param {Trace} trace */
function faults(trace, { repeated, at_once, invented, missed, returned }) {
  return [
    repeated.length && ["a repeat", `It repeats ${quoted(repeated)}.`],
    at_once.length && ["a repeat", `One fill made the repeat of ${quoted(at_once)}.`],
    returned && ["a cycle", `An earlier draft came back in round ${returned}. ${ending(trace)}, and the loop stopped.`],
    trace.stop_reason === "max_rounds" && ["no end", `${ending(trace)}.`],
    invented.length && ["an invention", `It invents ${quoted(invented)}.`],
    missed.length && ["a missed new word", `It misses ${quoted(missed)}.`],
  ].filter(Boolean);
}

/** @type {LessonView} */
export const failures = ({ given, answer: { traces, diagnoses, new: abstractive } }, { controls, tell, watch }) => {
  const steps = traces.map(edits);
  const found = traces.map((trace, i) => faults(trace, diagnoses[i]));
  const transport = controls.transport("Steps shown", Math.max(...steps.map(({ length }) => length)) - 1);
  const column = (trace, i) => {
    const { repeated, invented, reached } = diagnoses[i];
    const remarks = found[i].map(([, said]) => said).join(" ") || "No repeat, cycle or new word. But is it true?";
    return card(
      HEADS[trace.heads],
      watch(i),
      h("p.ln-summary", trace.summary ? flagging(trace.summary, [...repeated, ...invented]) : summaryOf(trace)),
      h("p.ln-remarks", remarks, reached.length > 0 && ` It finds ${quoted(reached)} without copying.`),
      cautions(trace),
      controls.live(h("div"), () => stepRows(steps[i], controls.at, 4)),
    );
  };
  const names = (i) => new Intl.ListFormat("en-GB").format(new Set(found[i].map(([name]) => name))) || "none of these faults";
  tell(
    traces.map((trace, i) => `${HEADS[trace.heads]} have ${names(i)} here. `),
    "The words of one copied run can’t clash, but two runs can. No copy gives a word that the source lacks.",
  );
  const key = abstractive.length > 0 && h("small", " The marked words aren’t in the sentence.");
  const reference = given.reference && quote("Reference", flagging(given.reference, abstractive), key);
  return [
    card("Two sets of heads, one sentence", transport, quote("Source", given.text), reference),
    h("div.ln-columns", traces.map(column)),
  ];
};
