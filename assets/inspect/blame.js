/* A row against its reference: which stage is to blame for each missed or wrong word. */
import { count, h, language } from "../shared/dom.js";
import { readable } from "../shared/flags.js";
import { card, hint } from "../shared/parts.js";
import { prose, rowFacts } from "./parts.js";

// As in the player: amber is a keyword, red a deletion, violet a gap and green a fill.
export const STAGE_COLOURS = {
  not_in_article: "#7f8aa3",
  not_extracted: "#e8a800",
  deleted: "#dc3d4c",
  never_inserted: "#9a5be0",
  wrongly_extracted: "#a8683c",
  wrongly_inserted: "#22a06b",
};

/** @param {Row} row */
export function blameCard(row, { stages, metrics }) {
  const unblamed = hint("Blame needs the steps of a model that edits.");
  const others = otherReferences(row);
  if (!row.blame) return card("in-blame", "Reference", prose(row.reference), others, unblamed);
  const { words = [], counts, matched, oracle } = row.blame;
  const colour = (stage) => `--ek-colour: ${STAGE_COLOURS[stage]}`;
  const wrap = (piece, [{ stage }]) =>
    h("span.in-blamed", { style: colour(stage), title: readable(stage) }, piece);
  const side = (name, title) => {
    const spans = words.filter((word) => word.side === name);
    return h("div", h("h4", title), prose(row[name], spans, wrap));
  };
  const stage = (name) => {
    const blamed = words.filter((word) => word.stage === name).map(({ text }) => text);
    return h("li.ui-lines", [
      h("b.in-blamed", { style: colour(name) }, `${readable(name)} · ${counts[name] ?? 0}`),
      h("span.ui-hint", stages[name]),
      h("span", { lang: language(row.reference) }, blamed.join(", ")),
    ]);
  };
  return card("in-blame", "Which stage is to blame?", [
    h("div.ui-columned", [
      side("reference", `The reference: the summary has ${count(matched, "content word")} of it`),
      side("summary", "The summary: what the reference lacks"),
    ]),
    others,
    h("ul.ui-columned", { style: "--ui-column: 175px" }, Object.keys(stages).map(stage)),
    oracle && oracleRun(oracle, row, metrics),
  ]);
}

/** @param {Row} row */
function otherReferences({ reference, references = [] }) {
  const others = references.filter((each) => each !== reference);
  const title = `The best match of ${references.length} references, by ROUGE-1. Show the rest`;
  const texts = others.map((each) => prose(each));
  return others.length > 0 && h("details.in-references", h("summary.ui-hint", title), texts);
}

function oracleRun({ summary, scores }, row, metrics) {
  return h("div.ui-lines.ui-ruled", [
    h("h4", "From oracle keywords"),
    hint(
      "The same editor, started from keywords chosen with the reference in hand. A gain points at the choice of keywords, not at the editing.",
    ),
    prose(summary),
    rowFacts({ scores }, metrics, row.scores),
  ]);
}
