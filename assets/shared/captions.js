/* What the player says of a step, of a word and of the summary. */
import { checkReport, overruling, ruleCaption } from "./check.js";
import { constraintsOf } from "./constraints.js";
import { count, facts, h, language } from "./dom.js";
import { card, doubt } from "./parts.js";
import { someWords, summaryLength } from "./steps.js";

export const PARTICIPLES = {
  delete: "deleted",
  reposition: "moved",
  placeholder: "opened",
  fill: "filled",
};
const STOPS = {
  unchanged: "a round changed nothing",
  cycle: "an earlier draft came back",
  max_rounds: "the round limit was reached",
};
const HEADS = {
  anchored: "Its anchored heads, which copy runs of the article, are ours, not the paper’s.",
  rewriter: "Its rewriter heads, on a masked language model, are ours, not the paper’s.",
  paper: "It has the paper’s own heads.",
};

/** One sentence on what a step did. @param {ReadStep} step @param {Trace} trace */
export function describe(step, trace) {
  const { changed, tokens } = step;
  const n = changed.length;
  const listed = someWords(changed, 3);
  switch (step.op) {
    case "delete":
      return `${count(n, "word")} ${n === 1 ? "is" : "are"} deleted: ${listed}.`;
    case "reposition":
      return `${count(n, "word")} ${n === 1 ? "moves to its" : "move to their"} place: ${listed}.`;
    case "placeholder": {
      const gaps = tokens.filter((t, i) => step.changes.has(t.id) && !step.changes.has(tokens[i - 1]?.id));
      const verb = n === 1 ? "opens" : "open";
      return `${count(n, "placeholder")} ${verb} in ${count(gaps.length, "gap")}, where words are missing.`;
    }
    case "fill": {
      const open = tokens.filter((token) => token.text === null).length;
      if (open) return `${n} of the ${n + open} placeholders ${n === 1 ? "is" : "are"} filled.`;
      const copied = changed.filter((token) => token.start != null).length;
      const how = trace.heads === "rewriter" ? "" : " at once"; // it may take a few passes
      const filled =
        n === 1 ? "The placeholder is filled" : `All ${n} placeholders are filled${how}`;
      if (!copied) return `${filled}.`;
      if (copied < n) return `${filled}, ${copied} of them from the article.`;
      return `${filled} with ${n === 1 ? "a word" : "words"} from the article.`;
    }
    default:
      return `The first draft is ${firstDraft(trace)}.`;
  }
}

/** What a run started from, such as "9 keywords, shuffled". @param {Trace} trace */
export function firstDraft({ steps, settings = {} }) {
  const [keywords, words] = ["keyword", "word"].map((noun) => count(steps[0].tokens.length, noun));
  const drafts = {
    keywords: `${keywords} in the article’s order, as in the paper`,
    ranked: `${keywords}, best score first`,
    shuffled: `${keywords}, shuffled`,
    random: `${words} picked at random`,
    source: "the article itself",
  };
  if (!steps[0].tokens.length) return "empty";
  return settings.keywords != null ? `${words}, as given` : (drafts[settings.start] ?? words);
}

/** What a step's caption adds if a pin, a ban or a rule decided a part of it. @param {ReadStep} step */
export function overruledCaption(step) {
  const fixed = (tokens, kind) => someWords(tokens.filter(({ id }) => step.fixed.get(id) === kind), 3);
  const pinned = step.op === "start" && fixed(step.tokens, "pinned");
  const banned = step.op === "delete" && fixed(step.changed, "banned");
  if (pinned) return ` A pin makes the model keep ${pinned}.`;
  return (banned ? ` A ban, not the model, deleted ${banned}.` : "") + ruleCaption(step);
}

/** @param {Trace} trace */
export const summaryOf = ({ summary }) => summary || h("span.ek-empty", "No words are left.");

/**
 * What happened to a token in the steps `past`. `score` is its keyword score, if it has one.
 * @param {Token} token @param {ReadStep[]} past @param {number} [score]
 */
export function story(token, past, score) {
  const events = [];
  if (past[0].tokens.some(({ id }) => id === token.id))
    events.push(score == null ? "in the first draft" : `keyword, score ${score.toFixed(2)}`);
  for (const { op, round, changes } of past) {
    if (!changes.has(token.id) || (op === "placeholder" && token.text !== null)) continue;
    const { probability } = changes.get(token.id);
    const sure = probability == null ? "" : ` (probability ${probability.toFixed(2)})`;
    events.push(`${PARTICIPLES[op]} in round ${round}${sure}`);
  }
  if (token.text !== null && token.start == null) events.push("not copied from the article");
  return [...events, overruling(past, token.id)].filter(Boolean).join(" · ");
}

/**
 * The trace's notes stand above the summary, and the `footnotes` below it.
 * @param {Trace} trace @param {ReadStep[]} steps @param {string[]} footnotes
 */
export function summaryCard(trace, steps, footnotes) {
  const costs = [
    ["Words", summaryLength(trace)],
    ["Rounds", steps.length ? trace.rounds : null],
    ["Decoder passes", trace.decoder_passes || null],
    ["Time taken", trace.seconds == null ? null : `${trace.seconds.toFixed(2)} s`],
    ["Stopped because", STOPS[trace.stop_reason]],
  ];
  const notes = [`${[`Made by ${trace.model}`, ...constraintsOf(trace.settings)].join("; ")}.`, HEADS[trace.heads], ...footnotes];
  return card("ek-result", null, [
    h("h2.ek-heading", "Summary"),
    trace.notes?.map((note) => doubt(note)),
    h("p.ek-summary", { lang: language(trace.summary) }, summaryOf(trace)),
    checkReport(trace),
    facts(costs.filter(([, value]) => value != null)),
    h("p.ek-notes.ui-hint", notes.filter(Boolean).join(" ")),
  ]);
}
