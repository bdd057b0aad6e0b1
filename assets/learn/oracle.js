/* The oracle's alignment as lines between two rows, then its edits and the model's. */
import { count, h, isWord, put } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card, editCounts, stepRows, tally, unfolding } from "./parts.js";

/** @type {LessonView} */
export const oracle = ({ answer }, tools) => {
  const [oracle, model] = answer.traces;
  const fates = new Map(oracle.steps.flatMap(({ op, changes }) => changes.map((c) => [c.id, op])));
  const rows = [oracle.steps[0], oracle.steps.at(-1)].map(
    ({ tokens }) => new Map(tokens.map(({ id, text }) => [id, word(text, fates.get(id))])),
  );
  const lines = h("svg", { "aria-hidden": "true" });
  const side = (name, row) =>
    h("div.ln-side", h("h4", name), h("p.ln-words", [...row.values()]));
  const figure = h("div.ln-alignment", lines, side("Draft", rows[0]), side("Target", rows[1]));

  /** Rows that don't fit across stand upright instead. */
  function connect() {
    figure.classList.remove("ln-upright");
    const upright = [...figure.querySelectorAll("p")].some((p) => p.scrollWidth > p.clientWidth + 1);
    figure.classList.toggle("ln-upright", upright);
    const origin = figure.getBoundingClientRect();
    const paths = [...rows[0]].map(([id, from]) => {
      if (!rows[1].has(id)) return null;
      const [a, b] = [from, rows[1].get(id)].map((node) => node.getBoundingClientRect());
      const [x0, y0, x1, y1] = upright
        ? [a.right, a.y + a.height / 2, b.x, b.y + b.height / 2]
        : [a.x + a.width / 2, a.bottom, b.x + b.width / 2, b.y];
      const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
      const bend = upright ? `${x} ${y0} ${x} ${y1}` : `${x0} ${y} ${x1} ${y}`;
      return h(`path.${fates.has(id) ? "ln-moved" : "ln-kept"}`, {
        d: `M${x0} ${y0}C${bend} ${x1} ${y1}`,
        transform: `translate(${-origin.x} ${-origin.y})`,
      });
    });
    put(lines, paths);
  }
  const ruler = h("div"); // as wide as the figure, whose height changes as it is drawn
  new ResizeObserver(connect).observe(ruler);

  const counts = editCounts(oracle);
  const said = ({ steps }) =>
    steps.at(-1).tokens.map(({ text }) => text.toLowerCase()).filter(isWord).join(" ");
  const lists = answer.traces.map((trace) => stepRows(trace));
  const column = (name, index, remark) =>
    card(
      `${name}: ${count(editCounts(answer.traces[index]).cost, "edit")}`,
      tools.watch(index),
      lists[index],
      h("p.ln-note", remark),
    );
  const ending = model && (said(model) === said(oracle) ? "at the target’s words" : "somewhere else");
  tools.tell(
    "When the target is the draft ",
    h("b", "backwards"),
    ", with no word twice. Then every two lines cross, so only one word can stay: “a b c” to “c b a” costs 2.",
  );
  return [
    card(`Cost ${counts.cost}: ${tally(counts)}`, unfolding(tools.controls, "Steps shown", ...lists), ruler, figure),
    h(
      model ? "div.ln-pair.ln-beside-oracle" : "div.ln-pair",
      column("The oracle", 0, "It sees the target, so it never needs a second round."),
      model && column("The model", 1, `It ended ${ending}. It read only: ${model.text}`),
    ),
  ];
};
