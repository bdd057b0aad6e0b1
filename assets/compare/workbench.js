/* The Compare tab: several summaries of one article, and where each score comes from. */
import { PlayerDialog } from "../shared/dialog.js";
import { count, h, put } from "../shared/dom.js";
import { summarizeArticle } from "../shared/form.js";
import { Keeper } from "../shared/keeper.js";
import { hint } from "../shared/parts.js";
import { openTab } from "../shared/transfer.js";
import { cardsOf } from "./cards.js";
import { heatMap, scoreBars } from "./charts.js";
import { CorpusPanel } from "./corpus.js";
import { Form } from "./form.js";

const FORMULA =
  "The paper gives no formula for KeyBERTScore. This one is inferred from its Table V: the cosine " +
  "of the TF-IDF vectors of the two sides’ keyphrases. So the score counts shared words only, " +
  "while the heat map shows how near the phrases are in meaning.";

/** @param {Part} part */
export const start = (part) => openTab(part, (ask, about) => new Workbench(ask, about).open(part.root));

export class Workbench {
  /** @param {Ask} ask */
  constructor(ask, about) {
    this.ask = ask;
    this.about = about;
    this.example = { article: about.example.article, reference: about.example.reference, own: "" };
    this.keeper = new Keeper("compare", () => this.work());
  }

  async open(root) {
    const kept = await this.keeper.load();
    this.choices = { ...this.about.choices, ...kept?.choices };
    // The Summarize tab's article as last seen from here, and as last copied from there.
    this.source = kept?.source ?? { seen: this.about.opensSummarize };
    this.form = new Form(this);
    this.form.texts = kept?.texts ?? this.example;
    this.corpus = new CorpusPanel(this, kept?.corpus);
    this.cards = h("div.ui-stack", { id: "board" });
    this.dialog = new PlayerDialog();
    this.charts = h("div.ui-columned");
    const results = h("div.ui-stack", this.cards, this.charts, hint(FORMULA));
    put(root, h("div.ui-stack.ui-bench", this.form.node, results), this.corpus.node, this.dialog.node);
    this.show(kept?.board ?? this.about.recorded);
    if (this.board.cards.some((card) => !card.scored && !card.unavailable)) this.run();
    new IntersectionObserver((seen) => seen.at(-1).isIntersecting && this.arrive()).observe(root);
    this.ask("warm_up", {}).catch(() => {});
  }

  work() {
    const { form, choices, source, corpus, board } = this;
    const own = board !== this.about.recorded;
    if (!own && !corpus.run && JSON.stringify(form.texts) === JSON.stringify(this.example)) return null;
    return { texts: form.texts, choices, source, board: own ? board : null, corpus: { run: corpus.run, corpus: corpus.runner.corpus } };
  }

  /** Whether a box has a text that the visitor put there. */
  typed() {
    const given = ["", this.source.taken, ...Object.values(this.example)];
    return Object.values(this.form.texts).some((text) => !given.includes(text));
  }

  /** Puts these texts in the boxes, unless the visitor would rather keep their own. */
  replace(texts) {
    return (!this.typed() || confirm("This replaces the texts that you typed here. Go on?")) && (this.form.texts = texts);
  }

  /** Takes over a new article from the Summarize tab, unless that would wipe someone's work. */
  arrive() {
    const [text, { seen }] = [summarizeArticle(), this.source];
    this.source.seen = text;
    if (text === seen || !text.trim()) return;
    if (!this.typed()) this.take();
    else this.form.message.say("The Summarize tab has another article. “From Summarize” brings it here.", "status");
  }

  take() {
    const article = summarizeArticle();
    if (!article.trim()) return this.form.message.say("The Summarize tab has no article.");
    if (article !== this.form.texts.article && !this.replace({ article, reference: "", own: "" })) return;
    this.source = { seen: article, taken: article };
    this.run();
  }

  showExample() {
    if (!this.replace(this.example)) return;
    this.begin();
    this.show(this.about.recorded);
  }

  /** Starts a turn of work, which overtakes any other. */
  begin() {
    this.form.message.say();
    return (this.turn = {});
  }

  /** Each card appears when it is done. A seq2seq model takes many times as long, so it goes last. */
  async run() {
    const [turn, { form, about }] = [this.begin(), this];
    const resembles = about.example.paragraphs.some(([korean]) => form.texts.article.includes(korean));
    if (form.texts.reference === this.example.reference && !resembles) form.texts = { reference: "" };
    const texts = Object.entries(form.texts).map(([name, text]) => [name, text.trim()]);
    const asked = { ...Object.fromEntries(texts), choices: { ...this.choices } };
    const board = { cards: [], article: asked.article };
    const slow = ({ model }) => Number(model in about.seq2seq);
    try {
      form.check();
      Object.assign(board, await this.ask("plan_cards", asked));
      for (const card of board.cards.toSorted((a, b) => slow(a) - slow(b))) {
        if (turn !== this.turn) return;
        this.show(board);
        this.bringIntoView(turn);
        Object.assign(card, await this.ask("fill_card", { ...asked, model: card.model }));
      }
    } catch (error) {
      if (turn === this.turn) form.message.say(error.message);
      board.cards = board.cards.filter((card) => card.scored);
    }
    if (turn === this.turn) this.show(board);
  }

  /** On a phone the cards are out of sight of the form. A visitor who is still at a control stays. */
  bringIntoView(turn) {
    const busy = turn.shown || this.form.node.querySelector("input:focus, textarea:focus");
    if (!busy && this.cards.getBoundingClientRect().top > innerHeight) this.cards.scrollIntoView();
    turn.shown = true;
  }

  show(board) {
    const { cards, words, article = this.example.article } = board;
    const { example, metrics, recorded } = this.about;
    const lengths = words
      ? `Every model aims at ${count(words, "word")}.`
      : "Each model writes at its own length, and longer summaries score higher.";
    const origin = board === recorded && " This run was recorded; press Compare to run it live.";
    const caption = h("p.cmp-caption", { role: "status" }, cards.length ? [lengths, origin] : "Nothing is compared.");
    const scored = cards.filter((card) => card.scored);
    this.board = board;
    this.form.gloss.hidden = article !== example.article;
    put(this.cards, caption, cardsOf(cards, article, this.about, (trace) => this.dialog.open(trace)));
    put(this.charts, scored.length > 0 && [scoreBars(scored, metrics), heatMap(scored, metrics)]);
    this.keeper.changed();
  }
}
