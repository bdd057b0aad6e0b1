/* Links to a view, and the buttons that copy one or save the view.
 *
 * A link is a tab's name, a `view` that becomes its query, and perhaps `texts` that become its
 * fragment, which no server is sent.
 */
import { count, h, put } from "./dom.js";
import { pill } from "./parts.js";

export const MAX_LINK = 32_000; // characters; Safari, the strictest browser, takes about 80,000
const COPIED_MS = 4000;

/**
 * Built from nothing but its arguments: a Space's address holds a token, `__sign`.
 * @param {string} tab
 */
export function linkTo(tab, view = {}, texts = {}) {
  const url = new URL(location.href);
  url.search = new URLSearchParams({ tab, ...view }).toString();
  url.hash = new URLSearchParams(texts).toString();
  return url;
}

/**
 * A button to `save` in each of the `formats`, which are told by kind, and one to copy the `link`
 * if there is one. In place of a link that is too long, a file of the kind `instead` is offered.
 * @param {(kind: string) => Promise<unknown>} save @param {() => Link} [link]
 */
export function shareBar(formats, instead, save, link) {
  const status = h("span", { role: "status" });
  let timer;
  const say = (...nodes) => {
    clearTimeout(timer);
    put(status, nodes);
  };
  const saver = (kind, label = kind.toUpperCase()) =>
    pill(label, () => save(kind).then(() => say(), (error) => say(error.message)), "", { title: formats[kind] });
  const copy = async () => {
    const { href } = linkTo(...link());
    const length = count(href.length, "character");
    if (href.length > MAX_LINK)
      return say(`This text is too long for a link, which would have ${length}. `, saver(instead, `Save the ${instead.toUpperCase()} file to share`));
    try {
      await navigator.clipboard.writeText(href);
      say("Copied.");
      timer = setTimeout(say, COPIED_MS);
    } catch {
      // There is no clipboard over plain HTTP, nor in a frame that wasn't given it.
      const box = h("input", { type: "text", readonly: "", value: href, "aria-label": "The link, to copy" });
      say(box);
      box.focus();
      box.select();
      box.onblur = () => document.hasFocus() && setTimeout(() => box.remove());
    }
  };
  const savers = Object.keys(formats).map((kind) => saver(kind));
  return h("div.ek-share.ui-row.ui-hint", "Save as", savers, link && pill("Copy link", copy), status);
}
