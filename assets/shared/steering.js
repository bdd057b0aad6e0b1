/* Makes each word of an article a checkbox, for the mouse and the keyboard.
 *
 * The visitor chooses one of the `modes`, such as "pin". The owner's `has(mode, word)` says whether
 * a word is ticked in it, and its `pick(mode, word)` is to change that, and then to call `draw`.
 */
import { h, hasFocus, hasModifier } from "./dom.js";
import { pills } from "./parts.js";

const MODES = { draft: "add or drop it", pin: "pin it", ban: "ban it" };

export class Steering {
  /** `marks` has the words' elements by their offsets. */
  constructor({ pane, marks }, words, modes, owner) {
    this.pane = pane;
    this.nodes = words.map(({ start }) => Object.assign(marks.get(start), { role: "checkbox" }));
    this.draw = (mode = this.mode) => {
      this.mode = mode;
      chooser.draw(mode);
      for (const [i, node] of this.nodes.entries()) {
        node.ariaChecked = `${owner.has(mode, words[i])}`;
        node.dataset.picked = modes.filter((each) => owner.has(each, words[i])).join(" ");
      }
    };
    const flip = (at) => at >= 0 && (this.rest(at), owner.pick(this.mode, words[at]));
    pane.addEventListener("click", ({ target }) => {
      if (!getSelection().isCollapsed && pane.contains(getSelection().anchorNode)) return;
      if (target instanceof HTMLElement) target.blur(); // so that the arrow keys go on stepping
      flip(this.nodes.indexOf(target));
    });
    pane.addEventListener("keydown", (event) => {
      const at = this.nodes.indexOf(event.target);
      if (at < 0 || hasModifier(event)) return;
      const line = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      const to = line ? this.lineAway(at, line) : { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: Infinity }[event.key];
      if (to != null) this.rest(to).focus();
      else if ([" ", "Enter"].includes(event.key)) flip(at);
      else return;
      event.preventDefault();
    });
    pane.tabIndex = -1; // Tab stops at one of its words
    pane.ariaLabel = "Article text. The arrow keys go through its words, and Space picks one.";
    const labels = Object.fromEntries(modes.map((mode) => [mode, MODES[mode]]));
    const chooser = pills("What a click on a word does", labels, null, this.draw);
    pane.before(h("div.ui-row.ui-hint", h("b", "Click a word to"), chooser));
    this.draw(modes[0]);
    this.rest(0);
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
    return { at: this.at, mode: this.mode, scrolled: this.pane.scrollTop, focused };
  }

  resume({ at, mode, scrolled, focused }) {
    this.draw(mode);
    const node = this.rest(at);
    this.pane.scrollTop = scrolled;
    if (focused) node.focus({ preventScroll: true });
  }
}
