/* Reading a trace's steps and drawing their words, as player.css styles them. */
import { fixedTokens, overruling, ruleMade } from "./check.js";
import { h, isWord, quoted } from "./dom.js";

export const STEP_NAMES = {
  start: "Start",
  delete: "Delete",
  reposition: "Move",
  placeholder: "Open gaps",
  fill: "Fill",
};
/** @param {Step | ReadStep} step */
export const stepName = ({ op, round }) => (round ? `Round ${round} · ` : "") + STEP_NAMES[op];

/** @param {Trace} trace */
export const summaryLength = ({ summary }) => summary.split(/\s+/).filter(isWord).length;

/**
 * A model's scores may all be low, so a keyword is shaded by its share of the best one.
 * @param {Trace} trace
 */
export const bestScore = (trace) => Math.max(0.01, ...(trace.keywords ?? []).map(({ score }) => score));

/**
 * The trace's steps. Each gains its `changes` by id, the `changed` tokens, the tokens `before`
 * it, the keywords' `shades` by id, the `fixed` tokens, and the article's `characters`.
 * @param {Trace} trace @returns {ReadStep[]}
 */
export function readSteps(trace) {
  const [characters, best, fixed] = [Array.from(trace.text), bestScore(trace), fixedTokens(trace)];
  const scores = new Map(trace.keywords?.map(({ start, score }) => [start, score / best]));
  const shades = new Map(trace.steps?.[0]?.tokens.map(({ id, start }) => [id, scores.get(start)]));
  return (trace.steps ?? []).map((step, i, steps) => {
    const changes = new Map(step.changes?.map((change) => [change.id, change]));
    const before = steps[i - 1]?.tokens ?? [];
    const changed = (step.op === "delete" ? before : step.tokens).filter((t) => changes.has(t.id));
    return { ...step, changes, changed, before, shades, fixed, characters };
  });
}

/**
 * The first `most` of some tokens, quoted, and how many more there are.
 * @param {Token[]} tokens @param {number} most
 */
export function someWords(tokens, most) {
  const more = tokens.length > most ? ` and ${tokens.length - most} more` : "";
  return quoted(tokens.slice(0, most).map(({ text }) => text ?? "___")) + more;
}

/**
 * Where a word of the article joins a draft: after the token nearest before it in the article.
 * @param {Partial<Token>} token @param {Partial<Token>[]} tokens
 */
export function placeFor(token, tokens) {
  const earlier = tokens.filter(({ start }) => start != null && start < token.start);
  return tokens.indexOf(earlier.reduce((a, b) => (b.start > a.start ? b : a), earlier[0])) + 1;
}

/**
 * A word, or for null a placeholder. `kind` is an op, or "keyword".
 * @param {string | null} text @param {string | false} [kind]
 */
export function word(text, kind, attributes = {}) {
  const tag = `span.ek-word.${kind ? `ek-${kind}` : ""}`;
  if (text === null) return h(tag, { role: "img", "aria-label": "placeholder", ...attributes });
  return h(`${tag}.${isWord(text) ? "" : "ek-mark"}`, attributes, text);
}

/**
 * The token at position `i` of a step, marked as that step's change or else as a keyword.
 * @param {ReadStep} step @param {Token} token @param {number} [i]
 */
export function stepWord(step, { id, text, tail }, i) {
  const shade = step.shades.get(id);
  const kind = step.changes.has(id) ? step.op : shade != null && "keyword";
  const node = word(text, kind, { "data-id": id, style: shade != null && `--ek-score: ${shade}` });
  if (kind === "reposition" && i < step.before.findIndex((token) => token.id === id))
    node.classList.add("ek-earlier");
  node.classList.toggle("ek-tail", Boolean(tail));
  node.classList.toggle("ek-by-rule", ruleMade(step, id));
  if (step.fixed.has(id)) node.classList.add(`ek-${step.fixed.get(id)}`);
  node.title = overruling([step], id) || "";
  return node;
}

/**
 * Words' elements with the spaces between them, wrapped so that no line breaks before a comma.
 * Given their `tokens` and the article's `characters`, the article's own spacing is kept.
 * @param {HTMLElement[]} nodes
 * @param {Partial<Token>[]} [tokens]
 * @param {string[]} [characters]
 */
export function spaced(nodes, tokens = nodes.map((node) => ({ text: node.textContent })), characters) {
  const chunks = [];
  nodes.forEach((node, i) => {
    if (!glued(tokens[i - 1], tokens[i], characters)) chunks.push(" ", h("span.ek-chunk"));
    chunks.at(-1).append(node);
  });
  return chunks.length ? chunks.slice(1) : [h("span.ek-empty", "No words")];
}

/** Whether `token` follows `before` with no space between them. */
function glued(before, token, characters) {
  if (before && token.tail) return true;
  if (!before?.text || !token.text) return false;
  if (token.start != null && token.start === before.end) return true;
  const straight = (t) => /^["']$/.test(t.text) && t.start != null;
  const opens = (t) => /^[\s([]?$/.test(characters[t.start - 1] ?? "");
  if (/^[.,;:!?%)\]”’]$/.test(token.text) || (straight(token) && !opens(token))) return true;
  return /^[([“‘$£€]$/.test(before.text) || (straight(before) && opens(before));
}
