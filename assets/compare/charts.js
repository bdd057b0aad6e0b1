/* The Compare tab's figures: two of one article's cards, and one of a corpus. */
import { AMBER, axis, BROWN, bars, chart, GREY, line, plain, TEAL } from "../shared/chart.js";
import { count, h, put } from "../shared/dom.js";
import { card, pills, scroller, table } from "../shared/parts.js";
import { COLOURS, number, titleOf } from "./cards.js";

const MODEL_COLOURS = [AMBER, TEAL, "#c2629b", GREY, "#9aa32a", BROWN];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "cross"];
const JOINED_ARTICLES = 60; // with more, lines between the points would hide them

export function scoreBars(cards, metrics) {
  const y = cards.map(({ model, scored }) => `${plain(titleOf(model))}<br>${count(scored.words, "word")}`);
  const series = Object.entries(COLOURS).map(([metric, colour]) => {
    const values = cards.map(({ scored }) => scored.scores[metric]);
    const x = values.map((value) => value ?? 0); // no bar, but room for the word
    return bars(colour, { name: metrics[metric], x, y, text: values.map(number), orientation: "h", hoverinfo: "skip" });
  });
  const top = Math.max(10, ...series.flatMap(({ x }) => x));
  const layout = {
    height: 118 + 92 * cards.length,
    bargap: 0.28,
    xaxis: axis("Score, out of 100", { range: [0, 1.15 * top] }),
    yaxis: axis("", { autorange: "reversed" }),
  };
  return card("cmp-bars", null, h("h2", "Scores by model"), chart("The cards’ scores", series, layout));
}

/** Its rows are every summary's phrases, and its columns the article's. */
export function heatMap(cards, metrics) {
  const frame = scroller("Cosines between the phrases");
  const cell = (cosine) => h("span", { style: `--ui-share: ${Math.max(cosine, 0)}` }, cosine.toFixed(2));
  const draw = (method) => {
    const known = cards.filter(({ similarity }) => similarity[method]);
    const rows = known.flatMap(({ model, scored, similarity }) =>
      scored.keyphrases[method].candidate.map((phrase, i) => [
        [i === 0 && h("b", titleOf(model)), phrase],
        ...similarity[method][i].map(cell),
      ]),
    );
    put(frame, known.length > 0 && table(["", ...known[0].scored.keyphrases[method].text], rows));
  };
  draw("mss");
  const methods = pills("Keyphrases by", { mss: metrics.keybertscore_mss, mmr: metrics.keybertscore_mmr }, "mss", draw);
  return card("cmp-heat", null, h("h2", "Each summary’s phrases against the article’s"), methods, frame);
}

/** The paper's Figure 6: every article's score, model by model. A gap is an undefined one. */
export function articleGraph(lines, metric, label) {
  const articles = lines.at(-1).place;
  const series = [...Map.groupBy(lines, ({ model }) => model)].map(([model, own], i) =>
    line(MODEL_COLOURS[i % MODEL_COLOURS.length], SYMBOLS[i % SYMBOLS.length], {
      name: plain(titleOf(model)),
      x: own.map(({ place }) => place),
      y: own.map(({ scored }) => (scored.words ? scored.scores[metric] : 0)),
      text: own.map(({ id }) => plain(`${id}`.slice(0, 40))),
      mode: articles <= JOINED_ARTICLES ? "lines+markers" : "markers",
      hovertemplate: "%{text}: %{y:.1f}",
    }),
  );
  const xaxis = axis("Article", { showgrid: false, dtick: articles <= 12 ? 1 : null });
  const yaxis = axis(label, { rangemode: "tozero" });
  return chart(`${label} of each article, by model`, series, { height: 340, xaxis, yaxis });
}
