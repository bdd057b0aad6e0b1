/* The player's article, with its keywords and the sources of the draft's words. */
import { focusable, h, language, marked, scrolling } from "./dom.js";
import { card, hint } from "./parts.js";
import { bestScore, word } from "./steps.js";

const SET_ASIDE = "Grey text isn’t prose, so rules set it aside before the model read the article.";

/** The frame in which an article scrolls. */
export const articlePane = (text, content) =>
  h("div.ek-article.ui-prose", { ...focusable("Article text"), lang: language(text) }, content);

export class Article {
  /**
   * `words` are further spans that get an element of their own.
   * @param {Trace} trace @param {ReadStep[]} steps @param {Span[]} words
   */
  constructor(trace, steps, words = []) {
    this.marks = new Map(); // by start offset
    const best = bestScore(trace);
    const sourced = steps.flatMap((step) => step.tokens).filter((token) => token.start != null);
    const spans = new Map(
      [...words, ...sourced, ...(trace.keywords ?? [])].map((span) => [span.start, span]),
    );
    const aside = trace.set_aside ?? [];
    const shade = (score) => ({ style: `--ek-score: ${score / best}`, title: `Keyword, score ${score.toFixed(2)}` });
    const wrap = (piece, [{ start, score, kind }]) => {
      if (kind) return h("span.ek-set-aside", { title: `Set aside: ${kind}` }, piece);
      const mark = score == null ? h("span.ek-source", piece) : h("mark.ek-source.ek-keyword", shade(score), piece);
      mark.dataset.start = start;
      this.marks.set(start, mark);
      return mark;
    };
    this.pane = articlePane(trace.text, marked(trace.text, [...spans.values(), ...aside], wrap));
    const scale = hint("keyword score", [0, best].map((score) => [" ", word(score.toFixed(2), "keyword", shade(score))]));
    const head = h("div.ui-row.ui-head", h("h2.ek-heading", "Article"), trace.keywords?.length > 0 && scale);
    this.card = card("ek-reading", null, head, this.pane, aside.length > 0 && hint(SET_ASIDE));
  }

  underline(tokens) {
    const used = new Set(tokens.map((token) => token.start));
    for (const [start, mark] of this.marks) mark.classList.toggle("ek-used", used.has(start));
  }

  /** Light up the word at `start`, or none. */
  light(start, scroll) {
    this.lit?.classList.remove("ek-lit");
    this.lit = this.marks.get(start);
    this.lit?.classList.add("ek-lit");
    if (this.lit && scroll) reveal(this.lit, this.pane);
  }
}

/**
 * Scroll `pane`, and never the page around it, until `node` is well inside.
 * @param {Element} node @param {Element} pane
 */
export function reveal(node, pane) {
  const [box, frame] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
  const onScreen = [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)];
  const [top, bottom] = onScreen[1] - onScreen[0] > 60 ? onScreen : [frame.top, frame.bottom];
  if (box.top > top + 4 && box.bottom < bottom - 4) return;
  pane.scrollBy({ top: (box.top + box.bottom - top - bottom) / 2, behavior: scrolling() });
}
