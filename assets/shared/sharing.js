/* Gives every player on the page its export buttons, and keeps the address bar a link to the view.
 *
 * A tab tells its link (links.js) to `describeTab`. A player gets a "Copy link" button if
 * its `link()` gives one.
 */
import { linkTo, MAX_LINK, shareBar } from "./links.js";
import { asker, download } from "./transfer.js";

const FORMATS = {
  svg: "A figure of all the steps, for a slide",
  html: "One file with the player, which needs no network",
  json: "The trace itself",
};

const links = {}; // by tab
let tabs, tab, arriving, theme;

/** Adds the buttons for a player's trace, unless it has them. */
function equip(player, ask) {
  if (!player?.root.isConnected || player.root.querySelector(".ek-share")) return;
  const { root, trace, link } = player;
  const save = async (kind) => download(`editksum-${trace.model}.${kind}`, await ask("export_trace", { trace, kind }));
  root.querySelector(".ek-result").append(shareBar(FORMATS, "html", save, link));
}

function showAddress() {
  const fits = links[tab]?.href.length <= MAX_LINK;
  const url = fits ? new URL(links[tab]) : linkTo(tab);
  if (theme != null) url.searchParams.set("__theme", theme); // Gradio's
  history.replaceState(null, "", url);
}

export function describeTab(name, view, texts) {
  links[name] = linkTo(name, view, texts);
  if (name === tab) showAddress();
}

/** Gradio has selected this tab. */
export function enterTab(name) {
  if (!tabs || (arriving && name === tabs[0])) return;
  arriving = false;
  if (name === tab) return;
  tab = name;
  showAddress();
}

/** @param {Part} part @param {string[]} names of the page's tabs */
export function start({ server }, names) {
  const opened = new URL(location.href);
  const asked = opened.searchParams;
  [tabs, theme] = [names, asked.get("__theme")];
  tab = tabs.find((name) => name === asked.get("tab")?.toLowerCase()) ?? tabs[0];
  arriving = tab !== tabs[0]; // Gradio selects the first tab before the one asked for
  if (asked.has("tab")) {
    const own = [...asked].filter(([key]) => !key.startsWith("__"));
    links[tab] = Object.assign(linkTo(tab, Object.fromEntries(own)), { hash: opened.hash });
  }
  if (asked.has("__sign")) {
    asked.delete("__sign");
    history.replaceState(null, "", opened);
  }
  const ask = asker(server);
  document.addEventListener("ek-player", ({ detail }) => equip(detail, ask));
  for (const root of document.querySelectorAll(".ek-player"))
    if ("player" in root) equip(root.player, ask);
}
