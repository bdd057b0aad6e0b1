/* A row's scores after each step. */
import { axis, BROWN, chart, GREY, line, TEAL } from "../shared/chart.js";
import { h } from "../shared/dom.js";
import { card, hint } from "../shared/parts.js";
import { STEP_NAMES, stepName } from "../shared/steps.js";
import { figure } from "./parts.js";

const LINES = { coverage: [TEAL, "circle"], rouge1: [GREY, "square"], rouge2: [BROWN, "diamond"] };
const HARM = 0.5; // points that a step must lose to be marked
const BAND = { layer: "below", yref: "paper", y0: 0, y1: 1, fillcolor: "#dc3d4c24", line: { width: 0 } };

/**
 * The scores after every step, with a red band behind each step that lost.
 * @param {Row} row @param {*} about @param {(step: number) => void} go
 */
export function stepsCard({ trace: { steps }, step_scores }, { metrics }, go) {
  const series = Object.entries(LINES)
    .filter(([name]) => name in step_scores[0])
    .map(([name, [colour, symbol]]) =>
      line(colour, symbol, { name: metrics[name], y: step_scores.map((scores) => scores[name] ?? 0) }),
    );
  const losses = (i) =>
    series.filter(({ y }) => y[i - 1] - y[i] >= HARM).map(({ name, y }) => `${figure(y[i - 1] - y[i])} ${name}`);
  const harmful = [...steps.keys()].filter((i) => losses(i).length);
  const ticktext = steps.map(({ op }) => (op === "placeholder" ? "Gaps" : STEP_NAMES[op]));
  const layout = {
    height: 230,
    hovermode: "x",
    shapes: harmful.map((i) => ({ ...BAND, type: "rect", x0: i - 1, x1: i })),
    xaxis: axis("", { showgrid: false, tickvals: [...steps.keys()], ticktext }),
    yaxis: axis("", { rangemode: "tozero" }),
  };
  const told = series.map(({ name, y }) => `${name} ${y.map(figure).join(", ")}`);
  const harm = (i) => h("li", h("button.ui-coloured.in-jump", { onclick: () => go(i) }, stepName(steps[i])), ` lost ${losses(i).join(", ")}`);
  return card("in-steps", "Scores after each step", [
    chart(`Scores by step: ${told.join("; ")}`, series, layout, go),
    harmful.length ? h("ul.in-harms", { "data-op": "delete" }, harmful.map(harm)) : hint("No step lowered a score. Click a point to see its step."),
  ]);
}
