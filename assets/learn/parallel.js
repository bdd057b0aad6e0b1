/* The race: a left-to-right model and the editor on one text, replayed from their timings. */
import { firstDraft } from "../shared/captions.js";
import { count, h } from "../shared/dom.js";
import { readSteps } from "../shared/steps.js";
import { bar, card, cautions, doing, note, quote, row, stage, table, unmarked, unseenIf } from "./parts.js";

const RACE_MS = 9000; // how long the slower one's replay lasts
const EDIT_MS = 1100; // and the least that an edit stays on show
const READING = { pass: -1, said: "It reads the text." };
const ms = (seconds) => `${Math.round(1000 * seconds).toLocaleString("en")} ms`;

/** The editor's frames. A frame is what is `said` of a `pass`, with the `step` that it leaves. */
function editorFrames(trace, steps, passes) {
  const frames = [{ pass: 0, step: steps[0], said: `It starts from ${firstDraft(trace)}.` }];
  for (let pass = 1; pass <= trace.decoder_passes; pass++) {
    const frame = (step, did) => frames.push({ pass, step, said: `Pass ${pass} ${did}.` });
    const acts = steps.filter(({ round, op }) => passes[round - 1]?.[op] === pass);
    for (const step of acts) frame(step, doing(step));
    if (acts.length) continue;
    const { step } = frames.at(-1);
    if (step.op === "placeholder") frame(step, "settles the surest placeholders");
    else frame(unmarked(step), "changes nothing");
  }
  if (trace.text.length <= 300) frames.at(-1).said += ` Tidied: “${trace.summary}”`;
  return frames;
}

function rivalFrames({ pieces }) {
  const said = pieces.map((piece, i) => `Pass ${i + 1} writes ${piece.trim() ? `“${piece.trim()}”` : "a space"}.`);
  said[said.length - 1] += " It is held to the editor’s length.";
  return ["It starts from nothing.", ...said].map((said, pass) => ({ pass, said }));
}

/** @type {LessonView} */
export const parallel = ({ answer }, { controls, tell, watch }) => {
  const { rival, traces: [trace] } = answer;
  const steps = readSteps(trace);
  // A racer's `seconds` are when it had read the text, and then when each pass ended.
  const editor = { model: trace.model, seconds: answer.seconds, frames: editorFrames(trace, steps, answer.passes) };
  const racers = rival ? [{ ...rival, frames: rivalFrames(rival) }, editor] : [editor];
  const end = Math.max(0.001, ...racers.map(({ seconds }) => seconds.at(-1)));
  const timed = (racer) => racer.frames.map((frame) => ({ ...frame, racer, time: racer.seconds[frame.pass] }));
  const frames = [{ time: 0 }, ...racers.flatMap(timed).sort((a, b) => a.time - b.time)];
  const now = (racer) =>
    frames.slice(0, controls.at + 1).findLast((frame) => frame.racer === racer) ?? READING;
  const pause = (at) => {
    const waited = (RACE_MS * (frames[at].time - frames[at - 1].time)) / end;
    return Math.max(Math.min(waited, 2 * EDIT_MS), frames[at - 1].step ? EDIT_MS : 0);
  };
  const transport = controls.transport("Race", frames.length - 1, { pause, autoplay: true });

  const timeline = (racer) => {
    const block = (to, i, all) => unseenIf(i > now(racer).pass, bar((to - (all[i - 1] ?? 0)) / end, !i && "read"));
    return row(racer.model, controls.live(h("div.ln-bars.ln-timeline"), () => racer.seconds.map(block)));
  };
  const lane = (racer, kind, words) => {
    const time = (pass) => (pass === racer.seconds.length - 1 ? `, ${ms(racer.seconds[pass])}` : "");
    const cost = (pass) => count(Math.max(0, pass), "pass", "passes") + time(pass);
    const header = h("header.ui-row", h("h3", kind), controls.live(h("b"), () => cost(now(racer).pass)));
    return h("div.ln-lane", header, h("div.ui-well", words), controls.live(note(), () => now(racer).said));
  };
  const piece = (text, i) => {
    const { pass } = now(racers[0]);
    return unseenIf(i >= pass, i === pass - 1 ? h("u", { "data-op": "fill" }, text) : h("span", text));
  };

  if (rival) {
    const fewer = rival.pieces.length / Math.max(1, trace.decoder_passes);
    const faster = rival.seconds.at(-1) / Math.max(0.001, answer.seconds.at(-1));
    tell(
      h("b", faster < fewer ? "No. " : "Here it does. "),
      `${rival.model} made ${fewer.toFixed(1)} times as many passes, in ${faster.toFixed(1)} times the time. `,
      "Its pass works on one new token, and an editor’s on a whole draft.",
    );
  } else tell("It has no rival on this text. Try an English one.");

  return card(
    controls.live(h("span"), () => `The race, at ${ms(frames[controls.at].time)}`),
    [transport, watch(0)],
    trace.text.length <= 300 && quote("Source", trace.text),
    table(racers.map(timeline)),
    note("Grey is reading the text, and each dark block a decoder pass. The editor’s are drawn equal."),
    h(
      "div.ln-columns",
      rival && lane(racers[0], "Left to right", controls.live(h("p.ln-words"), () => rival.pieces.map(piece))),
      lane(editor, "Editing", stage(controls, steps, () => now(editor).step)),
    ),
    cautions(trace),
  );
};
