/* KeyBERTScore from candidates to cosine. */
import { count, h, marked, put, quoted, spansOf, sum } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card } from "./parts.js";

/** @type {LessonView} */
export const score = (shown, tools) => {
  const { sides, methods, coverage } = shown.answer;
  const NAMES = ["Text", "Summary"];
  const METHODS = { mmr: "MMR", mss: "Max Sum" };
  const [working, phraseRows, methodName] = [h("div.ui-stack"), h("div.ln-pair.ln-uneven"), h("span")];
  const figure = (value) => value?.toFixed(1) ?? "undefined";

  const runsOf = ({ text, runs }) => marked(text, spansOf(runs), (piece) => h("span.ln-run-of", piece));

  /** The cosine, with as many decimals as it takes to come out as printed. */
  function cosine(shared, lengths, score) {
    const product = sum(shared.map(([, a, b]) => a * b));
    const rounded = [2, 3, 4, 5, 6].map((digits) => lengths.map((length) => length.toFixed(digits)));
    const [a, b] = rounded.find(([a, b]) => figure((100 * product) / (a * b)) === figure(score)) ?? lengths;
    const terms = shared.map(([, x, y]) => `${x}×${y}`).join(" + ") || "0";
    return { printed: [a, b], text: `100 × (${terms}) ÷ (${a}\u00a0×\u00a0${b}) = ` };
  }

  function draw(method) {
    const { phrases, weights, lengths, score } = methods[method];
    const { printed, text } = score === null ? {} : cosine(weights.filter(([, a, b]) => a && b), lengths, score);
    const side = (name, i) =>
      h(
        "div",
        h("p.ln-source", h("b", `${name} `), runsOf(sides[i])),
        h(
          "p.ln-phrases",
          h("small", `${count(sides[i].candidates, "candidate")} → `),
          phrases[i].map((phrase) => [word(phrase, "keyword"), " "]),
        ),
      );
    const weighed = (name, i) => {
      const entry = ([text, ...both]) =>
        both[i] > 0 && [h(`span.ln-weight.${both[1 - i] ? "ln-shared" : ""}`, `${text} `, h("small", `${+both[i].toFixed(3)}`)), " "];
      return h("div", h("dt", name), h("dd", weights.map(entry), h("small.ln-length", `length ${printed[i]}`)));
    };
    const rivals = [...new Set([...tools.examples.filter(({ given }) => given.text === shown.given.text), shown])];
    const scoreOf = (other) => other.answer.methods[method].score;
    const standing = (other) => {
      const told = tools.revealed || other === shown;
      return h(
        `div.ln-standing.${other === shown ? "ln-on" : ""}`,
        h("span", other.title ?? "Yours"),
        h("span", told && h("i", { style: `width: ${scoreOf(other) ?? 0}%` })),
        h("span", told ? figure(scoreOf(other)) : "?"),
      );
    };
    methodName.textContent = METHODS[method];
    put(phraseRows, NAMES.map(side));
    put(
      working,
      printed &&
        card(
          "2 · Weigh each side’s words by TF-IDF",
          h("span.ln-note", "A shared word weighs 1 each time, any other 1.405"),
          h("dl.ln-steps.ln-weights", NAMES.map(weighed)),
        ),
      h(
        "div.ln-pair",
        card(
          "3 · Take the cosine, times 100",
          null,
          h("p.ln-sum", text, h("b.ln-big", figure(score))),
          h("p.ln-note", `Our own score, coverage, is ${figure(coverage)}. It can’t check truth either.`),
        ),
        rivals.length > 1 && card("Summaries of this text", null, rivals.map(standing)),
      ),
    );

    const best = Math.max(...rivals.map(scoreOf));
    const winners = rivals.filter((other) => figure(scoreOf(other)) === figure(best));
    tools.tell(
      rivals.length > 1 && [
        `A true summary should, in whatever words. By ${METHODS[method]} the best is `,
        h("b", quoted(winners.map(({ title }) => title ?? "Yours"))),
        ". ",
      ],
      "Any sentence made of the text’s three phrases scores well, true or not.",
    );
  }

  const choice = tools.controls.choice("method", "Method", METHODS, draw);
  return [card(["1 · Pick three phrases from the underlined runs, by ", methodName], choice, phraseRows), working];
};
