/* A lesson's figure as an SVG of plain rectangles, paths and text, which slide programs import.
 *
 * It copies backgrounds, borders, outlines, polygon clips, lines under or through text, and paths.
 */
import { h, SVG } from "../shared/dom.js";
import { download } from "../shared/transfer.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what XML forbids
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff\p{Surrogate}]/gu;

/**
 * Saves a still copy of a figure as "svg" or "png". It is laid out unseen inside `host`, so the
 * file is the same from a phone as from a projector.
 */
export async function saveFigure(host, { name, title, nodes }, kind) {
  const sheet = h("div.ek-player.ui-tab.ui-stack.ln-root.ln-sheet", { inert: "", style: "color-scheme: light" }, h("h2", title), nodes);
  host.append(sheet);
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame); // for lines that are measured
  for (const animation of sheet.getAnimations({ subtree: true })) animation.finish();
  const svg = pictureOf(sheet, title);
  sheet.remove();
  download(`${name}.${kind}`, kind === "svg" ? svg : await pixelsOf(svg));
}

/** @param {HTMLElement} sheet @param {string} title */
function pictureOf(sheet, title) {
  const frame = sheet.getBoundingClientRect();
  const [width, height] = [frame.width, frame.height].map(Math.ceil);
  const svg = document.createElementNS(SVG, "svg");
  const ruler = h("canvas").getContext("2d");
  const set = (node, attributes) => {
    for (const [key, value] of Object.entries(attributes))
      if (value != null) node.setAttribute(key, value.toFixed ? +value.toFixed(2) : value);
  };
  const add = (name, attributes, text = "") => {
    const node = svg.appendChild(document.createElementNS(SVG, name));
    set(node, attributes);
    node.textContent = text.replace(NOT_XML, "");
  };
  const within = ({ x, y, width, height }) => ({ x: x - frame.x, y: y - frame.y, width, height });

  function drawBox(box, style) {
    const px = (name) => parseFloat(style[name]) || 0;
    const rx = Math.min(px("borderTopLeftRadius"), box.width / 2, box.height / 2) || null;
    const fill = paint("fill", style.backgroundColor);
    if (fill && style.clipPath.startsWith("polygon")) add("polygon", { points: corners(box, style), ...fill });
    else if (fill) add("rect", { ...box, rx, ...fill });

    const pen = (edge) => {
      const [size, kind] = [px(`${edge}Width`), style[`${edge}Style`]];
      const stroke = size && kind !== "none" && paint("stroke", style[`${edge}Color`]);
      const dashes = { dashed: `${3 * size} ${2 * size}`, dotted: `${size} ${size}` }[kind];
      return stroke && { fill: "none", ...stroke, "stroke-width": size, "stroke-dasharray": dashes };
    };
    const { x, y, width, height } = box;
    const sides = [
      { stroke: pen("borderTop"), d: `M${x} ${y}h${width}` },
      { stroke: pen("borderRight"), d: `M${x + width} ${y}v${height}` },
      { stroke: pen("borderBottom"), d: `M${x} ${y + height}h${width}` },
      { stroke: pen("borderLeft"), d: `M${x} ${y}v${height}` },
    ].filter(({ stroke }) => stroke);
    if (sides.length === 4) add("rect", { ...box, rx, ...sides[0].stroke });
    else for (const { stroke, d } of sides) add("path", { d, ...stroke });
    if (pen("outline")) add("rect", { ...box, rx, ...pen("outline") });
  }

  /** Each line is held to its measured width, so that another font can't make words collide. */
  function drawText(node, style) {
    const size = parseFloat(style.fontSize);
    ruler.font = `${style.fontSize} ${style.fontFamily}`;
    const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = ruler.measureText("");
    for (const line of linesOf(node)) {
      const { x, y, width, height } = within(line);
      const baseline = y + (height * above) / (above + below);
      const fill = paint("fill", style.color);
      const font = {
        "font-size": size,
        "font-weight": style.fontWeight >= 600 ? "bold" : null,
        "font-style": style.fontStyle === "italic" ? "italic" : null,
      };
      const fit = { textLength: width, lengthAdjust: "spacingAndGlyphs" };
      add("text", { x, y: baseline, ...font, ...fill, ...fit }, line.text);
      const offset = { underline: 0.17, "line-through": -0.3 }[style.textDecorationLine];
      if (offset) add("rect", { x, y: baseline + offset * size, width, height: size / 14, ...fill });
    }
  }

  function drawPath(path, style) {
    const { a, b, c, d, e, f } = path.getScreenCTM();
    add("path", {
      d: path.getAttribute("d"),
      transform: `matrix(${[a, b, c, d, e - frame.x, f - frame.y].join(" ")})`,
      fill: "none",
      ...paint("stroke", style.stroke),
      "stroke-width": parseFloat(style.strokeWidth),
      "stroke-dasharray": style.strokeDasharray.replaceAll("px", ""),
    });
  }

  function draw(node) {
    const style = getComputedStyle(node);
    if (style.display === "none" || style.visibility === "hidden") return;
    if (node.localName === "path") return drawPath(node, style);
    for (const box of node.getClientRects()) drawBox(within(box), style);
    const mark = getComputedStyle(node, "::before");
    if (mark.content !== "none" && mark.position === "absolute") {
      const { x, y } = within(node.getBoundingClientRect());
      const [left, top, width, height] = ["left", "top", "width", "height"].map((n) => parseFloat(mark[n]));
      drawBox({ x: x + left, y: y + top, width, height }, mark);
    }
    for (const child of node.childNodes)
      if (child.nodeType === Node.TEXT_NODE) drawText(child, style);
      else draw(child);
  }

  const { fontFamily } = getComputedStyle(sheet);
  set(svg, { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily });
  add("title", {}, title);
  draw(sheet);
  return new XMLSerializer().serializeToString(svg);
}

