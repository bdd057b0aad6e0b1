/* Summaries side by side, each with the grounds of its scores. */
import { count, excerpt, h, language, marked } from "../shared/dom.js";
import { flagList } from "../shared/flags.js";
import { button, hint, labelled, meter, table } from "../shared/parts.js";

const SHOWN_KEYWORDS = 12;
const WITH_REFERENCE = ["rouge1", "rouge2", "rougeL", "bleu", "bertscore"];
const TITLES = { reference: "Reference", candidate: "Your summary" };
const DESCRIPTIONS = {
  lead: "The article’s first sentences, as a baseline",
  reference: "As given, and not held to a length",
  candidate: "As typed, and not held to a length",
};
/** The scores that need no reference, in the colours of their meters and bars. */
export const COLOURS = {
  keybertscore_mss: "#d98e04",
  keybertscore_mmr: "#f2c552",
  coverage: "#2a93a3",
  faithfulness: "#7c6fd6",
};

export const titleOf = (model) => TITLES[model] ?? model;
export const number = (value) => (value == null ? "undefined" : value.toFixed(1));

/** A message, with its `commands` set as code. */
export const withCode = (text) => h("span", text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", part) : part)));

const chip = (status, ...content) => h(`span.ui-chip.cmp-chip.${status}`, ...content);

const legend = () =>
  h("div.ui-hint.cmp-legend", [
    h("p", h("b", "Max Sum"), " and ", h("b", "MMR"), " are the paper’s KeyBERTScore under its two ways ", [
      ["of picking keyphrases. It counts the ", h("mark", "shared words"), "."],
    ]),
    h("p", h("b", "Coverage"), " is ours. It weighs every keyword of the article that a summary ", [
      [chip("has", "has"), ", ", chip("nearly", "nearly has"), " or ", chip("misses", "misses"), "."],
    ]),
    h("p", h("b", "Faithfulness"), " is ours too: how well the article supports each sentence. ", [
      "Open a sentence to read the passages that it was judged against.",
    ]),
  ]);

/**
 * The cards, above a list of the models that have no summary to show. A seq2seq model is in that
 * list until it is done, as it may turn out missing. The example's Korean nouns get their English.
 */
export function cardsOf(cards, article, about, onWatch) {
  const glossary = new Map(article === about.example.article ? Object.entries(about.example.nouns) : []);
  const isAbsent = (card) => card.unavailable || (card.model in about.seq2seq && !card.scored);
  const [absent, shown] = [cards.filter(isAbsent), cards.filter((card) => !isAbsent(card))];
  const reason = ({ model, unavailable = "Working…" }) =>
    h("li", h("b", titleOf(model)), withCode(unavailable.replace(`${model} `, "")));
  return [
    shown.length > 0 && legend(),
    h("div.ui-columned", { style: "--ui-column: 236px" }, shown.map((card) => summaryCard(card, article, about, glossary, onWatch))),
    absent.length > 0 && h("ul.ui-hint.cmp-absent", absent.map(reason)),
    h("small", cards.find((card) => card.scored)?.scored.signature),
  ];
}

function summaryCard(card, article, { metrics, descriptions, seq2seq }, glossary, onWatch) {
  const { model, summary, scored, shared, terms, trace, flags = [] } = card;
  const head = h("header", [
    h("div.ui-row.ui-head", h("h2", titleOf(model)), scored && h("b", count(scored.words, "word"))),
    h("small", descriptions[model] ?? seq2seq[model] ?? DESCRIPTIONS[model]),
    trace && button("Watch its edits", () => onWatch(trace), "ui-small"),
  ]);
  const frame = (...parts) => h("article.ui-card.cmp-card", { "data-model": model }, head, parts);
  if (!scored) return frame(hint("Working…"));

  const counted = Object.values(shared).flat();
  const spans = terms.map(([start, end, bare]) => ({ start, end, bare }));
  const term = (piece, [{ bare }]) => h(counted.includes(bare) ? "mark" : "span", { title: glossary.get(bare) }, piece);
  const score = (metric, grounds) =>
    h("section", { "data-metric": metric, style: `--ek-colour: ${COLOURS[metric]}` }, [
      h("h3", metrics[metric], meter(scored.scores[metric] / 100), h("b", number(scored.scores[metric]))),
      grounds,
    ]);
  const sides = (method) => scored.keyphrases[method] && phrases(scored.keyphrases[method], shared[method], glossary);
  return frame(
    h("p.ui-well.ui-prose.cmp-summary", { lang: language(summary), tabindex: 0 }, marked(summary, spans, term)),
    h("section", flagList(flags) ?? hint("No flags.")),
    ["mss", "mmr"].map((method) => score(`keybertscore_${method}`, sides(method))),
    score("coverage", scored.coverage && keywords(scored.coverage, glossary)),
    score("faithfulness", scored.claims.map((each) => claim(each, summary, article))),
    h("footer", againstReference(scored, metrics), scored.notes.map((note) => h("small", labelled(note, metrics)))),
  );
}

function phrases({ text, candidate }, shared, glossary) {
  const item = (phrase) => {
    const words = phrase.split(/( )/).map((word) => (shared.includes(word) ? h("mark", word) : word));
    const gloss = glossary.size > 0 && h("small", phrase.replace(/\S+/g, (word) => glossary.get(word) ?? word));
    return h("li", h("span", { lang: language(phrase) }, words), gloss);
  };
  const side = (name, all) => h("div", h("h4.ek-heading", name), all.length ? h("ul", all.map(item)) : "none");
  return h("div.ui-columned.cmp-sides", side("Article", text), side("Summary", candidate));
}

function keywords({ keywords, keyword_count, repetition }, glossary) {
  const chips = keywords.slice(0, SHOWN_KEYWORDS).map(({ text, match, status, weight, credit }) => {
    const earned = `${number(weight * credit)} of ${number(weight)} points`;
    const title = glossary.has(text) ? `${glossary.get(text)}: ${earned}` : earned;
    const word = h("span", { lang: language(text) }, status === "nearly" ? `${text} ≈ ${match}` : text);
    return chip(status, { title }, h("span.unseen", `${status} `), word);
  });
  const cost = repetition >= 0.005 && ` Repeating itself costs it ${Math.round(100 * repetition)}%.`;
  return [h("div.ui-row", chips), h("small", `The ${chips.length} heaviest of ${keyword_count} keywords.`, cost)];
}

/** @param {Claim} claim */
function claim({ start, end, score, supported, passages }, summary, article) {
  const quotes = passages.map((span) => h("blockquote", { lang: language(article) }, excerpt(article, ...span)));
  return h(`details.cmp-claim.${supported ? "" : "unsupported"}`, [
    h("summary", h("b", score.toFixed(0)), !supported && h("b", "Not supported:"), excerpt(summary, start, end)),
    quotes.length
      ? [h("h4.ek-heading", supported ? "Supported by" : "Not supported by"), quotes]
      : hint("No passage of the article is like it."),
  ]);
}

function againstReference({ scores, details }, metrics) {
  const parts = (metric) => ["precision", "recall"].map((part) => details[metric]?.[part].toFixed(1));
  const row = (metric) => [metrics[metric], ...parts(metric), number(scores[metric])];
  const rows = WITH_REFERENCE.filter((metric) => metric in scores).map(row);
  return rows.length > 0 && [h("h4.ek-heading", "Against the reference"), table(["", "Prec.", "Recall", "Score"], rows)];
}
