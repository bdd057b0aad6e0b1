/* The check of a trace: the drafts that it refused, and the edits that a rule made. */
import { constrained } from "./constraints.js";
import { count, excerpt, h } from "./dom.js";

const BY_RULE = "A rule, not the model,";
export const RULE_STORY = `${BY_RULE} made this edit.`;
export const CONSTRAINT_STORIES = {
  pinned: "A pin, not the model, kept it.",
  banned: "A ban, not the model, deleted it.",
};

/**
 * The ids of the tokens of the sentences that a rule copied, and of the strays deleted from them.
 * A stored trace may not mark those edits, but the model's have probabilities,
 * also where it borrows a word from a copied sentence.
 * @param {Trace} trace @returns {Set<number>}
 */
export function copiedByRule({ checks = [], steps = [] }) {
  const copied = checks.filter((check) => check.copied);
  if (!copied.length) return new Set();
  /** @param {Token} token */
  const inCopy = ({ start }) =>
    start != null && copied.some((check) => check.start <= start && start < check.end);
  const found = new Set(steps.flatMap(({ tokens }) => tokens.filter(inCopy).map(({ id }) => id)));
  for (const { op, changes = [] } of steps)
    for (const { id, probability } of changes) {
      if (probability != null) found.delete(id);
      else if (op === "delete") found.add(id);
    }
  return found;
}

/**
 * The ids of the tokens that a rule edited at any time: in a copy, or in a step of its own.
 * @param {Trace} trace
 */
export function editedByRule(trace) {
  const changes = (trace.steps ?? []).flatMap(({ changes = [], by_rule }) =>
    changes.filter((change) => by_rule || change.by_rule),
  );
  return new Set([...copiedByRule(trace), ...changes.map(({ id }) => id)]);
}

/** What decided a token's fate, if the model didn't. @param {Trace} trace @param {number} id */
export const overruling = (trace, id) =>
  CONSTRAINT_STORIES[constrained(trace).get(id)] ?? (editedByRule(trace).has(id) && RULE_STORY);

/**
 * Whether a rule made this step's change to a token. The step is one of `readSteps`.
 * @param {ReadStep} step @param {number} id
 */
export const ruleMade = ({ changes, by_rule, ruleCopied, fixed }, id) =>
  changes.has(id) && fixed.get(id) !== "banned" && (by_rule || changes.get(id).by_rule || ruleCopied.has(id));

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
  if (heads !== "rewriter" && steps.some((step) => step.by_rule))
    return h("p.ek-check", `${BY_RULE} made the last round’s edits, to finish a sentence or an introduction.`);
  if (settings?.check === false)
    return h("p.ek-check", "The check was off: this is what the model wrote, with any errors.");
  if (!checks.length) return null;
  const sentence = ({ start, end, drafts, copied }) =>
    h("li", [
      h("p.ek-checked", excerpt(text, start, end)),
      h("ul", drafts.map(checkedDraft)),
      copied && h("p.ek-copied", `No draft passed. ${BY_RULE} copied this sentence’s clauses.`),
    ]);
  const scale = checks.some(({ drafts }) => drafts.some(({ score }) => score != null))
    ? "A score is the log-probability that a language model gave to the draft’s least likely " +
      "word piece: nearer 0 is more fluent."
    : "The percentage is how sure a second model, the critic, is that the draft is grammatical " +
      "and true to its sentence. A draft that only copies isn’t shown to it.";
  return h("details.ek-check", [
    h("summary", checkOutcome(checks)),
    h("ol", checks.map(sentence)),
    h("p.ek-notes", scale),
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
  return h(refused == null ? "li.ek-accepted" : "li.ek-refused", [
    text ? h("p.ek-tried", text) : h("p.ek-tried.ek-empty", "No words"),
    h("p.ek-verdict", verdict, sure, judged, repairs && " · the model’s repair of the refused draft"),
  ]);
}
