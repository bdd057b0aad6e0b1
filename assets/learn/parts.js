/* The parts that the lessons are drawn with. */
import { ruleCaption } from "../shared/check.js";
import { count, h, put, reducedMotion, sum } from "../shared/dom.js";
import { readSteps, STEP_NAMES, someWords, spaced, stepWord } from "../shared/steps.js";

/** @param {Pick<Trace, "steps">} trace */
export function editCounts(trace) {
  const total = (op) => sum(trace.steps.map((step) => (step.op === op ? step.changes.length : 0)));
  const [deleted, moved, inserted] = ["delete", "reposition", "fill"].map(total);
  return { deleted, moved, inserted, cost: deleted + moved + inserted };
}

export function tally({ deleted, moved, inserted }) {
  return `${deleted} deleted, ${moved} moved, ${inserted} inserted`;
}

/**
 * The draft after a step, with that step's changes marked. A deleted word stays, struck out.
 * @param {ReadStep} step
 */
export function draftAt(step) {
  const tokens = step.op === "delete" ? step.before : step.tokens;
  const nodes = tokens.map((token, i) => stepWord(step, token, i));
  return spaced(nodes, tokens, step.characters);
}

/**
 * A step's draft with nothing marked but its keywords.
 * @param {ReadStep} step @returns {ReadStep}
 */
export const unmarked = (step) => ({ ...step, op: "start", changes: new Map() });

/** What a step does, to follow its subject: "deletes “a”, “b”". @param {ReadStep} step */
export function doing({ op, changed }) {
  if (op === "placeholder") return `opens ${count(changed.length, "placeholder")}`;
  const verb = { delete: "deletes", reposition: "moves", fill: "writes" }[op];
  return `${verb} ${someWords(changed, 4)}`;
}

/** The first draft of a run from keywords: "9 keywords, best first". @param {Trace} trace */
export function firstDraft({ steps, settings }) {
  const order = { ranked: "best first", shuffled: "shuffled" }[settings.start] ?? "in the text’s order";
  return `${count(steps[0].tokens.length, "keyword")}, ${order}`;
}

/**
 * A well for drafts. It has room for all of `steps`, so that nothing under it jumps.
 * @param {ReadStep[]} steps
 */
export function stageFor(steps) {
  const draft = h("p");
  const rooms = steps.map((step) => h("p.ln-room", draftAt(step)));
  return { node: h("div.ln-words.ui-well.ln-stage", rooms, draft), show: (step) => morph(draft, draftAt(step)) };
}

/**
 * Every step as a row. Unless `whole`, placeholders are shown only once they are filled.
 * @param {Trace} trace
 */
export function stepRows(trace, whole = false) {
  const rows = readSteps(trace).map((step) => {
    if (step.op === "placeholder" && !whole) return null;
    const name = h("dt", { "data-op": step.op }, STEP_NAMES[step.op]);
    if (trace.steps.at(-1).round > 1 && step.round) name.append(h("small", ` ${step.round}`));
    return h("div", name, h("dd.ln-words", draftAt(step), h("small.ln-note", ruleCaption(step))));
  });
  return h(`dl.ln-steps.${whole ? "ln-whole" : ""}`, rows);
}

/** Controls that uncover the rows of some lists, one row of each at a time. */
export function unfolding(controls, label, ...lists) {
  const last = Math.max(...lists.map((list) => list.children.length)) - 1;
  return controls.transport(label, { last }, (at) => {
    for (const { children } of lists)
      for (const [i, row] of [...children].entries()) row.classList.toggle("ln-unseen", i > at);
  });
}

/** A number without its leading zero. */
export const fraction = (value) => value.toFixed(2).replace(/^0/, "");

export function summaryOf(trace) {
  return trace.summary || h("span.ek-empty", "No words are left.");
}

/** A card. `extras` stand at the right of its heading. */
export function card(title, extras, ...children) {
  return h("section.ui-card.ln-card", h("header.ui-row", h("h3", title), extras), children);
}

/**
 * Redraw `node`, and let the elements that keep their `data-id` glide to their new positions.
 * @param {HTMLElement} node
 */
export function morph(node, children) {
  const words = () => [...node.querySelectorAll("[data-id]")];
  const were = new Map(words().map((child) => [child.dataset.id, child.getBoundingClientRect()]));
  put(node, children);
  if (reducedMotion()) return;
  for (const [child, now] of new Map(words().map((each) => [each, each.getBoundingClientRect()]))) {
    const was = were.get(child.dataset.id);
    const frames = was
      ? { transform: [`translate(${was.x - now.x}px, ${was.y - now.y}px)`, "none"] }
      : { opacity: [0, 1] };
    child.animate(frames, { duration: 380, easing: "ease-out" });
  }
}
