/* Changing a draft, and having the model resume from it. */
import { Article } from "../shared/article.js";
import { CONSTRAINTS, constraintsOf, lists, toggled } from "../shared/constraints.js";
import { h, hasFocus, isWord, language, pressable, put, quoted } from "../shared/dom.js";
import { flagList } from "../shared/flags.js";
import { button, card, doubt, field, hint, options, problem } from "../shared/parts.js";
import { Steering } from "../shared/steering.js";
import { placeFor, spaced, stepName, word } from "../shared/steps.js";
import { differing } from "./difference.js";
import { rowFacts } from "./parts.js";

const OPS = { added: "fill", dropped: "delete", moved: "reposition" }; // whose look a change takes
const CHANGES = Object.keys(OPS);

const actionOf = (token) => CHANGES.find((action) => token[action]);

export class Intervention {
  /** `words` are the article's, as the model splits them. @param {Row} row @param {Word[]} words */
  constructor(row, words, tab) {
    this.row = row;
    this.tab = tab;
    const { text, steps, heads } = row.trace;
    const article = new Article({ ...row.trace, keywords: [] }, [], words);
    const restart = () => (this.reset(), this.draw());
    const filled = steps.flatMap((step, i) =>
      step.op === "placeholder" ? [] : [[i, `Step ${i + 1}: ${stepName(step)}`]],
    );
    this.step = h("select", { onchange: restart }, options(filled));
    this.typed = h("input", {
      type: "text",
      placeholder: "then press Enter",
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && this.addTyped(),
    });
    this.draft = h("div.ui-well.ui-prose.in-draft", {
      role: "group",
      "aria-label": "Your draft",
      lang: language(text),
    });
    this.go = button("Resume from this draft", () => this.resume(), "ui-primary");
    this.status = h("span.ui-hint", { role: "status" });
    this.result = h("div.ui-lines.ui-ruled.in-outcome");
    const undo = button("Undo changes", restart);
    const editing = h("div.ui-lines", [
      h("div.ui-row.ui-fields", field("Draft after", this.step), field("Add words", this.typed, "ui-grows")),
      this.draft,
      hint("Click a word to drop it. Drag it, or press Shift and an arrow key, to move it."),
      h("div.ui-row", this.go, undo, this.status),
    ]);
    const title = "What if? Change the draft and resume";
    this.node = card("in-intervene", title, h("div.ui-columned", h("div.ui-lines", article.pane), editing), this.result);
    this.reset();
    const modes = ["draft", ...(heads === "rewriter" ? Object.keys(CONSTRAINTS) : [])];
    this.steering = new Steering(article, words, modes, this);
    this.draw();
  }

  reset() {
    const { steps, settings } = this.row.trace;
    this.tokens = steps[this.step.value].tokens.map((token) => ({ ...token }));
    this.constraints = { pin: settings?.pin, ban: settings?.ban };
  }

  has(mode, { start, text }) {
    if (mode !== "draft") return lists(this.constraints[mode], text);
    return this.tokens.some((token) => token.start === start && !token.dropped);
  }

  pick(mode, picked) {
    if (mode === "draft") return this.toggle(picked);
    if (isWord(picked.text)) this.constraints = toggled(this.constraints, mode, picked.text);
    this.draw();
  }

  /** Adds a word to the draft, drops it, or takes either back. */
  toggle(picked) {
    const held = this.tokens.includes(picked) ? picked : this.tokens.find(({ start }) => start === picked.start);
    if (held?.added) this.tokens.splice(this.tokens.indexOf(held), 1);
    else if (held) held.dropped = !held.dropped;
    else this.tokens.splice(placeFor(picked, this.tokens), 0, { ...picked, id: -1, added: true });
    this.draw(held);
  }

  /** The server says which word of the article each typed one is. The rest go at the end. */
  async addTyped() {
    const typed = this.typed.value;
    if (!typed.trim()) return;
    this.typed.value = "";
    const draft = this.tokens.map((token, id) => ({ ...token, id }));
    this.adding = this.tab.ask("locate_words", { row: this.row, draft, typed });
    try {
      for (const token of await this.adding)
        if (token.start == null) this.tokens.push({ ...token, added: true });
        else this.toggle(token);
    } catch (error) {
      this.typed.value = typed;
      put(this.result, problem(error.message));
    }
    this.draw();
  }

