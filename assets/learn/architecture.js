/* The paper's architecture (its section 3.3), whose parts light up as a trace plays. */
import { count, h, marked, put } from "../shared/dom.js";
import { readSteps } from "../shared/steps.js";
import { card, doing, firstDraft, stageFor, unmarked } from "./parts.js";

/** @type {LessonView} */
export const architecture = ({ answer }, tools) => {
  const [trace] = answer.traces;
  const steps = readSteps(trace);
  const stage = stageFor(steps);
  const parts = {}; // by name, which is also a part's area in the grid
  const place = (name, tag, ...children) =>
    (parts[name] = h(tag, { style: `grid-area: ${name}` }, children));

  /** "h_{i}" has a subscript, and "W^{T}" a superscript. */
  const formula = (text) =>
    text.split(/([_^]\{.*?\})/).map((piece, i) => (i % 2 ? h(piece[0] === "_" ? "sub" : "sup", piece.slice(2, -1)) : piece));
  const part = (name, title, equation, ...lines) =>
    place(name, "div.ln-part", h("header.ui-row", h("h4", title), equation && h("small", equation)), lines);
  const says = (text) => h("p.ln-note", formula(text));
  const arrow = (name, towards, label) => {
    const turn = { down: 0, left: 90, up: 180, right: 270 }[towards];
    const path = h("path", { d: "M10 0V19M4 12L10 19L16 12", transform: `rotate(${turn} 10 10)` });
    const picture = h("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, path);
    return place(name, `div.ln-arrow.ln-${towards}`, picture, label && h("span", formula(label)));
  };

  const source = h("p.ln-source");
  const heads = [
    part("reposition", "Reposition", "Eq. 6", says("softmax(h_{i} · [e_{0}; …; e_{n}])"), says("e_{0} deletes")),
    part("placeholder", "Placeholders", "Eq. 7", says("softmax([h_{i}; h_{i+1}] W_{plh}^{T})"), says("how many in each gap")),
    part("fill", "Tokens", "Eq. 8", says("softmax(h_{i} W_{tok}^{T})"), says("a word for each")),
  ];
  const diagram = h(
    "div.ln-diagram",
    place("source", "div.ln-part", source),
    arrow("read", "down", "X"),
    part("encoder", "Encoder", null, says("a state for each source word")),
    arrow("scored", "right", "H"),
    part("extractor", "Keyword extractor", "Eq. 2; its loss, Eq. 3–5", says("W_{2} σ(W_{1}H + b_{1}) + b_{2}")),
    arrow("attended", "down", "H"),
    arrow("keywords", "down", "y_{0}"),
    part("decoder", "Decoder", null, says("a state for each token of the draft, attending to H")),
    arrow("reread", "left", "y"),
    part("draft", "Draft", null, stage.node),
    arrow("states", "down", "h"),
    arrow("edit", "up", "edits"),
    place("heads", "div.ln-heads", heads),
  );

  const frames = [
    { lit: ["source", "read", "encoder"], said: "The encoder reads the source, once." },
    {
      lit: ["scored", "extractor", "keywords", "draft"],
      step: steps[0],
      said: `The extractor picks the first draft: ${firstDraft(trace)}.`,
    },
  ];
  const DECODING = ["attended", "reread", "decoder", "states"];
  for (let round = 1; round <= trace.rounds; round++) {
    const turn = (head, name, ops, idle) => {
      const acts = steps.filter((step) => step.round === round && ops.includes(step.op));
      const frame = (step, did, ...more) =>
        frames.push({ step, lit: [...DECODING, head, ...more], said: `Round ${round}: the ${name} head ${did}.` });
      for (const step of acts) frame(step, doing(step), "edit", "draft");
      if (!acts.length && idle) frame(unmarked(frames.at(-1).step), idle);
    };
    turn("reposition", "reposition", ["delete", "reposition"], "leaves every word where it is");
    turn("placeholder", "placeholder", ["placeholder"], "opens none");
    turn("fill", "token", ["fill"]);
  }
  const stop = {
    unchanged: `Round ${trace.rounds} changed nothing`,
    cycle: `Round ${trace.rounds} brought back an earlier draft`,
    max_rounds: "The rounds have run out",
  }[trace.stop_reason];
  frames.push({ lit: ["draft"], step: unmarked(steps.at(-1)), said: `${stop}, so the draft is the summary.` });

  const caption = h("p.ln-caption", { "aria-live": "polite" });
  function draw(at) {
    const { lit, step, said } = frames[at];
    for (const [name, node] of Object.entries(parts)) node.classList.toggle("ln-lit", lit.includes(name));
    diagram.dataset.op = step?.op ?? "start";
    stage.show(step ?? { ...steps[0], tokens: [] });
    put(source, marked(trace.text, at ? trace.keywords : [], (piece) => h("span.ek-keyword", piece)));
    caption.textContent = said;
  }
  const transport = tools.controls.transport("Step", { last: frames.length - 1, pause: () => 2400, autoplay: true }, draw);

  tools.tell(
    `The encoder and the extractor. The decoder ran ${count(trace.decoder_passes, "time")} here, on the same H. `,
    `No head says “stop”: the loop does. ${stop}.`,
  );
  const whose =
    trace.heads === "paper"
      ? `${trace.model} has these heads, but learnt for minutes where the paper’s learnt for days.`
      : `The formulas are the paper’s. ${trace.model} makes the same three decisions with heads of our own.`;
  return card("From source to summary", [transport, tools.watch(0)], caption, diagram, h("p.ln-note", whose));
};
