/* KeyBERTScore from candidates to cosine. */
import { count, h, marked, quoted, spansOf, sum } from "../shared/dom.js";
import { labelled } from "../shared/parts.js";
import { word } from "../shared/steps.js";
import { bar, card, note, row, table } from "./parts.js";

const SIDES = ["Text", "Summary"];
const METHODS = { mmr: "MMR", mss: "Max Sum" };
const LABELS = { keybertscore_mss: "Max Sum", keybertscore_mmr: "MMR", coverage: "Coverage" };
const figure = (value) => value?.toFixed(1) ?? "undefined";

/** The words' weights and the cosine's sum, with as many decimals as it takes to come out as printed. */
function working({ weights, lengths, score }) {
  const shared = weights.filter(([, a, b]) => a && b);
  const product = sum(shared.map(([, a, b]) => a * b));
  const rounded = [2, 3, 4, 5, 6].map((digits) => lengths.map((length) => length.toFixed(digits)));
  const printed = rounded.find(([a, b]) => figure((100 * product) / (a * b)) === figure(score)) ?? lengths;
  const side = (name, i) => {
    const entry = ([text, ...both]) =>
      both[i] > 0 && [h(both[1 - i] ? "b" : "span", `${text}\u00a0`, h("small", `${+both[i].toFixed(3)}`)), "\u2002 "];
    return row(name, [weights.map(entry), h("small", `→\u00a0length\u00a0${printed[i]}`)]);
  };
  const terms = shared.map(([, a, b]) => `${a}×${b}`).join(" + ") || "0";
  return [
    card("2 · Weigh the words by TF-IDF", note("A shared word weighs 1, any other 1.405"), table(SIDES.map(side))),
    `100 × (${terms}) ÷ (${printed.join("\u00a0×\u00a0")}) = `,
  ];
}

/** @type {LessonView} */
export const score = (shown, { controls, tell, examples, revealed }) => {
  const { sides, methods, coverage, notes } = shown.answer;
  const choice = controls.choice("method", "Method", METHODS);
  const rivals = [...new Set([...examples.filter(({ given }) => given.text === shown.given.text), shown])];
  const scoreOf = ({ answer }) => answer.methods[controls.values.method].score;
  const titleOf = ({ title = "Yours" }) => title;
  const method = () => METHODS[controls.values.method];

  const side = (name, i) => {
    const { text, runs, candidates } = sides[i];
    const phrases = methods[controls.values.method].phrases[i].map((phrase) => [word(phrase, "keyword"), " "]);
    const underlined = marked(text, spansOf(runs), (piece) => h("u", piece));
    const picked = h("p.ln-phrases", h("small", `${count(candidates, "candidate")} → `), phrases);
    return row(name, [h("p.ln-source", underlined), picked]);
  };
  const standing = (other) => {
    const told = revealed || other === shown;
    const bars = h("p.ln-bars", told && bar((0.8 * scoreOf(other)) / 100), h("b", told ? figure(scoreOf(other)) : "?"));
    return row(other === shown ? titleOf(other) : h("span.ui-hint", titleOf(other)), bars);
  };
  const sums = () => {
    const best = figure(Math.max(...rivals.map(scoreOf)));
    const winners = quoted(rivals.filter((other) => figure(scoreOf(other)) === best).map(titleOf));
    tell(
      rivals.length > 1 && [`A true one should, in whatever words. By ${method()} it is `, h("b", winners), ". "],
      "Any sentence made of the text’s three phrases scores well, true or not.",
    );
    const [weights, cosine] = scoreOf(shown) === null ? [] : working(methods[controls.values.method]);
    const total = h("p.ln-sum", cosine, h("b.ln-big", figure(scoreOf(shown))));
    const ours = note(`Our own score, coverage, is ${figure(coverage)}. It can’t check truth either.`);
    const standings = rivals.length > 1 && card("Summaries of this text", null, table(rivals.map(standing)));
    const doubts = notes.map((text) => note(labelled(text, LABELS)));
    return [weights, h("div.ln-columns", card("3 · Take the cosine, times 100", null, total, doubts, ours), standings)];
  };
  const title = controls.live(h("span"), () => `1 · Pick three phrases from the underlined runs, by ${method()}`);
  const picks = controls.live(h("div"), () => table(SIDES.map(side)));
  return [card(title, choice, picks), controls.live(h("div.ui-stack"), sums)];
};