  move(token, to) {
    if (!this.tokens.includes(token) || to < 0 || to >= this.tokens.length) return;
    this.tokens.splice(this.tokens.indexOf(token), 1);
    this.tokens.splice(to, 0, token);
    token.moved = true;
    this.draw(token);
  }

  chip(token, i) {
    const node = word(token.text, `${OPS[actionOf(token)] ?? "keyword"}.in-token.${token.tail ? "ek-tail" : ""}`, {
      ...pressable(() => this.toggle(token)),
      draggable: "true",
      "data-picked": Object.keys(CONSTRAINTS).find((kind) => !token.tail && this.has(kind, token)),
      "aria-pressed": `${!token.dropped}`,
      ondragstart: () => (this.dragged = token),
      ondragend: () => (this.dragged = null),
      ondragover: (event) => this.dragged && event.preventDefault(),
      ondrop: () => this.move(this.dragged, i),
    });
    node.addEventListener("keydown", ({ shiftKey, key }) => {
      const by = shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (by) this.move(token, i + by);
    });
    return node;
  }

  draw(focused) {
    const had = [...this.draft.querySelectorAll(".in-token")].findIndex(hasFocus);
    const chips = this.tokens.map((token, i) => this.chip(token, i));
    put(this.draft, spaced(chips, this.tokens, [...this.row.trace.text]));
    if (had >= 0) (chips[this.tokens.indexOf(focused)] ?? chips[had] ?? chips.at(-1) ?? this.typed).focus();
    this.steering.draw();
    this.status.textContent = constraintsOf(this.constraints).join("; ");
  }

  async resume() {
    await Promise.allSettled([this.adding, this.addTyped()]);
    if (this.typed.value.trim()) return; // they were refused
    const bare = ({ id, text, start, end, tail }) => ({ id, text, start, end, tail });
    const draft = this.tokens.filter(({ dropped }) => !dropped).map(bare);
    // A pin or a ban overrules any other change to its word.
    const free = this.tokens.filter((token) => !this.has("pin", token) && !this.has("ban", token));
    const changes = free.filter(actionOf).map((token) => ({ ...bare(token), action: actionOf(token) }));
    const named = (state) => changes.filter(({ action }) => action === state).map((c) => c.text);
    const edits = CHANGES.filter((state) => named(state).length).map((state) => `${state} ${quoted(named(state))}`);
    const done = [...edits, ...constraintsOf(this.constraints)];
    const story = `From step ${Number(this.step.value) + 1}: ${done.join("; ") || "no change"}.`;
    this.go.disabled = true;
    this.status.textContent = "Editing…";
    try {
      this.show(await this.tab.ask("resume_row", { row: this.row, draft, changes, ...this.constraints }), story);
    } catch (error) {
      put(this.result, problem(error.message));
    }
    this.go.disabled = false;
    this.draw();
    this.result.scrollIntoView({ block: "nearest" });
  }

  show({ row, pair, fates }, story) {
    const note = [story, ...fates.map(({ text, message }) => `“${text}”: ${message}`)].join(" ");
    const fate = ({ text, action, message }) =>
      h("li", word(text, OPS[action]), ` was ${action}. `, message);
    const told = fates.length > 0 && [
      h("h4", "What became of each change"),
      h("ul.ui-lines.in-fates", fates.map(fate)),
    ];
    const onKeep = () => ((keep.disabled = true), this.tab.add({ ...row, note }, this.row));
    const keep = button("Keep it as a row, and play it", onKeep, "ui-small");
    const side = (head, remark, shown, stretches, tag, before) =>
      h("div.ui-lines.in-side", [
        head,
        hint(remark),
        differing(shown.summary, stretches, tag),
        rowFacts(shown, this.tab.about.metrics, before),
        flagList(shown.flags),
        shown.trace.notes?.map((text) => doubt(text)),
      ]);
    const remark = pair.changed_share
      ? "Struck through: what your run lacks."
      : "Your run ends on the same words.";
    const theirs = side(h("h4", "The model’s own run"), remark, this.row, pair.only_second, "del");
    const ours = side(h("h4", "Your run"), story, row, pair.only_first, "ins", this.row.scores);
    put(this.result, h("div.ui-columned", theirs, ours), told, h("div", keep));
  }
}
