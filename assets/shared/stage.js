/* The player's stage: the draft, and under it the words deleted so far. */
import { focusable, h, put, reducedMotion, sum } from "./dom.js";
import { spaced, stepWord, word } from "./steps.js";

export class Stage {
  /** @param {ReadStep[]} steps */
  constructor(steps) {
    this.steps = steps;
    this.words = new Map(); // the elements on show, by token id
    this.draft = h("div.ek-draft");
    this.bin = h("div.ek-bin.ui-ruled");
    // An unseen copy of the longest draft holds the height, so that nothing below it jumps.
    const width = (step) => sum(step.tokens.map(({ text }) => (text?.length ?? 4) + 2));
    const { tokens, characters } = steps.reduce((a, b) => (width(b) > width(a) ? b : a));
    const words = tokens.map(({ text }) => word(text));
    const sizer = h("div.ek-sizer", spaced(words, tokens, characters));
    const label = "Draft. The up and down arrows go through its words.";
    this.pane = h("div.ek-stage.ui-well", focusable(label), sizer, this.draft, this.bin);
  }

  /**
   * Show a step. Words glide from where they were; one step on from `from` is acted out.
   * @param {number} index @param {number} [from]
   */
  show(index, from) {
    const were = this.positions();
    this.draw(index);
    if (from === undefined || reducedMotion()) return;
    const step = this.steps[index];
    const acted = index === from + 1;
    const height = this.pane.clientHeight;
    const inView = (position) => position && position.y > -40 && position.y < height;
    let nth = 0;
    for (const [id, now] of this.positions()) {
      const was = were.get(id);
      if (!inView(now) && !inView(was)) continue;
      const node = this.words.get(id);
      const [dx, dy] = was ? [was.x - now.x, was.y - now.y] : [0, 0];
      if (acted && step.changes.has(id)) ACTS[step.op](node, dx, dy, nth++ / step.changed.length);
      else if (!was) node.animate({ opacity: [0, 1] }, 250);
      else if (dx || dy) glide(node, dx, dy, acted ? GLIDES[step.op] : { duration: 300 });
    }
  }

  positions() {
    const origin = this.pane.getBoundingClientRect();
    const within = ({ x, y }) => ({ x: x - origin.x, y: y - origin.y });
    return new Map([...this.words].map(([id, node]) => [id, within(node.getBoundingClientRect())]));
  }

  draw(index) {
    const step = this.steps[index];
    const nodes = step.tokens.map((token, i) => stepWord(step, token, i));
    this.words = new Map(step.tokens.map(({ id }, i) => [id, nodes[i]]));
    put(this.draft, spaced(nodes, step.tokens, step.characters));
    // Words still to be deleted keep their room in the bin, unseen.
    const binned = (other, i) => (token) => {
      if (i > index) return [word(token.text, "delete.ek-later"), " "];
      const node = stepWord(other, token);
      node.classList.toggle("ek-past", i < index);
      this.words.set(token.id, node);
      return [node, " "];
    };
    const deleted = (other, i) => other.op === "delete" && other.changed.map(binned(other, i));
    put(this.bin, this.steps.map(deleted));
  }
}

// ---- Motion. A word is drawn at its new place, then played in from `dx`, `dy` away. ----

const EASE = "cubic-bezier(.45, 0, .2, 1)";
const GLIDES = {
  delete: { delay: 800, duration: 600, wrap: true },
  reposition: { delay: 200, duration: 950 },
  placeholder: { duration: 750 },
  fill: { duration: 500, wrap: true },
};
const shift = (dx, dy) => `translate(${dx}px, ${dy}px)`;

/** With `wrap`, a word that only changes line slips round the edge, lest it seem to be moved. */
function glide(node, dx, dy, { wrap, ...timing }) {
  const slip = dy > 0 ? -30 : 30;
  const wrapped = {
    transform: [shift(dx, dy), shift(dx + slip, dy), shift(-slip, 0), "none"],
    opacity: [1, 0, 0, 1],
    offset: [0, 0.5, 0.5, 1],
  };
  const frames = wrap && Math.abs(dy) > 10 ? wrapped : { transform: [shift(dx, dy), "none"] };
  node.animate(frames, { easing: EASE, fill: "backwards", ...timing });
}

/** How each edit treats the words that it changes; `turn` runs from 0 to 1 over them. */
const ACTS = {
  delete(node, dx, dy) {
    node.animate({ textDecorationColor: ["transparent", "currentColor"] }, { duration: 350, easing: "ease-out" });
    node.animate(
      [
        { transform: shift(dx, dy) },
        { transform: shift(dx, dy), offset: 0.42, easing: "cubic-bezier(.5, 0, .9, .6)" },
        { transform: `${shift(0, 3)} rotate(${dx > 0 ? -9 : 9}deg)`, offset: 0.88 },
        { transform: "none" },
      ],
      1300,
    );
  },
  reposition(node, dx, dy, turn) {
    const lifted = `${shift(dx / 2, dy / 2 - 16)} scale(1.1)`;
    node.animate(
      {
        transform: [shift(dx, dy), lifted, "none"],
        boxShadow: ["none", "0 6px 14px #0004", "none"],
      },
      { delay: 120 + 450 * turn, duration: 950, easing: EASE, fill: "backwards" },
    );
  },
  placeholder(node, _dx, _dy, turn) {
    node.animate(
      { transform: ["scaleX(0)", "none"], opacity: [0, 1] },
      { delay: 380 + 120 * turn, duration: 450, easing: EASE, fill: "backwards" },
    );
  },
  // No stagger here: the model fills every placeholder in the same pass.
  fill(node, dx, dy) {
    glide(node, dx, dy, GLIDES.fill);
    node.animate({ color: ["transparent", "transparent", "var(--ek-colour)"] }, 800);
  },
};
