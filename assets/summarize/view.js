/* A view: all that the visitor has chosen. The form, the request, the link and the test for a
 * stale result are each made from it, so they can't disagree.
 */

const QUERY = ["model", "start", "words", "top_n", "threshold", "check"];
const TEXTS = ["draft", "pin", "ban"]; // words of the article, which a link keeps from the server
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
    const settings = { ...read(QUERY, query), ...read(TEXTS, texts) };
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
    const texts = this.some(this.typed ? TEXTS : ["pin", "ban"]);
    return [query, { ...(!example && { text: this.text }), ...texts }];
  }

  some(names) {
    const given = names.filter((name) => name in this.settings);
    return Object.fromEntries(given.map((name) => [name, this.settings[name]]));
  }

  get typed() {
    return this.settings.start === "typed";
  }

  /**
   * What the server is asked: only the settings that apply. A typed draft is the automatic
   * keywords until it is changed. @returns {Record<string, any>}
   */
  get request() {
    const { start, top_n, threshold, draft, ...rest } = this.some([...QUERY, ...TEXTS]);
    const typed = draft?.trim() === "" ? { start: "empty" } : { start: "keywords", keywords: draft };
    return { text: this.text, ...rest, ...(this.typed ? typed : { start, top_n, threshold }) };
  }

  /** Whether the two would give the same run. */
  sameRun(other) {
    return JSON.stringify(this.request) === JSON.stringify(other?.request);
  }

  with(changes) {
    return new View(this.text, { ...this.settings, ...changes });
  }

  /** A draft, a pin and a ban outlive a change to their article, but not another article. */
  withText(text) {
    return new View(text, sameArticle(this.text, text) ? this.settings : this.some(QUERY));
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
