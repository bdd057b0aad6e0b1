/* The evidence for faithfulness: pick a sentence, and its passages light up in the article. */
import { articlePane } from "../shared/article.js";
import { h, marked, pressable, put, spansOf } from "../shared/dom.js";

export class Evidence {
  /** @param {Row} row */
  constructor({ claims, trace }) {
    this.claims = claims;
    this.text = trace.text;
    this.sentences = new Map();
    this.verdict = h("p.ui-hint.in-verdict", { role: "status" });
    this.pane = articlePane(trace.text);
    this.node = h("div.ui-lines.ui-well.in-evidence", this.verdict, this.pane);
  }

  /** Puts a piece of the summary into its sentence, and gives that the first time. */
  gather(claim, piece) {
    const known = this.sentences.get(claim);
    if (known) return known.append(piece);
    const show = () => this.show(claim);
    const attributes = { ...pressable(show), onfocus: show, "data-score": Math.round(claim.score) };
    const sentence = h("span.in-claim", { ...attributes, style: !claim.supported && "--ek-colour: var(--ek-flag)" }, piece);
    this.sentences.set(claim, sentence);
    return sentence;
  }

  /** By default the weakest sentence. @param {Claim} claim */
  show(claim = this.claims.reduce((a, b) => (b.score < a.score ? b : a))) {
    for (const [each, sentence] of this.sentences) sentence.ariaPressed = `${each === claim}`;
    const passages = spansOf(claim.passages);
    put(
      this.pane,
      marked(this.text, passages, (piece) => h("mark.in-passage", piece)),
    );
    const by = `the ${passages.length > 1 ? `${passages.length} marked passages` : "marked passage"}`;
    const verdict = `${claim.supported ? "supported" : "not supported"} by ${by}`;
    put(this.verdict, [
      h("b", `Sentence ${this.claims.indexOf(claim) + 1} scores ${Math.round(claim.score)}: `),
      passages.length ? verdict : "no passage of the article is like it",
      this.claims.length > 1 ? ". Click another sentence, or reach it with Tab." : ".",
    ]);
    const first = this.pane.querySelector("mark");
    if (first) this.pane.scrollTop = first.offsetTop - 32;
  }
}
