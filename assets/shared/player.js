/* The edit player: steps through a trace, all in the browser.
 *
 *     const player = new EditPlayer(element, trace, { autoplay: true });
 *
 * It needs base.css, parts.css and player.css.
 */
import { Article, reveal } from "./article.js";
import { describe, overruledCaption, PARTICIPLES, story, summaryCard } from "./captions.js";
import { ruleCaption } from "./check.js";
import { h, hasModifier, language, put, reducedMotion } from "./dom.js";
import { button, card, doubt } from "./parts.js";
import { Stage } from "./stage.js";
import { readSteps, STEP_NAMES, stepName, word } from "./steps.js";

const STEP_MS = 2300; // how long playing stays on a step
const INFERRED = "These edits are inferred: the system gave only its drafts, and the oracle found the way between them.";
const HAS_OWN_KEYS = "input:not([type=checkbox]), textarea, select, [role=tab], .ek-player";
const ICONS = {
  back: "M6 5h2.5v14H6zM19 5v14L9 12z",
  forward: "M15.5 5H18v14h-2.5zM5 5v14l10-7z",
  play: "M8 4.5v15L20 12z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
};

function setIcon(control, icon, label) {
  control.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  control.title = control.ariaLabel = label;
}

/** @param {ReadStep[]} steps */
function timeline(steps, go) {
  const ticks = steps.map((step, i) => {
    const size = step.op === "start" ? step.tokens.length : step.changed.length;
    const sign = { delete: "−", reposition: "⇄ ", placeholder: "+" }[step.op] ?? "";
    const attributes = { tabindex: -1, title: stepName(step), "data-op": step.op, onclick: () => go(i) };
    return h("button.ek-tick", attributes, h("b", STEP_NAMES[step.op]), " ", h("span", sign + size));
  });
  const rounds = [...new Set(steps.map((step) => step.round))].map((round) => {
    const style = `grid-column: span ${steps.filter((step) => step.round === round).length}`;
    return round ? h("span.ek-round", { style }, h("span", `Round ${round}`)) : h("span", { style });
  });
  return { ticks, node: h("div.ek-timeline", ticks, rounds) };
}

/** @param {ReadStep[]} steps */
function legend(steps) {
  const names = { keyword: "keyword", ...PARTICIPLES, placeholder: "placeholder" };
  for (const kind of steps[0].fixed.values()) if (kind !== "ruled") names[kind] = kind;
  if (steps.some(ruleCaption)) names["by-rule"] = "by a rule, not the model";
  const item = ([kind, name]) => h("li", word(name, kind));
  return h("ul.ek-legend.ui-row.ui-hint", { "aria-label": "Legend" }, Object.entries(names).map(item));
}

export class EditPlayer {
  /**
   * Replaces what `element` holds. Options: `step` to open on; `autoplay`; `pageKeys`, to
   * take the arrow keys also while the focus is elsewhere on the page and has no use for them;
   * `footnotes`, to stand below the summary; `words` of the article that get an element each;
   * `link`, which gives a link to this view (links.js).
   * @param {Element} element @param {Trace} trace
   */
  constructor(element, trace, options = {}) {
    const { step = 0, autoplay = false, pageKeys = false, footnotes = [], words } = options;
    this.trace = trace;
    this.link = options.link;
    this.steps = readSteps(trace);
    this.listeners = new AbortController();
    const edited = this.steps.length > 0;
    this.article = new Article(trace, this.steps, words);
    const result = summaryCard(trace, this.steps, footnotes);
    const cards = [edited && this.buildEditor(), trace.text !== "" && this.article.card, result];
    this.root = h("div.ek-player", h("div.ek-cards.ui-stack", cards));
    element.replaceChildren(this.root);
    Object.assign(this.root, { player: this }); // sharing.js finds a player by this, or by the event
    document.dispatchEvent(new CustomEvent("ek-player", { detail: this }));
    if (!edited) return;
    this.listen(pageKeys);
    this.show(step);
    if (autoplay && !reducedMotion()) this.play();
    else this.pause();
  }

  /** Go to a step, counted from 0. */
  show(index) {
    const last = this.steps.length - 1;
    index = Math.max(0, Math.min(last, index));
    if (index === this.index) return;
    const step = this.steps[index];
    this.stage.show(index, this.index);
    this.index = index;
    this.root.dataset.op = step.op;
    this.name.textContent = stepName(step);
    this.caption.textContent = describe(step, this.trace) + overruledCaption(step);
    if (index === last) this.caption.append(last ? " This is the summary." : " No edit was made.");
    this.position.textContent = `Step ${index + 1} of ${last + 1}`;
    this.slider.valueAsNumber = index;
    this.slider.ariaValueText = `${this.position.textContent}: ${stepName(step)}`;
    this.back.ariaDisabled = `${index === 0}`;
    this.forward.ariaDisabled = `${index === last}`;
    for (const [i, tick] of this.ticks.entries()) tick.ariaCurrent = i === index ? "step" : null;
    this.article.underline(step.tokens);
    this.point(this.pointed, false);
  }

  /** Pause on a step. */
  go(index) {
    this.pause();
    this.show(index);
  }

