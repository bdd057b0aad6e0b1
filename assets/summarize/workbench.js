/* The Summarize tab: the examples, the form and the player.
 *
 * `view` is what the form says, and `shown` is the run in the player, with the view that gave it.
 * While the two differ, the run is marked as out of date.
 */
import { CONSTRAINTS, lists, toggled } from "../shared/constraints.js";
import { h, isWord, put, redraw } from "../shared/dom.js";
import { problemOf } from "../shared/form.js";
import { Keeper } from "../shared/keeper.js";
import { button, pill } from "../shared/parts.js";
import { EditPlayer } from "../shared/player.js";
import { describeTab } from "../shared/sharing.js";
import { Steering } from "../shared/steering.js";
import { asker, base64Of } from "../shared/transfer.js";
import { Form, keywordsOf } from "./form.js";
import { View } from "./view.js";

const viewOf = ({ text, settings }) => new View(text, settings);
const revived = ({ view, shown }) => ({ view: viewOf(view), shown: shown && { ...shown, view: viewOf(shown.view) } });

const RECORDED = "This run was recorded; press Summarize to run it live.";

/** @param {Part} part */
export const start = ({ root, server }, about) => new Workbench(asker(server), about).arrive(root);

export class Workbench {
  /** `about` is from app/tabs/summarize/calls.py. @param {Ask} ask */
  constructor(ask, about) {
    this.ask = ask;
    this.about = about;
    this.earlier = new Map(); // by text: the visitor's own views that something else has replaced
    this.keeper = new Keeper("summarize", () => this.work());
    this.form = new Form(this);
    this.examples = h("div.ui-row", { id: "examples", role: "group", "aria-label": "Examples" });
    this.stage = h("div", { id: "player" });
    this.badge = h("p.sm-badge", { role: "status" });
    this.offer = button("", () => this.set(this.view.with({ model: this.shown.offer })));
    this.result = h("div.sm-result", h("div.sm-badges", this.badge), h("div.ui-stack", this.offer, this.stage));
  }

  /** The work of an earlier visit comes back. A link to another run then takes its place. */
  async arrive(element) {
    const linked = () => /^(summarize)?$/i.test(new URLSearchParams(location.search).get("tab") ?? "");
    const link = View.fromLink(linked() ? location : { search: "", hash: "" }, this.about);
    const [last, ...earlier] = (await this.keeper.load())?.map(revived) ?? [];
    const toBox = () => (this.exampleOf(this.view) ? this.clear() : this.form.article.focus());
    const paste = button("Paste your own article", toBox, "ui-primary.sm-paste"); // on a phone the box is far down
    const bench = h("div.ui-stack.ui-bench", this.form.node, this.result);
    put(element, h("div.ui-tab.ui-page.ui-stack", paste, this.examples, bench));
    const follow = ({ view, step }) => this.open(view, { step, arrived: true });
    for (const each of earlier) this.earlier.set(each.view.text, each);
    this.view = last?.view;
    if (last) this.show(last.shown, { step: link.step, arrived: true });
    if (!last || (link.given && !link.view.sameRun(last.shown?.view))) follow(link);
    addEventListener("hashchange", () => linked() && follow(View.fromLink(location, this.about)));
  }

  /** The view with its run, and then the earlier ones. An example alone is nobody's work. */
  work() {
    const { view, shown, earlier } = this;
    return this.isOwn(view) || earlier.size ? [{ view, shown }, ...earlier.values()] : null;
  }

  isOwn(view) {
    return view?.text.trim() && (!this.exampleOf(view) || view.settings.draft);
  }

  exampleOf(view) {
    return this.about.examples.find(({ text }) => text === view.text)?.name;
  }

  /** The visitor is changing the form. @param {View} view */
  edit(view) {
    this.view = view;
    this.draw();
  }

  /**
   * The visitor has finished a change, so the result is made again if it no longer fits.
   * @param {View} view
   */
  set(view) {
    this.edit(view);
    if (!view.sameRun(this.shown?.view) && view.text.trim()) return this.run();
    this.settle();
    describeTab("summarize", ...this.link());
  }

  /**
   * Replaces all that the form says. What the visitor wrote there gets a pill to return by.
   * @param {View} view
   */
  open(view, options = {}) {
    const old = this.view;
    if (this.isOwn(old))
      this.earlier.set(old.text, { view: old, shown: old.sameRun(this.shown?.view) && this.shown });
    this.view = view;
    if (options.shown || !view.text) return this.show(options.shown || null);
    if (!this.exampleOf(view) || !this.shown) this.show(null, options);
    this.run(options);
  }

  clear() {
    this.open(this.view.withText(""));
    this.form.article.focus();
  }

  /** A typed draft begins as the keywords. The automatic ones come from the server. */
  startFrom(start) {
    const { view, shown } = this;
    const { draft, top_n, threshold } = view.settings;
    const chosen = (top_n ?? threshold) != null && view.sameRun(shown?.view);
    const begins = start === "typed" && draft == null && chosen;
    this.set(view.with({ start, draft: begins ? keywordsOf(shown.trace) : draft }));
  }

  /** Pins or bans a word of the article in the player, or frees it. */
  steer(kind, { text }) {
    const { view, shown } = this;
    if (view.text === shown.view.text) this.set(view.with(toggled(view.settings, kind, text)));
    else this.settle("Your text has changed: press Summarize, and then pick words.");
  }

