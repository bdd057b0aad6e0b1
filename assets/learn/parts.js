/* The parts that the lessons are drawn with. */
import { overruledCaption, summaryOf } from "../shared/captions.js";
import { count, h, put, reducedMotion, sum } from "../shared/dom.js";
import { doubt } from "../shared/parts.js";
import { readSteps, STEP_NAMES, someWords, spaced, stepWord } from "../shared/steps.js";

/** A card. `extras` stand at the right of its heading. */
export const card = (title, extras, ...children) =>
  h("section.ui-card.ln-card", h("header.ui-row", h("h3", title), extras), children);
export const table = (...rows) => h("table", h("tbody", rows));
export const row = (name, ...cells) => h("tr", h("th", { scope: "row" }, name), cells.map((cell) => h("td", cell)));
export const note = (...text) => h("p.ui-hint", text);
export const quote = (name, ...text) => h("p.ln-source", h("small", `${name} `), text);
export const coloured = (op, text) => h("b", { "data-op": op }, text);
/** A word with labels over or under it, and the space that follows. */
export const stacked = (...lines) => [h("span.ln-stacked", lines), " "];
/** A bar that takes a `share` of the width of the `.ln-bars` around it. */
export const bar = (share, op) => h("i", { "data-op": op, style: `width: ${100 * share}%` });
/** A number without its leading zero. */
export const fraction = (value) => value.toFixed(2).replace(/^0/, "");

/** What must be said of a run, such as that the critic finds it garbled. @param {Trace} trace */
export const cautions = ({ notes }) => notes.length > 0 && doubt(notes.join(" "));

/** @param {Pick<Trace, "steps">} trace */
export function editCounts({ steps }) {
  const total = (op) => sum(steps.map((step) => (step.op === op ? step.changes.length : 0)));
  const [deleted, moved, inserted] = ["delete", "reposition", "fill"].map(total);
  return { deleted, moved, inserted, cost: deleted + moved + inserted };
}

export const tally = ({ deleted, moved, inserted }) => `${deleted} deleted, ${moved} moved, ${inserted} inserted`;

/** What a step does, to follow its subject: "deletes “a”, “b”". @param {ReadStep} step */
export function doing({ op, changed }) {
  if (op === "placeholder") return `opens ${count(changed.length, "placeholder")}`;
  return `${{ delete: "deletes", reposition: "moves", fill: "writes" }[op]} ${someWords(changed, 4)}`;
}

/** Why the loop stopped. A round that undoes its own edits is "unchanged" too. @param {Trace} trace */
export function ending({ stop_reason, rounds, steps }) {
  if (stop_reason === "max_rounds") return "The rounds ran out";
  if (stop_reason === "cycle") return `Round ${rounds} brought back an earlier draft`;
  return `Round ${rounds} ${steps.at(-1).round === rounds ? "undid its own edits" : "changed nothing"}`;
}

/** The draft after a step, with its changes marked and its deleted words struck out. @param {ReadStep} step */
export function draftAt(step) {
  const tokens = step.op === "delete" ? step.before : step.tokens;
  return spaced(tokens.map((token, i) => stepWord(step, token, i)), tokens, step.characters);
}

/** A step with nothing marked but its keywords. @param {ReadStep} step @returns {ReadStep} */
export const unmarked = (step) => ({ ...step, op: "start", changes: new Map() });

/** The steps that show a placeholder only once it is filled. @param {Trace} trace */
export const edits = (trace) => readSteps(trace).filter(({ op }) => op !== "placeholder");

/**
 * A row for each step up to `at`, with room for the rest. Of more than `most`, the early edits
 * are left out, so that a long run fits the screen.
 * @param {ReadStep[]} steps
 */
export function stepRows(steps, at = steps.length, most = 5) {
  const rows = steps.map((step, i) => {
    const round = steps.at(-1).round > 1 && step.round > 0 && h("small", ` ${step.round}`);
    const copies = step.op === "reposition" ? step.changed.filter(({ id }) => !step.before.some((old) => old.id === id)) : [];
    const copied = copies.length > 0 && ` It duplicates ${someWords(copies, 3)}.`;
    const draft = h("p.ln-words", draftAt(step), h("small", copied, overruledCaption(step)));
    return unseenIf(i > at, row([coloured(step.op, STEP_NAMES[step.op]), round], draft));
  });
  const skipped = Math.max(0, Math.min(at + 1, steps.length) - most);
  const gap = skipped > 0 && row("⋮", note(`${count(skipped, "step")} left out`));
  return table(rows[0], gap, rows.slice(1 + skipped, most + skipped));
}

/** A run's summary, and the edits that made it. @param {Trace} trace */
export const outcome = (trace) => [h("p.ln-summary", summaryOf(trace)), cautions(trace), stepRows(edits(trace))];

/** An unseen element keeps its room, so that nothing around it jumps. @param {HTMLElement} node */
export function unseenIf(unseen, node) {
  node.classList.toggle("ek-later", unseen);
  return node;
}

/** The draft of the step that `now()` gives, if any, with room for any of `steps`. */
export function stage(controls, steps, now) {
  const rooms = steps.map((step) => h("p.ek-sizer", draftAt(step)));
  return h("div.ln-words.ln-stage", rooms, controls.live(h("p.ek-draft"), () => now() && draftAt(now()), morph));
}

/**
 * As `put`, but the elements that keep their `data-id` glide to their new positions.
 * @param {HTMLElement} node
 */
export function morph(node, children) {
  const words = () => [...node.querySelectorAll("[data-id]")];
  const were = new Map(words().map((child) => [child.dataset.id, child.getBoundingClientRect()]));
  put(node, children);
  for (const child of reducedMotion() ? [] : words()) {
    const [was, box] = [were.get(child.dataset.id), child.getBoundingClientRect()];
    const frames = was ? { translate: [`${was.x - box.x}px ${was.y - box.y}px`, "0 0"] } : { opacity: [0, 1] };
    child.animate(frames, { duration: 380, easing: "ease-out" });
  }
}
