/* One run from start to finish, as in the paper's Table 6. */
import { firstDraft } from "../shared/captions.js";
import { count, h } from "../shared/dom.js";
import { readSteps } from "../shared/steps.js";
import { card, cautions, doing, editCounts, edits, ending, note, quote, stepRows, tally } from "./parts.js";

/** @type {LessonView} */
export const caseStudy = ({ answer: { traces: [trace], reworded } }, { controls, tell, watch }) => {
  const steps = readSteps(trace);
  const transport = controls.transport("Steps shown", steps.length - 1);
  tell(
    reworded.map(([old, fresh]) => h("b", `It deletes “${old}” and writes “${fresh}”. `)),
    !reworded.length && "No deleted word comes back in another form here. ",
    edits(trace).map((step) => step.round > 1 && `Round ${step.round} ${doing(step)}. `),
    `${ending(trace)}, which ends the run.`,
  );
  return card(
    `${count(steps.at(-1).round, "round")} of edits`,
    [transport, watch(0)],
    quote("Source", trace.text),
    controls.live(h("div"), () => stepRows(steps, controls.at, 9)),
    cautions(trace),
    note(`From ${firstDraft(trace)}: ${tally(editCounts(trace))}.`),
  );
};
