/* The Results tab: the papers' analyses on the shipped checkpoints.
 * Each chart is drawn from its table's own rows. Grey is kept for published figures.
 */
import { AMBER, axis, bars, chart, GREY, line, TEAL } from "../shared/chart.js";
import { h, put } from "../shared/dom.js";
import { card, hint, scroller, table } from "../shared/parts.js";
import { openTab } from "../shared/transfer.js";

const [OURS, THEIRS] = ["Measured here", "As published"];
const LABEL_GAP = 3.2; // in ROUGE-2: a line of type in the overlap chart

const isPublished = (row) => Object.values(row).some((cell) => cell.includes("as published"));
const figures = (rows, column) => rows.map((row) => parseFloat(row[column].replaceAll(",", "")));

/** Each takes the measured rows and the published ones, by column, and gives its series and layout. */
const CHARTS = {
  speed(ours) {
    const x = figures(ours, "Median, ms").map((ms) => ms / 1000);
    const labels = { y: ours.map((row) => row.Model), text: ours.map((row) => `${row.Ratio} ×`) };
    const series = bars(AMBER, { x, ...labels, orientation: "h", hovertemplate: "%{x:.2f} s<extra></extra>" });
    const xaxis = axis("Seconds a summary, measured here", { range: [0, 1.25 * Math.max(...x)] });
    return [[series], { height: 260, showlegend: false, xaxis, yaxis: axis("", { autorange: "reversed" }) }];
  },

  starts(ours) {
    const side = (name, colour, column) => {
      const rows = ours.filter((row) => row[column]);
      return bars(colour, { name, x: rows.map((row) => row.Start), y: figures(rows, column), texttemplate: "%{y:.1f}" });
    };
    const series = [side(OURS, AMBER, "ROUGE-1"), side(THEIRS, GREY, "Paper: ROUGE-1")];
    return [series, { height: 280, xaxis: axis("Starting draft"), yaxis: axis("ROUGE-1", { range: [0, 52] }) }];
  },

  selection(ours, theirs) {
    const side = (name, colour, symbol, all, more = {}) => {
      const rows = all.filter((row) => row.Keywords.startsWith(name.slice(0, 3)));
      const x = rows.map((row) => +(row["Keywords taken"] || row.Keywords.match(/\d+/)));
      return line(colour, symbol, { name, x, y: figures(rows, "ROUGE-1"), ...more });
    };
    const paper = side("Top-N, as published", GREY, "circle", theirs, { line: { dash: "dash" } });
    const series = [side("Top-N", AMBER, "circle", ours), side("Threshold", TEAL, "square", ours), paper];
    return [series, { height: 280, xaxis: axis("Keywords in the draft", { showgrid: false }), yaxis: axis("ROUGE-1") }];
  },

  overlap(ours, theirs) {
    const side = (name, color, symbol, rows) => {
      const points = { x: figures(rows, "Overlap, %"), y: figures(rows, "ROUGE-2"), text: rows.map((row) => row.Corpus) };
      return line(color, symbol, { name, ...points, mode: "markers", marker: { color, symbol, size: 11 } });
    };
    const series = [side(OURS, AMBER, "circle", ours), side(THEIRS, GREY, "diamond", theirs)];
    const points = series.flatMap(({ x, y, text }) => text.map((name, i) => ({ text: name, x: x[i], y: y[i] })));
    const xaxis = axis("% of the reference in the article", { showgrid: false });
    return [series, { height: 480, annotations: labels(points), xaxis, yaxis: axis("ROUGE-2", { rangemode: "tozero" }) }];
  },
};

/**
 * Each name gets a height of its own, so none covers another at any width. It stands clear of its
 * point's neighbours, on the side of the chart's middle.
 */
function labels(points) {
  const xs = points.map(({ x }) => x);
  const arrow = { arrowwidth: 1, arrowcolor: GREY, arrowhead: 0, standoff: 7, borderpad: 0, axref: "x", ayref: "y" };
  let ay = -LABEL_GAP;
  return points.toSorted((a, b) => a.y - b.y).map((point) => {
    ay = Math.max(point.y, ay + LABEL_GAP);
    const near = points.filter(({ x, y }) => Math.abs(x - point.x) < 5 && Math.abs(y - ay) < 2 * LABEL_GAP);
    const taken = [point, ...near].map(({ x }) => x);
    const left = 2 * point.x > Math.min(...xs) + Math.max(...xs);
    const ax = left ? Math.min(...taken) - 2 : Math.max(...taken) + 2;
    return { ...point, ...arrow, ax, ay, xanchor: left ? "right" : "left" };
  });
}

function section([name, { title, method, claim, reason, columns, rows }]) {
  const records = rows.map((row) => Object.fromEntries(row.map((cell, i) => [columns[i], cell])));
  const [series, layout] = CHARTS[name]?.(records.filter((row) => !isPublished(row)), records.filter(isPublished)) ?? [];
  const cells = table(columns, rows, columns[0] === "Corpus" && columns[1] === "Model" ? 2 : 1);
  for (const [i, row] of records.entries()) cells.tBodies[0].rows[i].classList.toggle("published", isPublished(row));
  return card(`result-${name}`, null, [
    h("h2", title),
    hint(method),
    h("p.caveat.ui-quote", h("b", claim), " ", reason),
    series && chart(title, series, layout),
    scroller(title, cells),
  ]);
}

/** @param {Part} part */
export const start = (part) =>
  openTab(part, (_, { opening, tables }) => put(part.root, h("p.opening", opening), Object.entries(tables).map(section)));
