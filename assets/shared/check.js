/* The check of a trace: the drafts that it refused, and what was not the model's decision. */
import { count, excerpt, h } from "./dom.js";

const BY_RULE = "A rule, not the model,";
const STORIES = {
  pinned: "A pin, not the model, keeps it.",
  banned: "A ban, not the model, deletes it.",
  ruled: `${BY_RULE} made this edit.`,
};

/**
 * By id, the first draft's tokens that are pinned, banned, or in a sentence that a rule copied.
 * @param {Trace} trace @returns {ReadStep["fixed"]}
 */
export function fixedTokens({ pinned = [], banned = [], checks = [], steps }) {
  const found = new Map();
  for (const { id, start } of steps?.[0]?.tokens ?? [])
    if (pinned.includes(id)) found.set(id, "pinned");
    else if (banned.includes(id)) found.set(id, "banned");
    else if (checks.some((check) => check.copied && check.start <= (start ?? -1) && start < check.end)) found.set(id, "ruled");
  return found;
}

/** Whether a rule made this step's change to a token. @param {ReadStep} step @param {number} id */
export const ruleMade = ({ changes, fixed }, id) => changes.get(id)?.by_rule === true && fixed.get(id) !== "banned";

/** What decided about a token in some steps, if the model didn't. @param {ReadStep[]} steps */
export const overruling = (steps, id) =>
  STORIES[steps[0].fixed.get(id)] ?? (steps.some((step) => ruleMade(step, id)) && STORIES.ruled);

/** What a step's caption adds if a rule made some of its edits. @param {ReadStep} step */
export function ruleCaption(step) {
  const { changed } = step;
  const n = changed.filter(({ id }) => ruleMade(step, id)).length;
  if (!n) return "";
  if (n < changed.length) return ` ${BY_RULE} made ${n} of these edits (dotted).`;
  return ` ${BY_RULE} made ${n === 1 ? "this edit" : "these edits"}.`;
}

/**
 * A disclosure of each sentence's drafts, in the order that they were tried.
 * @param {Trace} trace
 */
export function checkReport({ text, checks = [], steps = [], heads, settings }) {
  if (settings?.check === false)
    return h("p.ek-check", "The check was off: this is what the model wrote, with any errors.");
  if (heads !== "rewriter" && steps.some((step) => step.by_rule))
    return h("p.ek-check", `${BY_RULE} made the last round’s edits, to finish a sentence or an introduction.`);
  if (!checks.length) return null;
  const sentence = ({ start, end, drafts, copied }) =>
    h("li.ui-lines", [
      h("p.ek-checked.ui-hint", excerpt(text, start, end)),
      h("ul.ui-lines", drafts.map(checkedDraft)),
      copied && h("b.ek-copied", `No draft passed. ${BY_RULE} copied this sentence’s clauses.`),
    ]);
  const scale = checks.some(({ drafts }) => drafts.some(({ score }) => score != null))
    ? "A score is the log-probability that a language model gave to the draft’s least likely " +
      "word piece: nearer 0 is more fluent."
    : "The percentage is how sure a second model, the critic, is that the draft is grammatical " +
      "and true to its sentence. A draft that only copies isn’t shown to it.";
  return h("details.ek-check", [
    h("summary", h("b", checkOutcome(checks))),
    h("ol.ui-stack.ui-well", checks.map(sentence)),
    h("p.ui-hint", scale),
  ]);
}

function checkOutcome(checks) {
  const drafts = checks.flatMap((check) => check.drafts);
  const refused = drafts.filter((draft) => draft.refused != null).length;
  const copied = checks.filter((check) => check.copied).length;
  const outcome = `The check refused ${refused} of ${count(drafts.length, "draft")}.`;
  if (!copied) return outcome;
  return `${outcome} ${BY_RULE} edited ${copied} of ${count(checks.length, "sentence")}.`;
}

/** @param {CheckedDraft} draft */
function checkedDraft({ text, probability, score, refused, repairs }) {
  const verdict = refused == null ? h("b", "Accepted") : [h("b", "Refused"), `: ${refused}`];
  const sure = probability != null && ` · ${Math.round(100 * probability)}% sound`;
  const judged = score != null && ` · score ${score.toFixed(2).replace("-", "−")}`;
  return h(refused == null ? "li.ui-quote" : "li.ui-quote.ek-refused", [
    h("p.ek-tried.ui-prose", text || h("span.ek-empty", "No words")),
    h("p.ek-verdict.ui-hint", verdict, sure, judged, repairs && " · the model’s repair of the refused draft"),
  ]);
}
