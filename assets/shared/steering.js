/* Makes each word of the player's article a checkbox: is it in the first draft?
 *
 * The player's `steering` option has the article's `words`, each with its `start` and `end`, and
 * `toggle(word)`, which returns whether the word is now in the draft. Running it is the caller's.
 */
import { h, hasFocus, hasModifier } from "./dom.js";

const INVITATION =
  "click a word to add it to the draft, or to take it out. The model may delete a lone word, " +
  "so pick a few from one sentence.";

export class Steering {
  /** @param {import("./article.js").Article} article @param {Token[]} draft */
  constructor({ pane, marks }, draft, { words, toggle }) {
    const held = new Set(draft.map(({ start }) => start));
    this.pane = pane;
    this.nodes = words.map(({ start }) => marks.get(start));
    this.nodes.forEach((node, i) => {
      node.setAttribute("role", "checkbox");
      node.setAttribute("aria-checked", held.has(words[i].start));
    });
    const flip = (at) => {
      if (at < 0) return;
      this.rest(at);
      this.nodes[at].setAttribute("aria-checked", toggle(words[at]));
    };
    pane.addEventListener("click", ({ target }) => {
      if (!getSelection().isCollapsed && pane.contains(getSelection().anchorNode)) return;
      if (target instanceof HTMLElement) target.blur(); // so that the arrow keys go on stepping
      flip(this.nodes.indexOf(target));
    });
    pane.addEventListener("keydown", (event) => {
      const at = this.nodes.indexOf(event.target);
      if (at < 0 || hasModifier(event)) return;
      const to = this.moves(at)[event.key]?.();
      if (to != null) this.rest(to).focus();
      else if ([" ", "Enter"].includes(event.key)) flip(at);
      else return;
      event.preventDefault();
    });
    pane.tabIndex = -1; // Tab stops at one of its words
    pane.ariaLabel = "Article text. The arrow keys go through its words, and Space picks one.";
    pane.before(h("p.ek-invitation", h("b", "Steer it: "), INVITATION));
    this.rest(0);
  }

  /** By key: the word that it leads to from word `at`. */
  moves(at) {
    return {
      ArrowLeft: () => at - 1,
      ArrowRight: () => at + 1,
      ArrowUp: () => this.lineAway(at, -1),
      ArrowDown: () => this.lineAway(at, 1),
      Home: () => 0,
      End: () => Infinity,
    };
  }

  /** The word that stands nearest to word `at` in the line above or below. */
  lineAway(at, by) {
    const box = (i) => this.nodes[i].getClientRects()[0];
    const inLine = (a, b) => b in this.nodes && Math.abs(box(a).y - box(b).y) < box(a).height / 2;
    const distance = (i) => Math.abs(box(i).x - box(at).x);
    let to = at;
    while (inLine(at, to)) to += by;
    if (!(to in this.nodes)) return at;
    while (inLine(to, to + by) && distance(to + by) < distance(to)) to += by;
    return to;
  }

  /** Makes this word the one that Tab stops at, and returns its element. */
  rest(at) {
    const before = this.nodes[this.at];
    if (before) before.tabIndex = -1;
    this.at = Math.max(0, Math.min(at, this.nodes.length - 1));
    const node = this.nodes[this.at];
    if (node) node.tabIndex = 0;
    return node;
  }

  /** Where the visitor is in the article, for the next player of the same article to `resume`. */
  place() {
    const focused = hasFocus(this.nodes[this.at]);
    return { at: this.at, scrolled: this.pane.scrollTop, focused };
  }

  resume({ at, scrolled, focused }) {
    const node = this.rest(at);
    this.pane.scrollTop = scrolled;
    if (focused) node.focus({ preventScroll: true });
  }
}
