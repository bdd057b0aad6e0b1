/* Two summaries side by side, and two runs row by row. */
import { count, facts, h, put, spansOf } from "../shared/dom.js";
import { button, card, heading, hint } from "../shared/parts.js";
import { change, figure, flagChips, modelsOf, opener, pager, prose, signed } from "./parts.js";

/** A summary with the stretches marked that the other lacks: `tag` is "ins" or "del". */
export const differing = (summary, stretches, tag) =>
  prose(summary, spansOf(stretches), (piece) => h(tag, { "data-op": tag === "ins" ? "fill" : "delete" }, piece));

/** @param {Run} run @param {Run} other */
export function runDifference(run, other, found, about, { onOpen, onSwap, onClose }) {
  const side = (row, stretches, tag) => {
    const id = h("b.in-partner", `Row ${row.id}`);
    const remarks = hint(id, " · ", figure(row.scores[found.metric]), " ", flagChips(row));
    return h("div", differing(row.summary, stretches, tag), remarks);
  };
  const versus = (pair) => {
    const [ours, theirs] = [run.rows[pair.first], other.rows[pair.second]];
    const by = pair.changes[found.metric];
    return h("div.ui-stack.in-versus.ui-ruled", [
      h("div", opener(ours.id, { onclick: () => onOpen(ours) }), by != null && change(by)),
      side(ours, pair.only_first, "ins"),
      side(theirs, pair.only_second, "del"),
    ]);
  };
  const list = h("div.ui-stack.in-pairs");
  const pages = pager(5, (pairs) => put(list, pairs.map(versus)));
  pages.show(found.pairs);

  const means = Object.entries(found.means).map(([name, { mean, low, high, size }]) => [
    about.metrics[name] ?? { words: "Words", flags: "Flags" }[name],
    [name in about.metrics ? change(mean) : signed(mean), low != null && h("span.ui-hint", ` ${signed(low)} to ${signed(high)}`), h("small", `n = ${size}`)],
  ]);
  const same = found.pairs.filter((pair) => !pair.changed_share).length;
  const [ours, theirs] = found.unpaired;
  const title = (label, each) => h("h4", `${label}: ${each.name} (${modelsOf(each)})`);
  const actions = h("div.ui-row", button("Swap", onSwap, "ui-small"), button("Close", onClose, "ui-small"));
  return card("in-difference", null, [
    h("div.ui-row.ui-head", heading("Two runs compared"), actions),
    facts(means),
    hint(
      `This run less the other, as means with 95% bootstrap intervals over the n pairs of rows that have the score. Of ${count(found.pairs.length, "pair")}, ${same} have the same summary. `,
      ours + theirs > 0 &&
        `${count(ours, "row")} of this run and ${theirs} of the other have no partner. `,
      `The largest differences in ${about.metrics[found.metric] ?? "wording"} come first.`,
    ),
    h("div.ui-stack.in-versus", h("div"), title("This run", run), title("The other", other)),
    list,
    pages,
  ]);
}
