/* A click pins a word that the summary lacks, or bans one that it has. */
import { summaryOf } from "../shared/captions.js";
import { count, h, isWord, marked, quoted, redraw } from "../shared/dom.js";
import { card, cautions, note, outcome, quote } from "./parts.js";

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
  // It opens on a run that the critic passes: if it can, on a pin, and one that the model builds on.
  const merits = runs.map(({ trace, pin, gained }) => (trace.notes.length ? 0 : 4) + (pin ? 2 : 0) + Math.sign(gained.length));
  const telling = merits.indexOf(Math.max(...merits));
  const slider = controls.slider("word", "Word", { max: runs.length - 1, value: telling });
  const choice = (text, [keyword]) => {
    const i = free.keywords.indexOf(keyword);
    const [act, kind] = runs[i].pin ? ["Pin", ""] : ["Ban", "ek-keyword"];
    const state = { "aria-label": `${act} ${text}`, "aria-pressed": `${i === slider.valueAsNumber}` };
    return h(`button.ek-word.ln-choice.${kind}`, { ...state, onclick: () => slider.go(i) }, text);
  };
  const result = () => {
    const { trace, pin, ban, gained, lost } = runs[slider.valueAsNumber];
    const changes = [gained.length && `gains ${quoted(gained)}`, lost.length && `loses ${quoted(lost)}`];
    const said = changes.filter(Boolean).join(", and ");
    const others = runs.filter((run) => run.gained.length + run.lost.length).length;
    tell(
      h("b", said ? `The summary also ${said}. ` : "No other word comes or goes. "),
      `Other words change for ${others} of the ${count(runs.length, "keyword")}.`,
    );
    const title = pin ? `With “${pin}” pinned` : `With “${ban}” banned`;
    return card(title, watch(slider.valueAsNumber + 1), outcome(trace));
  };
  const source = controls.live(h("p.ln-words"), () => marked(free.text, free.keywords, choice), redraw);
  const key = note("The summary has the amber keywords: click one to ban it. Click another boxed word to pin it.");
  return [
    card("Pick a keyword", slider, source, quote("Left alone", summaryOf(free)), cautions(free), key),
    controls.live(h("div", { "aria-live": "polite" }), result),
  ];
};
