/* What each kind of decoder may do to a draft; then one shot and Mask-Predict, pass by pass. */
import { h, quoted } from "../shared/dom.js";
import { word } from "../shared/steps.js";
import { card, coloured, fraction, note, quote, row, stacked, table } from "./parts.js";

const COLOURS = { "mask again": "placeholder", delete: "delete", move: "reposition" }; // any other act fills
const EDITS = ["insert", "delete", "move"];
const DECODERS = [
  ["Autoregressive", "Vaswani et al. 2017", "arxiv.org/abs/1706.03762", "nothing", "append"],
  ["One shot", "Gu et al. 2018", "arxiv.org/abs/1711.02281", "a fixed length", "fill"],
  ["Mask-Predict", "Ghazvininejad et al. 2019", "arxiv.org/abs/1904.09324", "a fixed length", "fill", "mask again"],
  ["Levenshtein Transformer", "Gu et al. 2019", "arxiv.org/abs/1905.11006", "nothing, or a draft", "insert", "delete"],
  ["EDITOR", "Xu and Carpuat 2021", "doi.org/10.1162/tacl_a_00368", "nothing, or given words", ...EDITS],
  ["EditKSum", "Liang et al. 2024", "doi.org/10.1007/978-3-031-72350-6_23", "its own keywords", ...EDITS],
  ["Diffusion (LLaDA)", "Nie et al. 2025", "arxiv.org/abs/2502.09992", "a fixed length", "fill", "mask again"],
];

/** @param {string[]} fields */
function decoder([name, paper, address, start, ...acts]) {
  const link = h("a.ui-hint", { href: `https://${address}`, target: "_blank", rel: "noopener" }, paper);
  return row([`${name} `, link], start, acts.map((act, i) => [i > 0 && ", ", coloured(COLOURS[act] ?? "fill", act)]));
}

function passRow({ words, repeated }, pass, drafts) {
  const slot = ([text, probability, made], i) => {
    const kind = drafts[pass + 1]?.words[i][2] > pass ? "placeholder" : made === pass && "fill";
    const label = !pass && h("small", fraction(probability));
    return stacked(h(repeated.includes(text) ? "span.ln-flag" : "span", word(text, kind)), label);
  };
  return row(pass ? `Pass ${pass + 1}` : "One shot", h("p.ln-words", words.map(slot)));
}

/** @type {LessonView} */
export const decoders = ({ given, answer: { runs, models } }, { controls, tell }) => {
  const [min, max] = [runs[0], runs.at(-1)].map(([first]) => first.words.length);
  // It opens on a draft that repeats a word and is mended, with longer ones still to try.
  const mended = runs.slice(0, -1).findLastIndex((run) => run[0].repeated.length && !run.at(-1).repeated.length);
  const length = controls.slider("length", "Length", { min, max, value: min + mended });
  const passes = () => {
    const drafts = runs[length.valueAsNumber - min];
    const [first, last] = [drafts[0], drafts.at(-1)].map(({ repeated }) => quoted(repeated) || "nothing");
    tell(
      "Each slot takes its own likeliest word, so a word whose place is unsure can win several. ",
      `With ${length.value} slots the first pass repeats ${first}, and the last ${last}. `,
      "No pass can mend the length: every slot must be filled, and none can be added.",
    );
    return table(drafts.map(passRow));
  };
  const heads = ["Decoder", "Starts from", "May"].map((name) => h("th.ui-hint", { scope: "col" }, name));
  return [
    h("section.ui-card.ln-card.ln-decoders", table(h("tr", heads), DECODERS.map(decoder))),
    card(
      controls.live(h("span"), () => `One shot, then Mask-Predict, in ${length.value} slots`),
      length,
      quote("Source", given.text),
      controls.live(h("div"), passes),
      note(
        [word("New", "fill"), " words are kept, and the ", word("least sure", "placeholder"), " masked again. "],
        [h("span.ln-flag", "Repeats"), ` have a bar. The token head of ${models[0]} fills the slots.`],
      ),
    ),
  ];
};
