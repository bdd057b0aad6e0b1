/* The article's box and the settings. They hold nothing: `draw` shows a view in them, and each
 * tells the workbench what the visitor changed. One that is automatic shows what was used.
 */
import { count, h, put } from "../shared/dom.js";
import { checkbox, fill, form, numberField, setting, textBox } from "../shared/form.js";
import { button, card, field, fileButton, hint, messageLine, pills } from "../shared/parts.js";
import { summaryLength } from "../shared/steps.js";
import { STARTS } from "./view.js";

/** @param {Trace} trace */
export const keywordsOf = ({ keywords }) => keywords.map(({ text }) => text).join(" ");

export class Form {
  /** @param {import("./workbench.js").Workbench} bench */
  constructor(bench) {
    this.about = bench.about;
    const oninput = ({ target }) => bench.edit(bench.view.withText(target.value));
    const placeholder = "Paste an article in English or Korean";
    this.article = textBox({ class: "sm-text", "aria-label": "Article", rows: 7, placeholder, oninput });
    this.message = messageLine("ui-message", "message");
    this.node = form("sm-form", () => bench.run({ live: true }), [
      h("div.ui-card", { id: "article" }, setting("Article", this.article)),
      h("div.ui-row", [
        button("Summarize", null, "ui-primary", { type: "submit" }),
        fileButton("Upload", (file) => bench.upload(file)),
        button("Clear", () => bench.clear()),
      ]),
      this.message,
      card("", null, this.buildSettings(bench)),
      bench.keeper.node,
    ]);
  }

  buildSettings(bench) {
    const { limits, offered } = this.about;
    const edit = (changes) => bench.edit(bench.view.with(changes));
    const set = (changes) => bench.set(bench.view.with(changes));
    const number = (name, label, range, extra) =>
      numberField(label, range, (value) => edit({ [name]: value }), () => set({}), extra);

    const names = Object.fromEntries(offered.map((name) => [name, name]));
    const models = { "": "By language", ...names };
    this.model = pills("Model", models, "", (model) => set({ model: model || null }));
    this.modelInfo = hint();
    this.check = h("input", { type: "checkbox", onchange: ({ target }) => set({ check: target.checked ? null : "false" }) });
    this.checkRow = checkbox("Check the drafts", "Turn this off to see the raw model, with all its errors.", this.check);

    this.start = pills("Starting draft", STARTS, "", (start) => bench.startFrom(start || null));
    const oninput = ({ target }) => edit({ draft: target.value });
    this.draft = textBox({ rows: 4, "aria-label": "Your draft", oninput }, true);
    this.draftRow = h("div", this.draft, hint("Add stray words, drop some or jumble them, then press Enter."));

    const list = (kind) => {
      const oninput = ({ target }) => edit({ [kind]: target.value.trim() ? target.value : null });
      return h("input", { type: "text", maxlength: limits.constraint, oninput, onchange: () => set({}) });
    };
    this.lists = { pin: list("pin"), ban: list("ban") };
    const fields = [field("Pinned words", this.lists.pin), field("Banned words", this.lists.ban)];
    this.constraints = setting("Words that it must or mustn’t have", h("div.ui-columned", { style: "--ui-column: 8em" }, fields));

    const selections = { "": "Automatic", top_n: "Top N", threshold: "Threshold" };
    this.selection = pills("Keywords", selections, "", (name) => {
      const chosen = name && { [name]: bench.view.settings[name] ?? `${this.usual[name]}` };
      set({ top_n: null, threshold: null, ...chosen });
    });
    this.taken = h("p.ui-hint.ui-message");
    this.reached = h("p.ui-hint.ui-message");
    this.ownLength = button("Reset", () => set({ words: null }), "ui-small");
    this.top_n = number("top_n", "How many keywords", { min: 1, max: limits.top_n });
    this.threshold = number("threshold", "Lowest score", { min: 0, max: 1, step: 0.01 });
    this.words = number("words", "Length in words", { min: 1, max: limits.words }, this.ownLength);
    const paper = hint("The paper starts from the article’s order.");
    return [
      setting("Starting draft", this.start, paper, this.draftRow),
      this.constraints,
      setting("Keywords", this.selection, this.top_n, this.threshold, this.taken),
      setting(null, this.words, this.reached),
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
    const model = this.about.models[name] ?? this.about.models[this.about.opening.trace.model];
    const top_n = Math.min(Math.max(trace.keywords.length, 1), this.about.limits.top_n);
    this.usual = { top_n, threshold: model.threshold.toFixed(2) };

    fill(this.article, view.text);
    this.model.draw(settings.model);
    this.modelInfo.textContent = settings.model || own ? `${name}: ${model.description}` : "";
    this.checkRow.hidden = !["plans", "rewriter"].includes(model.design);
    this.check.checked = !settings.check;
    this.start.draw(settings.start);
    this.draftRow.hidden = !typed;
    fill(this.draft, settings.draft ?? (own ? keywordsOf(own) : ""));
    for (const [kind, box] of Object.entries(this.lists)) fill(box, settings[kind] ?? "");
    this.constraints.hidden = model.design !== "rewriter" && !settings.pin && !settings.ban;
    const selection = ["top_n", "threshold"].find((each) => each in settings);
    this.selection.draw(selection, typed);
    for (const each of ["top_n", "threshold"]) this[each].draw(typed ? null : settings[each]);
    this.words.draw(settings.words ?? trace.settings.words);
    put(this.taken, typed ? "A typed draft takes the place of the keywords." : fresh && keywordsTaken(fresh));
    put(this.reached, fresh && lengthReached(fresh));
    this.taken.hidden = !typed && !selection;
    this.ownLength.hidden = settings.words == null;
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
