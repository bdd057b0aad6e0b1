/* The visitor edits a draft by hand, and is marked against the oracle. */
import { count, h } from "../shared/dom.js";
import { pill } from "../shared/parts.js";
import { spaced, word } from "../shared/steps.js";
import { card, editCounts, morph, note, tally } from "./parts.js";

// The draft after a move, or nothing if it can't be made. `i` is a token, and `at` a gap.
const MOVES = {
  delete: ({ draft }, i) => draft[i] && draft.toSpliced(i, 1),
  move({ draft }, i, at) {
    if (!(draft[i]?.text && at <= draft.length)) return;
    const op = at < i ? "reposition.ek-earlier" : "reposition";
    return draft.toSpliced(i, 1).toSpliced(i < at ? at - 1 : at, 0, { ...draft[i], op });
  },
  open: ({ draft, id }, at) => at <= draft.length && draft.toSpliced(at, 0, { id, text: null, op: "placeholder" }),
  fill: ({ draft, target }, i, j) =>
    draft[i]?.text === null && target[j] && draft.with(i, { ...draft[i], text: target[j], op: "fill" }),
};

/** Lets the pointer drag a word to the nearest of the `targets`, and tells `drop` which, if any. */
function drag(from, targets, drop) {
  const node = from.currentTarget;
  let over;
  node.setPointerCapture(from.pointerId);
  node.onpointermove = ({ clientX: x, clientY: y }) => {
    const [dx, dy] = [x - from.clientX, y - from.clientY];
    if (!node.style.transform && Math.hypot(dx, dy) < 8) return;
    node.style.transform = `translate(${dx}px, ${dy}px)`;
    const away = (other) => {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      return Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
    };
    [over] = targets.filter((target) => away(target) < 90).sort((a, b) => away(a) - away(b));
    for (const target of targets) target.classList.toggle("ln-over", target === over);
  };
  node.onpointerup = node.onpointercancel = ({ type }) => {
    node.onpointermove = null;
    if (node.style.transform) drop(type === "pointerup" && over);
  };
}

/** @type {LessonView} */
export const actions = ({ answer: { traces: [oracle] } }, { controls, tell, watch, revealed }) => {
  const target = oracle.steps.at(-1).tokens.map(({ text }) => text);
  const best = editCounts(oracle);
  const [moves, drafts] = [[], [oracle.steps[0].tokens]];
  let held = -1; // the index of the token in hand
  const draft = () => drafts.at(-1);
  const inHand = () => draft()[held]?.text;
  const solved = () => draft().length === target.length && draft().every(({ text }, i) => text === target[i]);

  /** Make a move as a link spells it, such as "move.3.0", if it can be made. */
  function make(move) {
    const [, kind, ...places] = move.match(/^(delete|move|open|fill)\.(\d+)(?:\.(\d+))?$/) ?? [];
    const next = kind && MOVES[kind]({ draft: draft(), target, id: -drafts.length }, ...places.map(Number));
    if (!next) return false;
    moves.push(move);
    drafts.push(next);
    held = next.findIndex(({ text }) => text === null);
    return true;
  }

  /** Take a token in hand, or none, and draw. The focus stays in the game. */
  function hold(index) {
    const hadFocus = [board, tray].some((node) => node.contains(document.activeElement));
    held = index;
    controls.set("moves", moves.join("_"));
    const next = tray.querySelector(".ln-piece") ?? board.querySelector("[aria-pressed=true]");
    if (hadFocus) (next ?? board.querySelector("button")).focus({ preventScroll: true });
  }
  const commit = (...move) => (make(move.join(".")), hold(held));
  const undo = (from) => () => (moves.splice(from), drafts.splice(moves.length + 1), hold(-1));

  /** A gap takes the word in hand; with none in hand, it opens a placeholder. */
  function gap(at) {
    const where = at < draft().length ? `before ${draft()[at].text ?? "the placeholder"}` : "at the end";
    const label = `${inHand() ? "Move here" : "Open a placeholder"}, ${where}`;
    const place = () => (at === held || at === held + 1 ? hold(-1) : commit("move", held, at));
    const onclick = () => (inHand() ? place() : commit("open", at));
    const op = inHand() ? "reposition" : "placeholder";
    return h("button.ln-gap.ui-coloured", { "aria-label": label, "data-op": op, onclick });
  }

  function piece({ id, text, op = "" }, i) {
    const targets = () => [...board.parentNode.querySelectorAll(".ln-gap, .ln-bin")];
    const drop = (over) => ((held = i), over ? over.click() : hold(-1));
    const onpointerdown = (event) => text && !event.button && drag(event, targets(), drop);
    const state = { "data-id": id, "aria-label": text ?? "placeholder", "aria-pressed": `${i === held}` };
    const handlers = { onpointerdown, onclick: () => hold(i === held ? -1 : i) };
    return h("span", gap(i), h(`button.ek-word.ln-piece.${op ? `ek-${op}` : ""}`, { ...state, ...handlers }, text));
  }

  function tools() {
    const filler = (text) =>
      h("button.ek-word.ek-fill.ln-piece", { onclick: () => commit("fill", held, target.indexOf(text)) }, text);
    const bin = pill("Delete", () => commit("delete", held), "ln-bin", { "aria-disabled": `${held < 0}` });
    return [
      inHand() === null ? [...new Set(target)].sort((a, b) => a.localeCompare(b)).map(filler) : bin,
      pill("Undo", undo(-1), "ui-push", { disabled: !moves.length }),
      pill("Restart", undo(0), "", { disabled: !moves.length }),
    ];
  }

  function spent() {
    const made = (kind) => moves.filter((move) => move.startsWith(kind)).length;
    const [deleted, moved, inserted] = ["delete", "move", "open"].map(made);
    return { deleted, moved, inserted, cost: deleted + moved + inserted };
  }

  function advice() {
    const extra = spent().cost - best.cost;
    if (solved() && extra) return h("b", `Done, with ${count(extra, "edit")} more than the oracle. Try again?`);
    if (solved()) return h("b", "✓ You matched the oracle. There is no cheaper way.");
    if (held < 0) return "Drag or pick a word to move or delete it. Press a + to open a placeholder.";
    return inHand() ? `Choose a gap for “${inHand()}”, or delete it.` : "Choose a word to fill the placeholder.";
  }

  const cost = (name, counts) =>
    h("div", name, h("p.ln-big", `${counts?.cost ?? "?"}`), note(counts ? tally(counts) : "the fewest edits"));
  const costs = () => [cost("Your cost", spent()), cost("The oracle’s", solved() || revealed ? best : null)];

  controls.asked.moves?.split("_").every(make);
  controls.set("moves", moves.join("_"));
  const pieces = () => [draft().map(piece), gap(draft().length)];
  const board = controls.live(h("div.ui-row.ln-board.ln-large.ui-well"), pieces, morph);
  const tray = controls.live(h("div.ui-row.ln-tray"), tools);
  tell(h("b", `${best.cost}`), `: ${tally(best)}. The oracle, an algorithm, always finds the cheapest way.`);
  return [
    card("Target", null, h("p.ln-large", spaced(target.map((text) => word(text))))),
    card("Your draft", null, board, tray, controls.live(h("p.ln-remark", { "aria-live": "polite" }), advice)),
    card("Score", watch(0, "Show the oracle’s way"), controls.live(h("div.ln-columns"), costs)),
  ];
};
