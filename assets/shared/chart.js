/* The tabs' charts, drawn by Plotly. Their text takes the page's colour from parts.css. */
import { h, sleep } from "./dom.js";

// Red, blue, violet and green are left to mean edits in the player.
export const AMBER = "#d98e04";
export const TEAL = "#2a93a3";
export const GREY = "#7f8aa3";
export const BROWN = "#a8683c";

const CLEAR = "rgba(0, 0, 0, 0)";
const AXIS = { automargin: true, fixedrange: true, zeroline: false, gridcolor: "rgba(128, 138, 158, 0.25)" };
const LAYOUT = {
  margin: { l: 8, r: 12, t: 8, b: 8 },
  paper_bgcolor: CLEAR,
  plot_bgcolor: CLEAR,
  font: { family: "system-ui, sans-serif", size: 12 },
  showlegend: true,
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
};

/** Plotly reads some tags in a label, so a user's text is escaped. */
export const plain = (text) => h("p", `${text}`).innerHTML;

export const axis = (text, more = {}) => ({ ...AXIS, title: { text }, ticklabelstandoff: 6, ...more });

/** Bars with their values at their ends, and a line through points. */
export const bars = (color, more) => ({ type: "bar", marker: { color }, textposition: "outside", ...more });
export const line = (color, symbol, more) => ({
  mode: "lines+markers",
  marker: { color, symbol, size: 7 },
  hovertemplate: "%{y:.1f}",
  ...more,
});

/**
 * A chart that follows its own width. `onPick` gets the index of a clicked point.
 * @param {string} label @param {object[]} series @param {(index: number) => void} [onPick]
 */
export function chart(label, series, layout, onPick) {
  const node = h("div.ui-chart", { role: "img", "aria-label": label, style: `height: ${layout.height}px` });
  const data = series.map((each) => ({ cliponaxis: false, ...each }));
  let width;
  const paint = async () => {
    while (!globalThis.Plotly) await sleep(100); // Gradio is still loading it
    if ([0, width].includes(node.clientWidth)) return;
    width = node.clientWidth;
    const plot = await Plotly.newPlot(node, data, { ...LAYOUT, ...layout, width }, { displayModeBar: false });
    if (onPick) plot.on("plotly_click", ({ points }) => onPick(points[0].pointIndex));
  };
  new ResizeObserver(() => requestAnimationFrame(paint)).observe(node);
  return node;
}
