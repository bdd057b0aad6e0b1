/* The race: a left-to-right model and the editor on one text, replayed from their timings. */
import { count, h } from "../shared/dom.js";
import { readSteps } from "../shared/steps.js";
import { card, doing, firstDraft, stageFor, unmarked } from "./parts.js";

/** @type {LessonView} */
export const parallel = ({ answer }, tools) => {
  const RACE_MS = 9000; // how long the slower one's replay lasts
  const EDIT_MS = 1100; // and the least that an edit stays on show
  const [trace] = answer.traces;
  const { rival } = answer;
  const steps = readSteps(trace);
  const long = trace.text.length > 300;
  const end = Math.max(0.001, answer.seconds.at(-1), rival?.seconds.at(-1) ?? 0);
  const ms = (seconds) => `${Math.round(1000 * seconds).toLocaleString("en")} ms`;
  const passes = (n) => count(n, "pass", "passes");

  /** `seconds` are when a model had read its text, and then when each pass ended. */
  function lane(model, kind, seconds, well) {
    const spans = seconds.map((to, i) => {
      const style = `width: ${(100 * (to - (seconds[i - 1] ?? 0))) / end}%`;
      return h(`i.${i ? "" : "ln-reading"}`, { style });
    });
    const [number, caption] = [h("b.ln-number"), h("p.ln-note")];
    const node = h("div.ln-lane", h("header.ui-row", h("h4", kind), number), well, caption);
    const show = (pass, said) => {
      for (const [i, span] of spans.entries()) span.classList.toggle("ln-unseen", i > pass);
      const done = pass === seconds.length - 1;
      number.textContent = passes(Math.max(0, pass)) + (done ? `, ${ms(seconds.at(-1))}` : "");
      node.classList.toggle("ln-done", done);
      caption.textContent = pass < 0 ? "It reads the text." : said;
    };
    return { node, show, bar: [h("b", model), h("div.ln-timeline", spans)] };
  }

  // A frame is something that happened to one model: its `seconds`, and how to `draw` it.
  function leftToRight() {
    const pieces = rival.pieces.map((piece) => h("span.ln-token", piece));
    const { show, ...parts } = lane(rival.model, "Left to right", rival.seconds, h("p.ln-words.ui-well", pieces));
    const draw = (pass) => {
      pieces.forEach((piece, i) => {
        piece.classList.toggle("ln-unseen", i >= pass);
        piece.classList.toggle("ln-newest", i === pass - 1);
      });
      const piece = rival.pieces[pass - 1]?.trim();
      const cut = pass === pieces.length ? " It is held to the editor’s length." : "";
      show(pass, pass ? `Pass ${pass} writes ${piece ? `“${piece}”` : "a space"}.${cut}` : "It starts from nothing.");
    };
    const frames = rival.seconds.map((seconds, pass) => ({ seconds, draw: () => draw(pass) }));
    return { ...parts, frames, first: { draw: () => draw(-1) } };
  }

  function editor() {
    const stage = stageFor(steps);
    const { show, ...parts } = lane(trace.model, "Editing", answer.seconds, stage.node);
    const frame = (pass, step, said) => ({
      seconds: answer.seconds[pass],
      least: EDIT_MS,
      draw: () => (stage.show(step), show(pass, said)),
    });
    const frames = answer.seconds.flatMap((_, pass) => {
      if (!pass) return frame(0, steps[0], `It starts from ${firstDraft(trace)}.`);
      const acts = steps.filter((_, i) => answer.passes[i] === pass);
      if (acts.length) return acts.map((step) => frame(pass, step, `Pass ${pass} ${doing(step)}.`));
      const before = steps[answer.passes.findLastIndex((n) => n < pass)];
      if (before.op === "placeholder") return frame(pass, before, `Pass ${pass} settles the surest placeholders.`);
      const result = pass === trace.decoder_passes && !long ? ` Tidied: “${trace.summary}”` : "";
      return frame(pass, unmarked(before), `Pass ${pass} changes nothing.${result}`);
    });
    return { ...parts, frames, first: frame(-1, { ...steps[0], tokens: [] }) };
  }

  const lanes = [rival && leftToRight(), editor()].filter(Boolean);
  const frames = [{ seconds: 0 }, ...lanes.flatMap((each) => each.frames).sort((a, b) => a.seconds - b.seconds)];
  const clock = h("span.ln-number");
  const drawn = new Map(); // each lane's frame on show
  const draw = (at) => {
    clock.textContent = ms(frames[at].seconds);
    for (const each of lanes) {
      const now = each.frames.findLast((frame) => frames.indexOf(frame) <= at) ?? each.first;
      if (now !== drawn.get(each)) now.draw();
      drawn.set(each, now);
    }
  };
  const pause = (at) => {
    const waited = (RACE_MS * (frames[at].seconds - frames[at - 1].seconds)) / end;
    return Math.max(Math.min(waited, 2 * EDIT_MS), frames[at - 1].least ?? 0);
  };
  const transport = tools.controls.transport("Race", { last: frames.length - 1, pause, autoplay: true }, draw);

  if (rival) {
    const fewer = rival.pieces.length / Math.max(1, trace.decoder_passes);
    const faster = rival.seconds.at(-1) / Math.max(0.001, answer.seconds.at(-1));
    tools.tell(
      h("b", faster < fewer ? "No. " : "Here it does. "),
      `${rival.model} made ${fewer.toFixed(1)} times as many passes, in ${faster.toFixed(1)} times the time. `,
      "Its pass works on one new token, and an editor’s on a whole draft, so the editor gains as the summary grows.",
    );
  } else tools.tell("It has no rival on this text. Try an English one.");

  return card(
    ["The race, at ", clock],
    [transport, tools.watch(0)],
    !long && h("p.ln-source", trace.text),
    h("div.ln-timelines", lanes.map(({ bar }) => bar)),
    h("p.ln-note", "Grey is reading the text, and each dark block a decoder pass. The editor’s are drawn equal."),
    h(`div.ln-pair.${long ? "ln-long" : "ln-roomy"}`, lanes.map(({ node }) => node)),
  );
};
