/* A roll-in draft with the oracle's labels for each head; then why a teacher's summaries help. */
import { h, put } from "../shared/dom.js";
import { spaced, word } from "../shared/steps.js";
import { card } from "./parts.js";

/** @type {LessonView} */
export const learning = ({ answer }, { controls, tell }) => {
  const { target, draws, models } = answer;
  const ROLL_INS = { noise: "Spoilt reference", own: "The model’s own" };
  const [rows, heading, making] = [h("dl.ln-steps.ln-labels"), h("span"), h("small")];
  let [rollIn, number] = ["noise", 1];

  const labelled = (top, label, op) => [h("span.ln-guess", top, h("b.ln-label", { "data-op": op }, `${label}`)), " "];
  const row = (op, name, equation, cells, meaning) =>
    h("div", h("dt", { "data-op": op }, name, h("small", equation)), h("dd", h("p.ln-words", cells), h("p.ln-note", meaning)));

  function draw() {
    const { words, labels, held } = draws[number - 1][rollIn];
    const moves = words.map((text, i) => {
      const op = !labels[i] ? "delete" : labels[i] !== i + 1 && "reposition";
      return labelled([h("small", `${i + 1}`), word(text)], labels[i], op);
    });
    const gaps = [...held, target.length].map((position, i) => {
      const missing = position - (held[i - 1] ?? -1) - 1;
      const gap = labelled(h("span.ln-caret", "‸"), missing, missing > 0 && "placeholder");
      return [gap, position < target.length && [word(target[position]), " "]];
    });
    const fills = target.map((text, i) =>
      held.includes(i) ? [word(text), " "] : labelled(word(null, "placeholder"), text, "fill"),
    );
    heading.textContent = `Draw ${number}`;
    making.textContent = `Below, it is spoilt${rollIn === "own" ? `, then edited once by ${models[0]}` : " at random"}.`;
    put(
      rows,
      row("reposition", "Reposition", "Eq. 6", words.length ? moves : spaced([]), "The number of the word that belongs in each position, or 0 to delete."),
      row("placeholder", "Placeholders", "Eq. 7", gaps, "How many words each gap then lacks."),
      row("fill", "Tokens", "Eq. 8", fills, "The word for each placeholder."),
    );
  }
  // It opens on a draw that needs both a move and an insertion.
  const telling = ({ noise }) => noise.held.length < target.length && noise.labels.some((r, i) => r !== i + 1);
  const range = { min: 1, max: draws.length, value: draws.findIndex(telling) + 1 };
  const slider = controls.slider("draw", "Draw", range, (value) => ((number = value), draw()));
  const choice = controls.choice("rollin", "Roll-in", ROLL_INS, (key) => ((rollIn = key), draw()));

  const deleting = draws.filter(({ own }) => own.labels.includes(0)).length;
  tell(
    h("b", "0, for “delete”. "),
    "Dropping and shuffling never add a wrong word, so the model learns to delete from its own mistakes. ",
    `Here ${deleting} of its ${draws.length} drafts have one.`,
  );

  const [outcomes, share] = [h("div.ln-outcomes"), h("span.ln-number")];
  function distil(percent) {
    const p = percent / 100;
    /** @type {[string, number, string?][]} */
    const chances = [
      ["talks resume", p * p],
      ["resume talks", (1 - p) ** 2],
      ["talks talks", p * (1 - p), "ln-flag"],
      ["resume resume", p * (1 - p), "ln-flag"],
    ];
    share.textContent = `${percent}%`;
    const outcome = ([text, chance, flag = ""]) =>
      h("div", h(`span.${flag}`, text), " ", h("b.ln-number", `${Math.round(100 * chance)}%`), h("i", { style: `width: ${100 * chance}%` }));
    put(outcomes, chances.map(outcome));
  }
  const agreement = controls.slider("agree", "Targets that agree", { min: 50, max: 100, step: 10, value: 50 }, distil);

  return [
    card(heading, [choice, slider], h("p.ln-source", h("b", "Reference "), target.join(" "), making), rows),
    card(
      ["Why distil: if ", share, " of the targets say “talks resume”"],
      agreement,
      outcomes,
      h("p.ln-note", "The rest say “resume talks”. This is what a perfect model writes if it samples both slots at once: arithmetic, not a run. A teacher moves the share towards 100%."),
    ),
  ];
};
