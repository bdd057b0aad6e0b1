/* What each kind of decoder may do to a draft; then one shot and Mask-Predict, pass by pass. */
import { count, h, put, quoted } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card, fraction } from "./parts.js";

/** @type {LessonView} */
export const decoders = ({ given, answer }, tools) => {
  const ACTS = {
    append: "fill",
    fill: "fill",
    "mask again": "placeholder",
    insert: "fill",
    delete: "delete",
    move: "reposition",
  };
  const arxiv = (id) => `https://arxiv.org/abs/${id}`;
  const doi = (id) => `https://doi.org/${id}`;
  /** @type {[string, string, string, string, string[]][]} */
  const DECODERS = [
    ["Autoregressive", "Vaswani et al. 2017", arxiv("1706.03762"), "nothing", ["append"]],
    ["One shot", "Gu et al. 2018", arxiv("1711.02281"), "a fixed length", ["fill"]],
    ["Mask-Predict", "Ghazvininejad et al. 2019", arxiv("1904.09324"), "a fixed length", ["fill", "mask again"]],
    ["Levenshtein Transformer", "Gu et al. 2019", arxiv("1905.11006"), "nothing, or a draft", ["insert", "delete"]],
    ["EDITOR", "Xu and Carpuat 2021", doi("10.1162/tacl_a_00368"), "nothing, or given words", ["insert", "delete", "move"]],
    ["EditKSum", "Liang et al. 2024", doi("10.1007/978-3-031-72350-6_23"), "its own keywords", ["insert", "delete", "move"]],
    ["Diffusion (LLaDA)", "Nie et al. 2025", arxiv("2502.09992"), "a fixed length", ["fill", "mask again"]],
  ];
  const decoder = ([name, paper, href, start, acts]) =>
    h(
      "tr",
      h("th", { scope: "row" }, `${name} `, h("a", { href, target: "_blank", rel: "noopener" }, paper)),
      h("td", start),
      h("td", acts.map((act) => [h("b.ln-act", { "data-op": ACTS[act] }, act), " "])),
    );
  const heads = ["Decoder", "Starts from", "May"].map((name) => h("th", { scope: "col" }, name));
  const table = h("table.ln-decoders", h("thead", h("tr", heads)), h("tbody", DECODERS.map(decoder)));

  const runs = new Map(answer.runs.map((drafts) => [drafts[0].words.length, drafts]));
  const rows = answer.runs[0].map(() => h("dd.ln-words"));
  const names = rows.map((_, pass) => h("dt", pass ? `Pass ${pass + 1}` : "One shot"));
  const list = h("dl.ln-steps.ln-whole", rows.map((row, pass) => h("div", names[pass], row)));
  const slots = h("span.ln-number");

  function draw(length) {
    const drafts = runs.get(length);
    drafts.forEach(({ words, repeated }, pass) => {
      const slot = ([text, probability, made], i) => {
        const masked = drafts[pass + 1]?.words[i][2] > pass;
        const node = word(text, masked ? "placeholder" : made === pass && "fill");
        node.classList.toggle("ln-flag", repeated.includes(text));
        return [h("span.ln-guess", node, !pass && h("small", fraction(probability))), " "];
      };
      put(rows[pass], words.map(slot));
    });
    slots.textContent = count(length, "slot");
    const [first, last] = [drafts[0].repeated, drafts.at(-1).repeated];
    tools.tell(
      "Each slot takes its own likeliest word, so a word whose place is unsure can win several. ",
      `With ${length} slots the first pass repeats ${first.length ? quoted(first) : "nothing"}, `,
      `and the last ${last.length ? quoted(last) : "nothing"}. `,
      "No pass can mend the length: every slot must be filled, and none can be added.",
    );
  }
  // It opens on a draft that repeats a word and is mended: of those, the one that ends surest.
  const sureness = ([, drafts]) => Math.min(...drafts.at(-1).words.map(([, probability]) => probability));
  const [mended] = [...runs]
    .filter(([, drafts]) => drafts[0].repeated.length && !drafts.at(-1).repeated.length)
    .sort((a, b) => sureness(b) - sureness(a));
  const [min, max] = [Math.min(...runs.keys()), Math.max(...runs.keys())];
  const length = tools.controls.slider("length", "Length", { min, max, value: mended?.[0] ?? min }, draw);

  return [
    h("section.ui-card.ln-card", table),
    card(
      ["One shot, then Mask-Predict, in ", slots],
      length,
      h("p.ln-source", given.text),
      list,
      h(
        "p.ln-note",
        [word("New", "fill"), " words are kept, and the ", word("least sure", "placeholder"), " masked again. "],
        "Repeats are underlined. ",
        `The token head of ${answer.models[0]} fills the slots; it never copies a source word that the draft holds.`,
      ),
    ),
  ];
};
