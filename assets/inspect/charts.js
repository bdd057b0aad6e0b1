/* A row's scores after each step, drawn by Plotly. Its text takes its colour from parts.css. */
import { h } from "../shared/dom.js";
import { card, chart, hint } from "../shared/parts.js";
import { STEP_NAMES, stepName } from "../shared/steps.js";
import { figure } from "./parts.js";

const STEP_LINES = {
  coverage: { color: "#2a93a3", symbol: "circle" },
  rouge1: { color: "#7f8aa3", symbol: "square" },
  rouge2: { color: "#a8683c", symbol: "diamond" },
};
const HARM = 0.5; // points that a step must lose to be marked

/**
 * The scores after every step, with a red band behind each step that lost.
 * @param {Row} row @param {*} about @param {(step: number) => void} go
 */
export function stepsCard(row, { metrics, chart: blank }, go) {
  const { steps } = row.trace;
  const names = Object.keys(STEP_LINES).filter((name) => name in row.step_scores[0]);
  const series = (name) => row.step_scores.map((scores) => scores[name] ?? 0);
  const harms = steps.flatMap((_, i) => {
    const losses = names
      .map((name) => ({ name, by: i && series(name)[i] - series(name)[i - 1] }))
      .filter(({ by }) => by <= -HARM);
    return losses.length ? [{ step: i, losses }] : [];
  });
  const lines = names.map((name) => ({
    type: "scatter",
    mode: "lines+markers",
    name: metrics[name],
    y: series(name),
    cliponaxis: false,
    line: { color: STEP_LINES[name].color, width: 2 },
    marker: { ...STEP_LINES[name], size: 7 },
    hovertemplate: "%{y:.1f}",
  }));
  const band = ({ step }) => ({
    type: "rect",
    layer: "below",
    x0: step - 1,
    x1: step,
    yref: "paper",
    y0: 0,
    y1: 1,
    fillcolor: "rgba(220, 61, 76, 0.14)",
    line: { width: 0 },
  });
  const told = names.map((name) => `${metrics[name]} ${series(name).map(figure).join(", ")}`);
  const ticktext = steps.map(({ op }) => (op === "placeholder" ? "Gaps" : STEP_NAMES[op]));
  const layout = {
    ...blank,
    hovermode: "x",
    shapes: harms.map(band),
    xaxis: { ...blank.xaxis, showgrid: false, tickvals: [...steps.keys()], ticktext },
    yaxis: { ...blank.yaxis, rangemode: "tozero" },
  };
  const harm = ({ step, losses }) =>
    h(
      "li",
      h("button", { onclick: () => go(step) }, stepName(steps[step])),
      ` lost ${losses.map(({ name, by }) => `${figure(-by)} ${metrics[name]}`).join(", ")}`,
    );
  return card("in-steps", "Scores after each step", [
    chart(`Scores by step: ${told.join("; ")}`, lines, layout, go),
    harms.length
      ? h("ul.in-harms", harms.map(harm))
      : hint("No step lowered a score. Click a point to see its step."),
  ]);
}
