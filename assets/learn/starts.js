/* The paper's Table 1, run on one text. */
import { h, put } from "../shared/dom.js";
import { readSteps, word } from "../shared/steps.js";
import { card, draftAt, editCounts, summaryOf, tally, unmarked } from "./parts.js";

/** @type {LessonView} */
export const starts = ({ answer }, tools) => {
  const NAMES = { empty: "Empty", keywords: "Keywords", random: "Random words", source: "Whole source" };
  const { traces, shares, ranked, balance, rouge1 } = answer;
  const widest = Math.max(1, ...traces.map(editCounts).flatMap((c) => [c.deleted + c.moved, c.inserted]));
  const bar = (op, n, name) =>
    n > 0 && h("i", { "data-op": op, title: `${n} ${name}`, style: `width: ${(68 * n) / widest}%` });
  const figure = (label, ours, theirs) =>
    h("div.ln-figure", h("small", label), h("b", tools.revealed ? (ours ?? "–") : "?"), h("small", theirs));
  const last = Math.max(1, ...traces.map(({ steps }) => steps.at(-1).round));

  const rows = traces.map((trace, i) => {
    const [, , ratio, rouge] = tools.published.starts[trace.settings.start];
    const [scales, result] = [h("div.ln-scales", { role: "img" }), h("p.ln-result")];
    const draw = (round) => {
      const steps = readSteps(trace).filter((step) => step.round <= round);
      const counts = editCounts({ steps: trace.steps.slice(0, steps.length) });
      const { deleted, moved, inserted } = counts;
      scales.ariaLabel = tally(counts);
      put(
        scales,
        h("span", `${deleted} + ${moved}`, bar("delete", deleted, "deleted"), bar("reposition", moved, "moved")),
        h("span", bar("fill", inserted, "inserted"), `${inserted}`),
      );
      put(result, round === last ? summaryOf(trace) : draftAt(unmarked(steps.at(-1))));
    };
    const length = `ends at ${Math.round(100 * shares[i])}%${ranked[i] ? "" : ": no summary"}`;
    const node = h(
      "div.ln-start",
      h("h4", NAMES[trace.settings.start], h("small", length)),
      scales,
      figure("Balance", balance[i]?.toFixed(2), `paper ${ratio.toFixed(2)}`),
      figure("ROUGE-1", rouge1[i]?.toFixed(1), `paper ${rouge.toFixed(1)}`),
      tools.watch(i),
      result,
    );
    return { node, draw };
  });
  const when = h("span");
  const transport = tools.controls.transport("Rounds", { last }, (round) => {
    when.textContent = round ? `Four starts, after round ${round}` : "Four first drafts";
    for (const { draw } of rows) draw(round);
  });

  const names = (chosen) =>
    traces.flatMap(({ settings }, i) => (chosen(i) ? NAMES[settings.start].toLowerCase() : [])).join(", ");
  const leaders = (values) => {
    const top = Math.max(0, ...values.filter((_, i) => ranked[i]));
    return h("b.ln-leader", top ? names((i) => ranked[i] && values[i] === top) : "none");
  };
  tools.tell(
    ["Best balanced here: ", leaders(balance), ". "],
    rouge1[0] !== null && ["Best ROUGE\u20111: ", leaders(rouge1), ". "],
    ranked.includes(false) && `Left out, for making no summary: ${names((i) => !ranked[i])}. `,
    "In the paper, keywords win both.",
  );
  const key = h(
    "p.ln-note",
    [word("deleted", "delete"), " + ", word("moved", "reposition"), " against ", word("inserted", "fill")],
    ". A length is a share of the text’s words.",
  );
  const long = traces[0].text.length > 300;
  const nodes = h(`div.ln-starts.${long ? "ln-long" : ""}`, rows.map(({ node }) => node));
  return card(when, transport, !long && h("p.ln-source", traces[0].text), nodes, key);
};
