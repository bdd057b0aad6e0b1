/* A view: all that the visitor has chosen. The form, the request, the link and the test for a
 * stale result are each made from it, so they can't disagree.
 */
import { placeFor } from "../shared/steps.js";

const QUERY = ["model", "start", "words", "top_n", "threshold", "check"];
const DRAFT = ["draft", "places"]; // places: the offsets of a draft's words, joined by dots
export const STARTS = { "": "Article order", ranked: "By rank", shuffled: "Shuffled", typed: "Typed" };

/** It never changes. Its `settings` are strings, and one that is left out is automatic. */
export class View {
  /** @param {string} text @param {Record<string, string | null>} settings */
  constructor(text, settings = {}) {
    this.text = text;
    this.settings = Object.fromEntries(Object.entries(settings).filter(([, v]) => v != null));
  }

  /** The view of a link, its `step`, and whether it has `given` any. What the page doesn't know is left out. */
  static fromLink({ search, hash }, { examples, offered }) {
    const [query, texts] = [search, hash.slice(1)].map((part) => new URLSearchParams(part));
    const named = examples.find(({ name }) => name === query.get("example")?.toLowerCase());
    const read = (names, from) => Object.fromEntries(names.map((name) => [name, from.get(name)]));
    const settings = { ...read(QUERY, query), ...read(DRAFT, texts) };
    if (!offered.includes(settings.model)) settings.model = null;
    if (!settings.start || !Object.hasOwn(STARTS, settings.start)) settings.start = null;
    if (settings.check !== "false") settings.check = null;
    if (settings.top_n != null) settings.threshold = null;
    const view = new View(texts.get("text") ?? (named ?? examples[0]).text, settings);
    const given = named || texts.has("text") || Object.keys(view.settings).length > 0;
    return { view, given, step: query.has("step") ? (parseInt(query.get("step")) || 1) - 1 : undefined };
  }

  /** Its link's query and fragment. An example goes by its name. */
  link(example) {
    const query = { ...(example && { example }), ...this.some(QUERY) };
    return [query, { ...(!example && { text: this.text }), ...(this.typed && this.some(DRAFT)) }];
  }

  some(names) {
    const given = names.filter((name) => name in this.settings);
    return Object.fromEntries(given.map((name) => [name, this.settings[name]]));
  }

  get typed() {
    return this.settings.start === "typed";
  }

  get places() {
    return this.settings.places?.split(".").map((place) => (place ? Number(place) : null));
  }

  /** What the server is asked: only the settings that apply. @returns {Record<string, any>} */
  get request() {
    const { top_n, threshold, ...rest } = this.some(QUERY);
    const start = this.typed ? { ...this.some(DRAFT), places: this.places } : { top_n, threshold };
    return { text: this.text, ...rest, ...start };
  }

  /** Whether the two would give the same run. */
  sameRun(other) {
    return JSON.stringify(this.request) === JSON.stringify(other?.request);
  }

  with(changes) {
    return new View(this.text, { ...this.settings, ...changes });
  }

  /** A draft outlives a change to its article, but not another article. */
  withText(text) {
    const draft = sameArticle(this.text, text) ? this.settings.draft : null;
    return new View(text, { ...this.settings, draft, places: null });
  }

  /**
   * With these tokens as the first draft, each in its place in the article.
   * @param {Partial<Token>[]} tokens
   */
  withDraft(tokens) {
    const draft = tokens.map(({ text }) => text).join(" ");
    return this.with({ start: "typed", draft, places: tokens.map(({ start }) => start).join(".") });
  }

  /** The tokens that `withDraft` was given, unless the draft has been typed in since. */
  get tokens() {
    const { places } = this;
    if (!this.typed || !places) return null;
    const words = this.settings.draft?.match(/\S+/g) ?? [];
    return words.map((text, i) => ({ text, start: places[i] }));
  }
}

/** Whether more than half of a text is still there, at the new one's beginning and end. */
function sameArticle(old, text) {
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return 2 * (head + tail) > old.length;
}

/**
 * The tokens without `word` if it is there, and else with it.
 * @param {Partial<Token>[]} tokens @param {Partial<Token>} word
 */
export function toggled(tokens, word) {
  const others = tokens.filter(({ start }) => start !== word.start);
  if (others.length < tokens.length) return others;
  return tokens.toSpliced(placeFor(word, tokens), 0, word);
}
