/* One run from start to finish, as in the paper's Table 6. All that is said of it is read from it. */
import { count, h } from "../shared/dom.js";
import { readSteps } from "../shared/steps.js";
import { card, doing, editCounts, firstDraft, stepRows, tally, unfolding } from "./parts.js";

/** @type {LessonView} */
export const caseStudy = ({ answer, finding }, tools) => {
  const [trace] = answer.traces;
  const { reworded } = answer;
  const rows = stepRows(trace, true);
  const steps = readSteps(trace);
  const rounds = steps.at(-1).round;
  const later = steps.filter(({ op, round }) => round > 1 && op !== "placeholder");
  tools.tell(
    reworded.map(([old, fresh]) => h("b", `It deletes “${old}” and writes “${fresh}”. `)),
    !reworded.length && "No deleted word comes back in another form here. ",
    later.map((step) => `Round ${step.round} ${doing(step)}. `),
    !later.length && "No later round changes anything. ",
    trace.stop_reason === "unchanged" && later.length > 0 && `Round ${trace.rounds} changes nothing, which ends the run.`,
  );
  return card(
    `${count(rounds, "round")} of edits: ${tally(editCounts(trace))}`,
    [unfolding(tools.controls, "Steps shown", rows), tools.watch(0)],
    h("p.ln-source", h("b", "Source "), trace.text),
    rows,
    h("p.ui-ruled.ln-finding", `It starts from ${firstDraft(trace)}. `, finding),
  );
};
