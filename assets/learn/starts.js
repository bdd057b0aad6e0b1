/* The paper's Table 1, run on one text. */
import { summaryOf } from "../shared/captions.js";
import { h } from "../shared/dom.js";
import { readSteps, word } from "../shared/steps.js";
import { bar, card, cautions, draftAt, editCounts, note, quote, row, table, tally, unmarked } from "./parts.js";

const NAMES = { empty: "Empty", keywords: "Keywords", random: "Random words", source: "Whole source" };

/** Words deleted and moved go to the left, and words inserted to the right. */
function scales(counts, widest) {
  const { deleted, moved, inserted } = counts;
  const block = (n, op) => n > 0 && bar((0.6 * n) / widest, op);
  const left = h("p.ln-bars", h("b", `${deleted} + ${moved}`), block(deleted, "delete"), block(moved, "reposition"));
  const right = h("p.ln-bars", block(inserted, "fill"), h("b", `${inserted}`));
  return h("div.ln-scales", { role: "img", "aria-label": tally(counts) }, left, right);
}

/** @type {LessonView} */
export const starts = ({ answer: { traces, figures } }, { controls, tell, watch, revealed, published }) => {
  const widest = Math.max(1, ...traces.map(editCounts).flatMap((c) => [c.deleted + c.moved, c.inserted]));
  const last = Math.max(1, ...traces.map(({ steps }) => steps.at(-1).round));
  const transport = controls.transport("Rounds", last);
  const long = traces[0].text.length > 300;
  const figure = (name, ours, theirs, digits) => {
    const shown = revealed ? (ours?.toFixed(digits) ?? "–") : "?";
    return h("p.ln-figure", `${name} `, h("b", shown), h("small", ` paper ${theirs.toFixed(digits)}`));
  };
  const start = (trace, i) => {
    const steps = trace.steps.filter(({ round }) => round <= controls.at);
    const [ours, [, , balance, rouge1]] = [figures[i], published.starts[trace.settings.start]];
    const measures = [figure("Balance", ours.balance, balance, 2), figure("ROUGE-1", ours.rouge1, rouge1, 1)];
    const result = controls.at === last ? summaryOf(trace) : draftAt(unmarked(readSteps(trace)[steps.length - 1]));
    return row(
      [NAMES[trace.settings.start], note(`ends at ${figures[i].length}%`)],
      [
        h("header.ui-row", scales(editCounts({ steps }), widest), measures, watch(i)),
        h(long ? "p.ln-result.ln-source" : "p.ln-result.ln-words", result),
        controls.at === last && cautions(trace),
      ],
    );
  };

  const leaders = (said, key) => {
    const top = Math.max(...figures.map((each) => each[key] ?? -1));
    const best = traces.filter((_, i) => figures[i][key] === top).map(({ settings }) => NAMES[settings.start]);
    const names = best.length < traces.length ? best.join(", ").toLowerCase() : "all four alike";
    return top >= 0 && [`${said}: `, h("b", names), ". "];
  };
  tell(leaders("Best balanced here", "balance"), leaders("Best ROUGE\u20111", "rouge1"), "In the paper, keywords win.");
  const key = [word("deleted", "delete"), " + ", word("moved", "reposition"), " against ", word("inserted", "fill")];
  return card(
    controls.live(h("span"), () => (controls.at ? `Four starts, after round ${controls.at}` : "Four first drafts")),
    transport,
    !long && quote("Source", traces[0].text),
    controls.live(h("div"), () => table(traces.map(start))),
    note(key, ". A length is a share of the text’s words."),
  );
};
