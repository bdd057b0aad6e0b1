/* The visitor edits a draft by hand, and is marked against the oracle. */
import { count, h, put } from "../shared/dom.js";
import { spaced, word } from "../shared/steps.js";
import { card, editCounts, morph, tally } from "./parts.js";

/** @type {LessonView} */
export const actions = ({ answer }, tools) => {
  const [oracle] = answer.traces;
  const target = oracle.steps.at(-1).tokens.map(({ text }) => text);
  const best = editCounts(oracle);
  const past = [{ draft: oracle.steps[0].tokens, deleted: 0, moved: 0, inserted: 0 }];
  let [held, ids] = [null, 1000]; // the token in hand, and the next new id

  const now = () => past.at(-1);
  const [board, tray, score] = [h("div.ui-row.ln-board.ln-words.ui-well"), h("div.ui-row.ln-tray"), h("div.ln-scores")];
  const hint = h("p.ln-remark", { "aria-live": "polite" });

  // The draft after a move, or nothing if it can't be made. `i` is a token, and `at` a gap.
  const MOVES = {
    delete: (draft, i) => draft[i] && draft.toSpliced(i, 1),
    move: (draft, i, at) =>
      draft[i]?.text &&
      at <= draft.length &&
      draft.toSpliced(i, 1).toSpliced(i < at ? at - 1 : at, 0, { ...draft[i], op: "reposition", earlier: at < i }),
    open: (draft, at) => at <= draft.length && draft.toSpliced(at, 0, { id: ids++, text: null, op: "placeholder" }),
    fill: (draft, i, j) =>
      draft[i]?.text === null && target[j] && draft.with(i, { ...draft[i], text: target[j], op: "fill" }),
  };
  const COSTS = { delete: "deleted", move: "moved", open: "inserted" };

  /** Make a move as a link spells it, such as "move.3.0", if it can be made. */
  function make(move) {
    const [, kind, ...places] = move.match(/^(delete|move|open|fill)\.(\d+)(?:\.(\d+))?$/) ?? [];
    const [draft, counter] = [kind && MOVES[kind](now().draft, ...places.map(Number)), COSTS[kind]];
    if (!draft) return false;
    past.push({ ...now(), move, draft, ...(counter && { [counter]: now()[counter] + 1 }) });
    held = draft.find(({ text }) => text === null) ?? null;
    return true;
  }

  function commit(...move) {
    make(move.join("."));
    draw();
  }

  /** Put the token in hand into gap `at`; with none in hand, open a placeholder there. */
  function drop(at) {
    if (!held?.text) return commit("open", at);
    const from = now().draft.indexOf(held);
    if (at === from || at === from + 1) hold(null);
    else commit("move", from, at);
  }

  function remove() {
    if (held) commit("delete", now().draft.indexOf(held));
  }

  function hold(token) {
    held = token;
    draw();
  }

  /** A word can be dragged to the nearest gap or to Delete, as well as picked and placed. */
  function drag(event, token) {
    const node = event.currentTarget;
    if (token.text === null || event.button) return;
    const [listeners, from] = [new AbortController(), event];
    let over, dragging;
    node.setPointerCapture(event.pointerId);
    const on = (type, handle) => node.addEventListener(type, handle, { signal: listeners.signal });
    on("pointermove", ({ clientX: x, clientY: y }) => {
      const [dx, dy] = [x - from.clientX, y - from.clientY];
      if (!(dragging ||= Math.hypot(dx, dy) > 8)) return;
      node.style.transform = `translate(${dx}px, ${dy}px)`;
      node.classList.add("ln-lifted");
      const away = (other) => {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        return Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
      };
      const targets = [...board.querySelectorAll(".ln-gap"), tray.querySelector(".ln-bin")];
      over?.classList.remove("ln-over");
      over = targets.filter((p) => p && away(p) < 90).sort((a, b) => away(a) - away(b))[0];
      over?.classList.add("ln-over");
    });
    on("pointercancel", () => hold(null));
    on("pointerup", () => {
      listeners.abort();
      if (!dragging) return;
      held = token;
      if (!over) hold(null);
      else if (over.dataset.gap) drop(Number(over.dataset.gap));
      else remove();
    });
  }

  function draw() {
    const { draft, ...counts } = now();
    tools.controls.set("moves", past.slice(1).map(({ move }) => move).join("_"));
    const cost = counts.deleted + counts.moved + counts.inserted;
    const solved = draft.length === target.length && draft.every((t, i) => t.text === target[i]);
    const hadFocus = [board, tray].some((node) => node.contains(document.activeElement));
    const gap = (at) => {
      const where = at < draft.length ? `before ${draft[at].text ?? "the placeholder"}` : "at the end";
      const label = `${held?.text ? "Move here" : "Open a placeholder"}, ${where}`;
      return h("button.ln-gap", { "data-gap": at, "aria-label": label, onclick: () => drop(at) });
    };
    const piece = (token) =>
      h(
        `button.ek-word.ln-piece.${token.op ? `ek-${token.op}` : ""}.${token.earlier ? "ek-earlier" : ""}`,
        {
          "data-id": token.id,
          "aria-label": token.text ?? "placeholder",
          "aria-pressed": `${token === held}`,
          onclick: () => hold(token === held ? null : token),
          onpointerdown: (event) => drag(event, token),
        },
        token.text,
      );
    morph(board, [draft.map((t, at) => h("span.ln-unit", gap(at), piece(t))), gap(draft.length)]);
    board.classList.toggle("ln-holding", Boolean(held?.text));

    const fillWith = (text) => () => commit("fill", draft.indexOf(held), target.indexOf(text));
    const bank = [...new Set(target)].sort((a, b) => a.localeCompare(b));
    const undo = (steps) => () => (past.splice(-steps), hold(null));
    put(
      tray,
      held?.text === null
        ? bank.map((text) => h("button.ek-word.ek-fill.ln-piece", { onclick: fillWith(text) }, text))
        : h("button.ui-pill.ln-bin", { "aria-disabled": `${!held}`, onclick: remove }, "Delete"),
      h("span.ln-push"),
      h("button.ui-pill", { disabled: past.length < 2, onclick: undo(1) }, "Undo"),
      h("button.ui-pill", { disabled: past.length < 2, onclick: undo(past.length - 1) }, "Restart"),
    );
    if (hadFocus) {
      const next = tray.querySelector(".ln-piece") ?? board.querySelector("[aria-pressed=true]");
      (next ?? board.querySelector(".ln-piece, .ln-gap")).focus({ preventScroll: true });
    }

    const extra = cost - best.cost;
    hint.classList.toggle("ln-solved", solved);
    hint.textContent = solved
      ? extra
        ? `You reached the target, with ${count(extra, "edit")} more than the oracle. Try again?`
        : "✓ You matched the oracle. There is no cheaper way."
      : !held
        ? "Drag or pick a word to move or delete it. Press a + to open a placeholder."
        : held.text === null
          ? "Choose a word to fill the placeholder."
          : `Choose a gap for “${held.text}”, or delete it.`;
    const cell = (name, total, detail) =>
      h("div", h("h4", name), h("b.ln-big", `${total}`), h("span.ln-note", detail));
    const told = solved || tools.revealed;
    put(
      score,
      cell("Your cost", cost, tally(counts)),
      cell("The oracle’s", told ? best.cost : "?", told ? tally(best) : "the fewest edits that will do"),
    );
  }
  tools.controls.asked.moves?.split("_").every(make);
  draw();
  tools.tell(h("b", `${best.cost}`), `: ${tally(best)}. The oracle, an algorithm that sees the target, always finds the cheapest way.`);

  return [
    card("Target", null, h("p.ln-words.ln-large", target.length > 0 && spaced(target.map((text) => word(text))))),
    card("Your draft", null, board, tray, hint),
    card("Score", tools.watch(0, "Show the oracle’s way"), score),
  ];
};
