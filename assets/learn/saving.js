/* The buttons that save a lesson's figure and copy its link. */
import { h, put } from "../shared/dom.js";
import { linkCopier } from "../shared/links.js";
import { pill } from "../shared/parts.js";
import { download } from "../shared/transfer.js";
import { pictureOf, pixelsOf } from "./picture.js";

/**
 * `figure()` gives the `name`, `title` and `nodes` of a still copy of the figure, which is laid
 * out unseen inside `host`: the file is the same from a phone as from a projector. `link()` gives
 * what `describeTab` takes.
 * @param {HTMLElement} host
 */
export function savingBar(host, figure, link) {
  const { status, say, copy } = linkCopier(link, "Save the figure instead.");

  async function save(kind) {
    const { name, title, nodes } = figure();
    const sheet = h("div.ek-player.ui-tab.ui-stack.ln-root.ln-sheet", { inert: "", style: "color-scheme: light" });
    host.append(put(sheet, h("h2", title), nodes));
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame); // for lines that are measured
    for (const animation of sheet.getAnimations({ subtree: true })) animation.finish();
    const svg = pictureOf(sheet, title);
    sheet.remove();
    if (kind === "svg") download(`${name}.svg`, "image/svg+xml", svg);
    else download(`${name}.png`, "image/png", await pixelsOf(svg));
  }

  const button = (text, label, onclick) => pill(text, onclick, "", { "aria-label": label });
  const node = h(
    "div.ui-row.ln-saving.ln-push",
    status,
    button("SVG", "Save the figure as SVG", () => save("svg")),
    button("PNG", "Save the figure as PNG", () => save("png")),
    button("Copy link", "Copy link to this figure", copy),
  );
  return { node, clear: () => say() };
}