  /** Pause on the edit that a flag names, with its longest word lit. @param {Flag["edit"]} edit */
  showEdit({ step, words }) {
    this.go(step);
    const named = this.steps[this.index].changed.filter(({ text }) => text && words.includes(text));
    this.point(named.sort((a, b) => b.text.length - a.text.length)[0]?.id, true);
    this.stage.pane.scrollIntoView({ block: "center" });
  }

  /** Play to the end; from the end, start again. */
  play() {
    const last = this.steps.length - 1;
    this.pause();
    if (!last) return;
    const advance = () => {
      this.show(this.index + 1);
      if (this.index === last) this.pause();
      else this.timer = setTimeout(advance, STEP_MS);
    };
    if (this.index === last) this.show(0);
    this.timer = setTimeout(advance, this.index ? 0 : STEP_MS / 2);
    this.status.ariaLive = "off"; // a screen reader couldn't keep up
    setIcon(this.toggle, "pause", "Pause");
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.status.ariaLive = "polite";
    setIcon(this.toggle, "play", "Play");
  }

  destroy() {
    clearTimeout(this.timer);
    this.listeners.abort();
    this.root.remove();
  }

  buildEditor() {
    const last = this.steps.length - 1;
    this.stage = new Stage(this.steps);
    this.stage.pane.lang = language(this.trace.summary) ?? "";
    this.back = button(null, () => this.go(this.index - 1));
    this.forward = button(null, () => this.go(this.index + 1));
    this.toggle = button(null, () => (this.timer ? this.pause() : this.play()), "ui-primary");
    setIcon(this.back, "back", "Step back");
    setIcon(this.forward, "forward", "Step forward");
    this.slider = h("input.ek-slider", {
      type: "range",
      min: 0,
      max: last,
      "aria-label": "Edit step",
      oninput: () => this.go(this.slider.valueAsNumber),
      onpointerdown: () => this.pause(),
    });
    this.slider.disabled = this.toggle.disabled = !last;
    const { ticks, node } = timeline(this.steps, (index) => this.go(index));
    this.ticks = ticks;
    const track = h("div.ek-track", { style: `--ek-steps: ${last + 1}` }, this.slider, node);
    this.name = h("h2.ek-name");
    this.position = h("span.ek-position.ui-hint");
    this.caption = h("p.ek-caption");
    this.status = h("div", h("div.ui-row.ui-head", this.name, this.position), this.caption);
    this.detail = h("p.ek-detail.ui-hint", { "aria-live": "polite" });
    const controls = h("div.ek-controls.ui-row", this.back, this.toggle, this.forward, track);
    const inferred = this.trace.inferred && doubt(INFERRED);
    return card("ek-editor", null, controls, inferred, this.status, this.stage.pane, this.detail, legend(this.steps));
  }

  listen(pageKeys) {
    const [stage, article] = [this.stage.pane, this.article.pane];
    const onKey = (event) => {
      const { target, key } = event;
      if (event.defaultPrevented || hasModifier(event)) return;
      const taken = target.closest(HAS_OWN_KEYS);
      if (!this.root.contains(target) && (taken || !this.root.offsetParent)) return;
      const steps = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const words = target === stage && { ArrowUp: -1, ArrowDown: 1 }[key];
      if (steps) this.go(this.index + steps);
      if (words) this.walk(words);
      if (steps || words) event.preventDefault();
    };
    (pageKeys ? document : this.root).addEventListener("keydown", onKey, { signal: this.listeners.signal });

    stage.onpointerover = ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.id) this.point(Number(target.dataset.id), true);
    };
    article.onpointerover = ({ target }) => {
      const start = target instanceof HTMLElement && Number(target.dataset.start);
      this.point(this.seen().findLast((token) => token.start === start)?.id);
    };
    // A finger's word stays lit when it lifts; a mouse's goes out when it leaves.
    stage.onpointerleave = article.onpointerleave = (event) => event.pointerType === "mouse" && this.point();
    stage.onblur = () => this.point();
  }

  /** The tokens of every draft so far. */
  seen() {
    return this.steps.slice(0, this.index + 1).flatMap((step) => step.tokens);
  }

  /** Point at the next or the previous word on the stage. */
  walk(by) {
    const ids = [...this.stage.words.keys()];
    if (!ids.length) return;
    const at = ids.indexOf(this.pointed);
    this.pause();
    this.point(ids.at(at < 0 ? Math.min(by, 0) : (at + by) % ids.length), true);
    reveal(this.stage.words.get(this.pointed), this.stage.pane);
  }

  /** Light up a token and its source, and tell its story so far; with no id, none. */
  point(id, scroll) {
    this.stage.words.get(this.pointed)?.classList.remove("ek-lit");
    const node = this.stage.words.get(id);
    this.pointed = node ? id : undefined;
    if (!node) {
      this.article.light();
      this.detail.replaceChildren("Point at a word, or tap it, to see where it comes from.");
      return;
    }
    node.classList.add("ek-lit");
    const token = this.seen().findLast((other) => other.id === id);
    this.article.light(token.start, scroll);
    const score = this.trace.keywords?.find(({ start }) => start === token.start)?.score;
    put(this.detail, h("b", token.text ?? "Placeholder"), ` · ${story(token, this.steps.slice(0, this.index + 1), score)}`);
  }
}
