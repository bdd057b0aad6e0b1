/* The article's box and the settings. They hold nothing: `draw` shows a view in them, and each
 * tells the workbench what the visitor changed. One that is automatic shows what was used.
 */
import { count, h, put } from "../shared/dom.js";
import { button, fileButton, hint, pills } from "../shared/parts.js";
import { summaryLength } from "../shared/steps.js";
import { STARTS } from "./view.js";

/** Leaves a box alone if it has the value already, or its caret would jump. */
function fill(input, value) {
  if (input.value !== `${value}`) input.value = value;
}

/** A number box and its slider. `edit` hears of every change, and `commit` of a finished one. */
class NumberField {
  constructor(label, { min, max, step = 1 }, edit, commit, ...extras) {
    const shared = { min, max, oninput: ({ target }) => edit(target.value), onchange: commit };
    const whole = step === 1;
    const box = { type: "number", required: "", step: whole ? 1 : "any", "aria-label": label };
    this.box = h("input", { ...shared, ...box });
    this.slider = h("input", { ...shared, type: "range", step, "aria-label": `Slider: ${label}` });
    this.used = h("p.ui-hint.sm-used");
    const head = h("div.ui-row.sm-line", h("span.sm-label", label), extras, this.box);
    this.node = h("div", head, this.slider, this.used);
    this.rule = `“${label}” must be a ${whole ? "whole " : ""}number from ${min} to ${max}.`;
  }

  /** With no `value` it is hidden. */
  draw(value, used) {
    this.node.hidden = value == null;
    for (const input of [this.box, this.slider]) fill(input, value ?? "");
    this.box.ariaInvalid = `${Boolean(this.problem)}`;
    this.used.textContent = used || "";
  }

  get problem() {
    return !this.node.hidden && !this.box.validity.valid && this.rule;
  }
}

export class Form {
  /** @param {import("./workbench.js").Workbench} bench */
  constructor(bench) {
    this.about = bench.about;
    const onsubmit = (event) => {
      event.preventDefault();
      bench.run({ live: true });
    };
    const parts = [this.buildArticle(bench), h("div.ui-card.sm-card", this.buildSettings(bench))];
    this.node = h("form.ui-lines.sm-form", { novalidate: "", onsubmit }, parts);
  }

