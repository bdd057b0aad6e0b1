/* The texts, and the models and settings that an article and a corpus are both compared by. */
import { h } from "../shared/dom.js";
import { checkbox, form, numberField, problemOf, setting, textBox } from "../shared/form.js";
import { button, card, hint, messageLine, pill, pills } from "../shared/parts.js";

const LANGUAGES = { ko: "Korean", en: "English" };
const NGRAMS = { "": "By language", 1: "1", "1-3": "1–3", "2-3": "2–3" };

export class Form {
  /** `bench.choices` is changed in place. @param {import("./workbench.js").Workbench} bench */
  constructor(bench) {
    const { example } = bench.about;
    const oninput = () => bench.keeper.changed();
    const box = (label, rows, placeholder) => textBox({ "aria-label": label, rows, placeholder, oninput });
    this.boxes = {
      article: box("Article to compare on", 7, "Paste an article in Korean or English"),
      reference: box("Reference summary", 3, "Optional. It adds ROUGE, BLEU and BERTScore."),
      own: box("Your own summary", 2, "Optional. Can you beat the models?"),
    };
    const [article, ...summaries] = Object.values(this.boxes).map((each) => setting(each.ariaLabel, each));
    this.gloss = h("details.ui-card", { id: "gloss" }, [
      h("summary", "The example in English"),
      example.paragraphs.map(([, english]) => h("p", english)),
      h("p", h("b", "Reference: "), example.reference_gloss),
      hint("The story is invented. Point at a Korean noun for its English."),
    ]);
    this.message = messageLine("ui-message", "compare-message");
    this.node = form("", () => bench.run(), [
      card("", null, article),
      this.gloss,
      h("div.ui-row", [
        button("Compare", null, "ui-primary", { type: "submit" }),
        button("From Summarize", () => bench.take()),
        button("Example", () => bench.showExample()),
      ]),
      this.message,
      card("", null, summaries),
      card("", null, this.buildSettings(bench)),
      bench.keeper.node,
    ]);
  }

  buildSettings(bench) {
    const { choices, about } = bench;
    const set = (name, value) => ((choices[name] = value), bench.run());
    const model = (key) => (name) => {
      const ticked = () => choices[key].includes(name);
      const toggle = ({ target }) => {
        set(key, ticked() ? choices[key].filter((each) => each !== name) : [...choices[key], name]);
        target.ariaPressed = `${ticked()}`;
      };
      return pill(name === "bart" ? "bart (1.6 GB download)" : name, toggle, "", { "aria-pressed": `${ticked()}` });
    };
    const number = (name, label, range) => {
      const field = numberField(label, range, (value) => field.draw((choices[name] = value)), () => bench.run());
      field.draw(choices[name]);
      return field;
    };
    const languages = Object.entries(LANGUAGES);
    const numbers = [
      ...languages.map(([code, name]) => number(`words_${code}`, `Words in ${name}`, { min: 1, max: about.limits.words })),
      number("phrases", "Keyphrases a side", { min: 1, max: about.limits.phrases }),
      number("diversity", "MMR’s diversity", { min: 0, max: 1, step: 0.05 }),
    ];
    const remark = "Scores grow with length. Turn this off to give each model its own.";
    const oneLength = h("input", { type: "checkbox", checked: choices.one_length, onchange: () => set("one_length", oneLength.checked) });
    const ngrams = pills("Words in a keyphrase", NGRAMS, choices.ngrams, (range) => set("ngrams", range));
    return [
      languages.map(([code, name]) =>
        setting(`Models for ${name}`, h("div.ui-row", about.offered[code].map(model(`models_${code}`)))),
      ),
      setting(null, checkbox("Hold every model to one length", remark, oneLength)),
      h("details.ui-setting", h("summary", "Length and keyphrases"), numbers, setting("Words in a keyphrase", ngrams)),
    ];
  }

  /** @returns {Record<string, string>} */
  get texts() {
    return Object.fromEntries(Object.entries(this.boxes).map(([name, box]) => [name, box.value]));
  }

  set texts(texts) {
    for (const [name, text] of Object.entries(texts)) this.boxes[name].value = text;
  }

  check() {
    if (problemOf(this.node)) throw new Error(problemOf(this.node));
  }
}
