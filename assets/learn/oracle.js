/* The oracle's alignment as lines between two rows, then its edits and the model's. */
import { count, h, isWord, put } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card, cautions, editCounts, edits, note, stepRows, tally } from "./parts.js";

/** Rows that don't fit across stand upright instead. @param {Trace} oracle */
function alignment({ steps }) {
  const fates = new Map(steps.flatMap(({ op, changes }) => changes.map(({ id }) => [id, op])));
  const [draft, target] = [steps[0], steps.at(-1)].map(
    ({ tokens }) => new Map(tokens.map(({ id, text }) => [id, word(text, fates.get(id))])),
  );
  const side = (name, words) => h("p.ln-words", h("small", name), [...words.values()]);
  const [lines, sides] = [h("svg", { "aria-hidden": "true" }), [side("Draft", draft), side("Target", target)]];
  const figure = h("div.ln-alignment", lines, sides);
  const connect = () => {
    figure.classList.remove("ln-upright");
    const upright = figure.classList.toggle("ln-upright", sides.some((p) => p.scrollWidth > p.clientWidth + 1));
    const origin = figure.getBoundingClientRect();
    const line = (id) => {
      const [a, b] = [draft, target].map((words) => words.get(id).getBoundingClientRect());
      const [x0, y0, x1, y1] = upright
        ? [a.right, a.y + a.height / 2, b.x, b.y + b.height / 2]
        : [a.x + a.width / 2, a.bottom, b.x + b.width / 2, b.y];
      const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
      const d = `M${x0} ${y0}C${upright ? `${x} ${y0} ${x} ${y1}` : `${x0} ${y} ${x1} ${y}`} ${x1} ${y1}`;
      const moved = fates.has(id) && { "data-op": "reposition", "stroke-dasharray": "7 4" };
      return h("path", { d, transform: `translate(${-origin.x} ${-origin.y})`, ...moved });
    };
    put(lines, [...draft.keys()].filter((id) => target.has(id)).map(line));
  };
  const ruler = h("div"); // as wide as the figure, whose height changes as it is drawn
  new ResizeObserver(connect).observe(ruler);
  return [ruler, figure];
}

/** @type {LessonView} */
export const oracle = ({ answer: { traces } }, { controls, tell, watch }) => {
  const [oracle, model] = traces;
  const [counts, steps] = [editCounts(oracle), traces.map(edits)];
  const transport = controls.transport("Steps shown", Math.max(...steps.map(({ length }) => length)) - 1);
  const column = (name, i, ...remarks) => {
    const rows = controls.live(h("div"), () => stepRows(steps[i], controls.at));
    return card(`${name}: ${count(editCounts(traces[i]).cost, "edit")}`, watch(i), rows, remarks);
  };
  const said = ({ steps }) => steps.at(-1).tokens.map(({ text }) => text.toLowerCase()).filter(isWord).join("");
  const ended = model && (said(model) === said(oracle) ? "at the target’s words" : "somewhere else");
  tell(
    ["When the target is the draft ", h("b", "backwards"), ", with no word twice. "],
    "Then every two lines cross, so only one word can stay: “a b c” to “c b a” costs 2.",
  );
  return [
    card(`Cost ${counts.cost}: ${tally(counts)}`, transport, alignment(oracle)),
    h(
      "div.ln-columns.ln-uneven",
      column("The oracle", 0, note("It sees the target, so it never needs a second round.")),
      model && column("The model", 1, note(`It ended ${ended}. It read only: ${model.text}`), cautions(model)),
    ),
  ];
};
