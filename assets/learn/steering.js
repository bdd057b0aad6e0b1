/* A click pins a word that the summary lacks, or bans one that it has. */
import { count, h, isWord, marked, quoted, redraw } from "../shared/dom.js";
import { card, cautions, edits, note, quote, stepRows, summaryOf } from "./parts.js";

const wordsOf = ({ steps }) => steps.at(-1).tokens.map(({ text }) => text).filter(isWord);

/** The words of one run's summary that the other's lacks, apart from the `chosen` one. */
function beyond(trace, other, chosen) {
  const known = [chosen, ...wordsOf(other)].map((text) => text.toLowerCase());
  return wordsOf(trace).filter((text) => !known.includes(text.toLowerCase()));
}

/** @type {LessonView} */
export const steering = ({ answer: { traces: [free, ...steered] } }, { controls, tell, watch }) => {
  const runs = steered.map((trace) => {
    const { pin, ban } = trace.settings;
    return { trace, pin, ban, gained: beyond(trace, free, pin ?? ban), lost: beyond(free, trace, pin ?? ban) };
  });
  // It opens on a pin that the model builds on, and that the critic would pass.
  const telling = runs.findIndex(({ trace, pin, gained }) => pin && gained.length && !trace.notes.length);
  const slider = controls.slider("word", "Word", { max: runs.length - 1, value: telling });
  const choice = (text, [keyword]) => {
    const i = free.keywords.indexOf(keyword);
    const state = { "aria-label": `${runs[i].pin ? "Pin" : "Ban"} ${text}`, "aria-pressed": `${i === slider.valueAsNumber}` };
    return h(`button.ek-word.ln-choice.${runs[i].pin ? "" : "ek-keyword"}`, { ...state, onclick: () => slider.go(i) }, text);
  };
  const result = () => {
    const { trace, pin, ban, gained, lost } = runs[slider.valueAsNumber];
    const changes = [gained.length && `gains ${quoted(gained)}`, lost.length && `loses ${quoted(lost)}`].filter(Boolean);
    tell(
      h("b", changes.length ? `The summary also ${changes.join(", and ")}. ` : "No other word comes or goes. "),
      `Of ${count(runs.length, "click")} here, ${runs.filter((run) => run.gained.length + run.lost.length).length} change other words.`,
    );
    const title = pin ? `With “${pin}” pinned` : `With “${ban}” banned`;
    return card(title, watch(slider.valueAsNumber + 1), h("p.ln-summary", summaryOf(trace)), cautions(trace), stepRows(edits(trace), undefined, 4));
  };
  const source = controls.live(h("p.ln-words"), () => marked(free.text, free.keywords, choice), redraw);
  const key = note("The summary has the amber keywords, so a click bans one. A click on any other pins it.");
  return [
    card("Pick a keyword", slider, source, quote("Left alone", summaryOf(free)), cautions(free), key),
    controls.live(h("div", { "aria-live": "polite" }), result),
  ];
};
