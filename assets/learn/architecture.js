/* The paper's architecture (its section 3.3), whose parts light up as a trace plays. */
import { firstDraft } from "../shared/captions.js";
import { count, h, marked } from "../shared/dom.js";
import { readSteps } from "../shared/steps.js";
import { card, cautions, doing, ending, note, stage, unmarked } from "./parts.js";

const HEADS = [
  { part: "reposition", name: "reposition", ops: ["delete", "reposition"], idle: "leaves every word where it is" },
  { part: "placeholder", name: "placeholder", ops: ["placeholder"], idle: "opens none" },
  { part: "fill", name: "token", ops: ["fill"] },
];

/** "h_{i}" has a subscript, and "W^{T}" a superscript. */
const formula = (text) =>
  text.split(/([_^]\{.*?\})/).map((bit, i) => (i % 2 ? h(bit[0] === "_" ? "sub" : "sup", bit.slice(2, -1)) : bit));

/** A frame has the parts that are `lit`, the draft's `step`, the decoder's `pass` and what is `said`. */
function framesOf(trace, steps, passes) {
  const picked = `The extractor picks the first draft: ${firstDraft(trace)}.`;
  const frames = [
    { lit: ["source", "read", "encoder"], pass: 0, said: "The encoder reads the source." },
    { lit: ["scored", "extractor", "keywords", "draft"], pass: 0, step: steps[0], said: picked },
  ];
  for (let round = 1; round <= trace.rounds; round++)
    for (const { part, name, ops, idle } of HEADS) {
      const frame = (step, did, ...more) => {
        const [pass, before] = [passes[round - 1][part], frames.at(-1).pass];
        const lit = [...(pass > before ? ["attended", "reread", "decoder"] : []), "states", part, ...more];
        const took = pass > before + 1 ? `, over ${pass - before} passes` : "";
        frames.push({ lit, step, pass, said: `Round ${round}: the ${name} head ${did}${took}.` });
      };
      const acts = steps.filter((step) => step.round === round && ops.includes(step.op));
      for (const step of acts) frame(step, doing(step), "edit", "draft");
      if (!acts.length && idle) frame(unmarked(frames.at(-1).step), idle);
    }
  const said = `${ending(trace)}, so the draft is the summary.`;
  return [...frames, { lit: ["draft"], step: unmarked(steps.at(-1)), pass: trace.decoder_passes, said }];
}

/** @type {LessonView} */
export const architecture = ({ answer: { traces: [trace], passes } }, { controls, tell, watch }) => {
  const steps = readSteps(trace);
  const frames = framesOf(trace, steps, passes);
  const transport = controls.transport("Step", frames.length - 1, { pause: () => 2400, autoplay: true });
  const now = () => frames[controls.at];

  const parts = {}; // by name, which is also a part's area in the grid
  const place = (name, tag, ...children) => (parts[name] = h(tag, { style: `grid-area: ${name}` }, children));
  const line = (text) => note(formula(text));
  const part = (name, title, aside, ...lines) =>
    place(name, "div.ln-part", h("header.ui-row.ui-head", h("b", title), h("small", aside)), lines.map(line));
  const arrow = (name, label) => place(name, "div.ln-arrow", formula(label));
  const source = () => marked(trace.text, controls.at ? trace.keywords : [], (piece) => h("span.ek-keyword", piece));
  const counter = controls.live(h("b.ln-passes"), () => count(now().pass, "pass", "passes"));
  const diagram = h(
    "div.ln-diagram",
    place("source", "div.ln-part", controls.live(h("p.ln-source"), source)),
    arrow("read", "↓ X"),
    part("encoder", "Encoder", null, "a state for each source word"),
    arrow("scored", "H →"),
    part("extractor", "Keyword extractor", "Eq. 2; its loss, Eq. 3–5", "W_{2} σ(W_{1}H + b_{1}) + b_{2}"),
    arrow("attended", "↓ H"),
    arrow("keywords", "↓ y_{0}"),
    part("decoder", "Decoder", counter, "a state for each token of the draft, attending to H"),
    arrow("reread", "← y"),
    place("draft", "div.ln-part", h("b", "Draft"), stage(controls, steps, () => now().step)),
    arrow("states", "↓ h"),
    arrow("edit", "↑ edits"),
    place("heads", "div.ln-columns.ln-heads", [
      part("reposition", "Reposition", "Eq. 6", "softmax(h_{i} · [e_{0}; …; e_{n}])", "e_{0} deletes"),
      part("placeholder", "Placeholders", "Eq. 7", "softmax([h_{i}; h_{i+1}] W_{plh}^{T})", "how many in each gap"),
      part("fill", "Tokens", "Eq. 8", "softmax(h_{i} W_{tok}^{T})", "a word for each"),
    ]),
  );
  const caption = controls.live(h("p.ln-caption", { "aria-live": "polite" }), () => {
    for (const [name, node] of Object.entries(parts)) node.classList.toggle("ln-lit", now().lit.includes(name));
    diagram.dataset.op = now().step?.op ?? "start";
    return now().said;
  });

  tell(
    `The encoder and the extractor. The decoder made ${count(trace.decoder_passes, "pass", "passes")} here. `,
    `No head says “stop”: the loop does. ${ending(trace)}.`,
  );
  const whose =
    trace.heads === "paper"
      ? `${trace.model} has these heads, but learnt for minutes: its headlines are often ungrammatical or false.`
      : `The formulas are the paper’s. ${trace.model} makes the same three decisions with heads of our own.`;
  return card("From source to summary", [transport, watch(0)], caption, diagram, note(whose), cautions(trace));
};