/** A computed colour as the attributes that every renderer knows, or null if it is unseen. */
function paint(kind, colour) {
  const [r, g, b, alpha = 1] = (colour.match(/[\d.]+(e-\d+)?/g) ?? [0, 0, 0, 0]).map(Number);
  const scale = colour.startsWith("color(") ? 255 : 1; // what color-mix() gives runs from 0 to 1
  const hex = [r, g, b].map((part) => Math.round(part * scale).toString(16).padStart(2, "0"));
  return alpha ? { [kind]: `#${hex.join("")}`, [`${kind}-opacity`]: alpha < 1 ? alpha : null } : null;
}

/** The points of a box that is clipped to a polygon in percentages, and perhaps mirrored. */
function corners({ x, y, width, height }, { clipPath, scale }) {
  const points = clipPath.slice("polygon(".length).split(",");
  const place = (point) => {
    const [across, down] = point.trim().split(" ").map((share) => parseFloat(share) / 100);
    return [x + width * (parseFloat(scale) < 0 ? 1 - across : across), y + height * down];
  };
  return points.map(place).join(" ");
}

/** A text node as the browser has broken it: each line's text and box, less the outer spaces. */
function linesOf(node) {
  const [lines, range] = [[], new Range()];
  for (const { 0: letter, index } of node.data.matchAll(/\S\p{M}*/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = [...range.getClientRects()].at(-1);
    if (!box) continue;
    if (!(Math.abs(box.y - lines.at(-1)?.y) < box.height / 2))
      lines.push({ from: index, x: box.x, y: box.y, right: box.right, height: box.height });
    const line = lines.at(-1);
    [line.x, line.right] = [Math.min(line.x, box.x), Math.max(line.right, box.right)];
    line.to = index + letter.length;
  }
  const text = ({ from, to }) => node.data.slice(from, to).replace(/\s+/g, " ");
  return lines.map((line) => ({ ...line, width: line.right - line.x, text: text(line) }));
}

/**
 * The same picture in pixels, twice as dense. A browser's canvas has a limit on its height.
 * @param {string} svg @returns {Promise<Blob>}
 */
async function pixelsOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const density = Math.min(2, 16_000 / image.height);
  const canvas = h("canvas", { width: density * image.width, height: density * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}