  async upload(file) {
    const mine = this.begin({ status: `Reading ${file.name}…` });
    const { model } = this.view.settings;
    const read = await base64Of(file, this.about.limits.file)
      .then((data) => this.ask("read_upload", { name: file.name, data, model }))
      .catch((error) => error);
    if (this.turn !== mine) return;
    if (read instanceof Error) return this.settle(read.message);
    this.open(this.view.withText(read.text), { live: true, warnings: read.warnings });
  }

  /** Gets the view's run, from its recording unless `live`. What was asked for last is what shows. */
  async run({ live = false, ...options } = {}) {
    const { view } = this;
    this.draw();
    if (problemOf(this.form.node)) return this.settle(problemOf(this.form.node));
    if (view.sameRun(this.turn?.view) && live <= this.turn.live) return;
    const name = !live && view.sameRun(new View(view.text)) && this.exampleOf(view);
    const mine = this.begin({ view, live: !name, status: name ? "Opening…" : "Editing…" });
    const recording = async () => (name === this.about.examples[0].name ? this.about.opening : this.ask("open_example", { name }));
    const answer = await (name ? recording() : this.live(mine)).catch((error) => error);
    if (this.turn !== mine) return;
    if (answer instanceof Error) return this.settle(answer.message);
    this.show({ ...answer, view }, options);
    if (live) this.bringIntoView();
  }

  /** One request at a time, so that a slider's key, held down, doesn't fill the server's queue. */
  async live(turn) {
    await Promise.allSettled([this.sent]);
    if (this.turn === turn) return (this.sent = this.ask("run_article", turn.view.request));
  }

  /** Starts a turn of work, which overtakes any other. */
  begin(turn) {
    this.turn = turn;
    this.form.message.say(turn.status, "status");
    this.draw();
    return turn;
  }

  /** Ends the turn. */
  settle(problem) {
    this.turn = null;
    this.form.message.say(problem);
    this.draw();
    if (problem && this.form.message.offsetParent)
      this.form.message.scrollIntoView({ block: "nearest" });
  }

  /** Puts a run in the player, or with none empties it. */
  show(shown, { step = undefined, arrived = false, warnings = [] } = {}) {
    const place = shown?.trace.text === this.shown?.trace.text && this.steering?.place();
    this.player?.destroy();
    this.shown = shown;
    this.player = this.steering = null;
    if (shown) this.mount(shown, step);
    else put(this.stage, h("p.sm-blank.ui-card", "The edits will play here."));
    if (place) this.steering?.resume(place);
    this.settle();
    this.form.message.say(warnings.join(" "), "note");
    if (!arrived) describeTab("summarize", ...this.link());
  }

  mount({ trace, words, recorded }, step) {
    const link = () => {
      const [query, texts] = this.link();
      return ["summarize", { ...query, step: this.player.index + 1 }, texts];
    };
    const [footnotes, steered] = [recorded ? [RECORDED] : [], words.filter(({ text }) => isWord(text))];
    const options = { step, autoplay: step == null, pageKeys: true, footnotes, words: steered, link };
    this.player = new EditPlayer(this.stage, trace, options);
    if (trace.heads !== "rewriter") return;
    this.steering = new Steering(this.player.article, steered, Object.keys(CONSTRAINTS), {
      has: (kind, { text }) => lists(this.view.settings[kind], text),
      pick: (kind, word) => this.steer(kind, word),
    });
  }

  /** The link to the run in the player. */
  link() {
    const view = this.view.sameRun(this.shown?.view) ? this.view : this.shown?.view;
    return view?.link(this.exampleOf(view)) ?? [];
  }

  /** On a phone the player is out of sight of the form. A visitor who is still at a box stays. */
  bringIntoView() {
    const unseen = this.player.stage.pane.getBoundingClientRect().top < 0;
    const busy = this.form.node.querySelector("input:focus");
    if (unseen && !busy) this.result.scrollIntoView();
  }

  draw() {
    const { view, shown, turn } = this;
    const stale = Boolean(shown) && !view.sameRun(shown.view);
    const changed = view.text === shown?.view.text ? "a setting" : "the article";
    const outdated = stale ? `Out of date: ${changed} has changed.` : "";
    this.badge.textContent = turn?.status ?? outdated;
    for (const part of this.stage.querySelectorAll(".ek-stage, .ek-summary")) part.classList.toggle("ui-stale", stale);
    this.offer.hidden = stale || !shown?.offer;
    if (shown?.offer) this.offer.textContent = `Summarize with ${shown.offer}`;
    if (view.text === shown?.view.text) this.steering?.draw();
    this.form.draw(view, shown);
    this.drawExamples();
    this.keeper.changed();
  }

  drawExamples() {
    const choice = (title, pressed, view, options) =>
      pill(title, () => this.open(view, options), "", { "aria-label": title, "aria-pressed": `${pressed}` });
    const example = ({ title, text }) => choice(title, text === this.view.text, new View(text));
    const own = ({ view, shown }) => choice(`Yours: ${view.text.trim().match(/^.{1,20}/u)}…`, view.sameRun(this.view), view, { shown });
    const buttons = [...this.about.examples.map(example), ...[...this.earlier.values()].map(own)];
    // A click is lost if its button is replaced between the press, which blurs a box, and the release.
    const drawn = buttons.map((node) => node.outerHTML).join("");
    if (drawn !== this.examples.innerHTML) redraw(this.examples, buttons);
  }
}