  /** A text box in which the keys that `submits` accepts run the model. */
  textBox(attributes, submits) {
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || !submits(event)) return;
      event.preventDefault();
      this.node.requestSubmit();
    };
    return h("textarea", { ...attributes, onkeydown });
  }

  buildArticle(bench) {
    const oninput = ({ target }) => bench.edit(bench.view.withText(target.value));
    this.article = this.textBox(
      { id: "sm-text", rows: 7, placeholder: "Paste an article in English or Korean", oninput },
      (event) => event.shiftKey || event.ctrlKey || event.metaKey,
    );
    const label = h("label.sm-label", { for: "sm-text" }, "Article");
    this.message = h("div.sm-message", { id: "message" });
    return [
      h("div.ui-card.sm-card", { id: "article" }, label, this.article),
      h("div.ui-row.sm-actions", [
        button("Summarize", null, "ui-primary", { type: "submit" }),
        fileButton("Upload", (file) => bench.upload(file)),
        button("Clear", () => bench.clear()),
      ]),
      this.message,
    ];
  }

  buildSettings(bench) {
    const { limits, offered } = this.about;
    const edit = (changes) => bench.edit(bench.view.with(changes));
    const set = (changes) => bench.set(bench.view.with(changes));
    const number = (name, label, range, ...extras) =>
      new NumberField(
        label,
        range,
        (value) => edit({ [name]: value }),
        () => set({}),
        extras,
      );

    const names = Object.fromEntries(offered.map((name) => [name, name]));
    const models = { "": "By language", ...names };
    this.model = pills("Model", models, "", (model) => set({ model: model || null }));
    this.modelInfo = hint();
    const onchange = ({ target }) => set({ check: target.checked ? null : "false" });
    this.check = h("input", { type: "checkbox", onchange });
    this.checkRow = h("div", [
      h("label.ui-row", this.check, "Check the drafts"),
      hint("Turn this off to see the raw model, with all its errors."),
    ]);

    this.start = pills("Starting draft", STARTS, "", (start) => bench.startFrom(start || null));
    const oninput = ({ target }) => edit({ draft: target.value, places: null });
    this.draft = this.textBox({ rows: 4, "aria-label": "Your draft", oninput }, () => true);
    this.draftRow = h("div", [
      this.draft,
      hint("Add stray words, drop some or jumble them, then press Enter."),
    ]);

    const selections = { "": "Automatic", top_n: "Top N", threshold: "Threshold" };
    this.selection = pills("Keywords", selections, "", (name) => {
      const chosen = name && { [name]: bench.view.settings[name] ?? `${this.usual[name]}` };
      set({ top_n: null, threshold: null, ...chosen });
    });
    this.unused = hint("A typed draft takes the place of the keywords.");
    this.ownLength = h("button.ui-hint.sm-reset", { onclick: () => set({ words: null }) }, "Reset");
    this.numbers = {
      top_n: number("top_n", "How many keywords", { min: 1, max: limits.top_n }),
      threshold: number("threshold", "Lowest score", { min: 0, max: 1, step: 0.01 }),
      words: number("words", "Length in words", { min: 1, max: limits.words }, this.ownLength),
    };
    const { top_n, threshold, words } = this.numbers;
    const setting = (label, ...parts) => h("div.ui-lines.sm-setting", label && h("span.sm-label", label), parts);
    const paper = hint("The paper starts from the article’s order.");
    return [
      setting("Starting draft", this.start, paper, this.draftRow),
      setting("Keywords", this.selection, this.unused, top_n.node, threshold.node),
      setting(null, words.node),
      setting("Model", this.model, this.modelInfo, this.checkRow),
    ];
  }

  /** `shown` is the run in the player, if there is one. */
  draw(view, shown) {
    const { settings, typed } = view;
    const own = shown?.view.text === view.text ? shown.trace : null;
    const fresh = view.sameRun(shown?.view) ? own : null;
    const { trace } = shown ?? this.about.opening;
    const name = settings.model ?? trace.model;
    const model = this.about.models[name];
    const top_n = Math.min(Math.max(trace.keywords.length, 1), this.about.limits.top_n);
    this.usual = { top_n, threshold: model.threshold.toFixed(2) };

    fill(this.article, view.text);
    this.model.draw(settings.model);
    this.modelInfo.textContent = settings.model || own ? `${name}: ${model.description}` : "";
    this.checkRow.hidden = !model.plans;
    this.check.checked = !settings.check;
    this.start.draw(settings.start);
    this.draftRow.hidden = !typed;
    fill(this.draft, settings.draft ?? own?.keywords.map(({ text }) => text).join(" ") ?? "");
    this.selection.draw(
      ["top_n", "threshold"].find((each) => each in settings),
      typed,
    );
    this.unused.hidden = !typed;
    for (const each of ["top_n", "threshold"])
      this.numbers[each].draw(typed ? null : settings[each], fresh && keywordsTaken(fresh));
    this.numbers.words.draw(settings.words ?? trace.settings.words, fresh && lengthReached(fresh));
    this.ownLength.hidden = settings.words == null;
  }

  /** Why the settings as drawn can't be run, if they can't. */
  get problem() {
    return Object.values(this.numbers).find((field) => field.problem)?.problem;
  }

  say(text, role = "status") {
    put(this.message, Boolean(text) && h("p", { role }, text));
  }
}

/** @param {Trace} trace */
function keywordsTaken({ keywords: { length }, settings }) {
  if (settings.threshold != null)
    return `${count(length, "keyword reaches", "keywords reach")} it. Words such as “the” are never keywords.`;
  if (length < settings.top_n)
    return `Only ${count(length, "was", "were")} taken: the article has no more.`;
  return `${count(length, "was", "were")} taken, from the best sentences first.`;
}

/** @param {Trace} trace */
function lengthReached(trace) {
  const [words, aim] = [summaryLength(trace), trace.settings.words];
  const reached = `The summary has ${count(words, "word")}`;
  if (Math.abs(words - aim) <= aim / 4) return `${reached}.`;
  return `${reached}, not ${aim}. The length is only an aim: the first draft and the model’s edits decide.`;
}
