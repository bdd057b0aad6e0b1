/* A roll-in draft with the oracle's labels for each head; then why a teacher's summaries help. */
import { h } from "../shared/dom.js";
import { spaced, word } from "../shared/steps.js";
import { bar, card, coloured, note, quote, row, stacked, table } from "./parts.js";

/** `held` are the positions in the target of the words that the draft has. */
function labelRows({ words, labels, held }, target) {
  const label = (op, text) => (op ? coloured(op, `${text}`) : h("small", `${text}`));
  const plain = (text) => text && [word(text), " "];
  const moves = words.map((text, i) => {
    const op = labels[i] ? labels[i] !== i + 1 && "reposition" : "delete";
    return stacked(h("small", `${i + 1}`), word(text), label(op, labels[i]));
  });
  const gaps = [...held, target.length].map((position, i) => {
    const missing = position - (held[i - 1] ?? -1) - 1;
    return [stacked(h("span", "‸"), label(missing && "placeholder", missing)), plain(target[position])];
  });
  const fill = (text, i) => (held.includes(i) ? plain(text) : stacked(word(null, "placeholder"), label("fill", text)));
  const head = (op, name, equation, cells, meaning) =>
    row([coloured(op, name), note(equation)], [h("p.ln-words", cells.length ? cells : spaced([])), note(meaning)]);
  const zero = labels.includes(0) ? ", or 0 to delete" : ""; // only where it is seen, as it is the task's answer
  return table(
    head("reposition", "Reposition", "Eq. 6", moves, `The number of the word that belongs in each position${zero}.`),
    head("placeholder", "Placeholders", "Eq. 7", gaps, "How many words each gap then lacks."),
    head("fill", "Tokens", "Eq. 8", target.map(fill), "The word for each placeholder."),
  );
}

/** What two slots give if each is sampled on its own, and a share `p` of the targets agree. */
function outcomes(p) {
  const outcome = (text, odds) => h("div", text, h("b", ` ${Math.round(100 * odds)}%`), h("div.ln-bars", bar(odds)));
  const repeats = ["talks talks", "resume resume"].map((text) => outcome(h("span.ln-flag", text), p * (1 - p)));
  return [outcome("talks resume", p * p), outcome("resume talks", (1 - p) ** 2), repeats];
}

/** @type {LessonView} */
export const learning = ({ answer: { target, draws, models } }, { controls, tell }) => {
  // It opens on a draw that needs both a move and an insertion.
  const telling = ({ noise }) => noise.held.length < target.length && noise.labels.some((r, i) => r !== i + 1);
  const draw = controls.slider("draw", "Draw", { min: 1, max: draws.length, value: draws.findIndex(telling) + 1 });
  const rollIn = controls.choice("rollin", "Roll-in", { noise: "Spoilt reference", own: "The model’s own" });
  const agree = controls.slider("agree", "Targets that agree", { min: 50, max: 100, step: 10, value: 50 });
  const labelled = () => [
    quote("Reference", target.join(" ")),
    note(`Below, it is spoilt ${controls.values.rollin === "own" ? `and edited once by ${models[0]}` : "at random"}.`),
    labelRows(draws[draw.valueAsNumber - 1][controls.values.rollin], target),
  ];
  tell(
    h("b", "Reposition’s 0, for “delete”. "),
    "Dropping and shuffling never add a wrong word, so the model learns to delete from its own drafts. ",
    `Here ${draws.filter(({ own }) => own.labels.includes(0)).length} of its ${draws.length} have one.`,
  );
  const title = controls.live(h("span"), () => `Draw ${draw.value}`);
  return [
    card(title, [rollIn, draw], controls.live(h("div.ln-labels"), labelled)),
    card(
      controls.live(h("span"), () => `Why distil: if ${agree.value}% of the targets say “talks resume”`),
      agree,
      controls.live(h("div.ln-columns.ln-outcomes"), () => outcomes(agree.valueAsNumber / 100)),
      note("The rest say “resume talks”. By arithmetic, a perfect model that samples both slots at once writes these."),
    ),
  ];
};
