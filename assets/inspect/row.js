/* One row in depth: its flags, each word's history, the player, blame and notes. */
import { overruling } from "../shared/check.js";
import { excerpt, facts, h, isWord, put, redraw } from "../shared/dom.js";
import { flagList } from "../shared/flags.js";
import { button, card, field, heading, hint, meter, problem } from "../shared/parts.js";
import { EditPlayer } from "../shared/player.js";
import { blameCard } from "./blame.js";
import { stepsCard } from "./charts.js";
import { Evidence } from "./evidence.js";
import { Intervention } from "./intervene.js";
import { arrows, notesOf, ownText, prose, rowFacts } from "./parts.js";

const ACTIONS = {
  started: ["In the first draft", "start"],
  kept: ["Kept", "start"],
  deleted: ["Deleted", "delete"],
  moved: ["Moved", "reposition"],
  copied: ["Copied", "reposition"],
  inserted: ["Inserted", "fill"],
};

export class RowView {
  /** @param {import("./inspector.js").Inspector} tab */
  constructor(tab) {
    this.tab = tab;
    this.about = tab.about;
    this.node = h("div.ui-stack.in-row");
  }

  /** With no row, it is emptied. @param {Row} [row] */
  async open(row) {
    this.row = row;
    if (!row) return put(this.node);
    this.node.classList.add("ui-stale");
    const read = await this.tab.ask("read_row", { row }).catch((error) => error);
    if (this.row !== row) return; // another was picked meanwhile
    this.node.classList.remove("ui-stale");
    this.player?.destroy();
    if (read instanceof Error) return redraw(this.node, this.header(row), problem(read.message));

    const edited = row.trace.steps?.length > 0;
    const scored = row.step_scores.length === row.trace.steps?.length;
    this.histories = new Map(read.histories.map((history) => [history.id, history]));
    const pick = () => this.histories.has(this.player.pointed) && this.tell(this.player.pointed);
    const stage = h("div.in-playing", { onpointerdown: pick, onkeydown: pick });
    this.history = edited && h("section.ui-card.in-history", { "aria-live": "polite" });
    const go = (step) => this.player.go(step);
    this.evidence = row.claims.length > 0 && new Evidence(row);
    const played = edited || !this.evidence; // without edits, the player only shows the article
    redraw(this.node, [
      this.header(row),
      h(`div.ui-stack.in-depth.${edited ? "" : "in-plain"}`, [
        h("div.ui-stack", this.summary(row, read.tokens), played && stage),
        edited && h("div.ui-stack", this.history, scored && stepsCard(row, this.about, go)),
      ]),
      row.reference && blameCard(row, this.about),
      edited && !row.trace.inferred && new Intervention(row, read.words, this.tab).node,
    ]);
    this.player = played ? new EditPlayer(stage, read.trace, { step: Infinity }) : null;
    if (this.evidence) this.evidence.show();
    if (edited) this.tell(this.mostDoubted(read.tokens));
  }

  header(row) {
    const tags = h("input", { type: "text", placeholder: "with commas between" });
    const note = h("textarea.ui-brief", { rows: 1, placeholder: "What went wrong here?" });
    [tags.value, note.value] = [row.tags.join(", "), row.note];
    const oninput = () => {
      const typed = tags.value.split(",").map((tag) => tag.trim().toWellFormed());
      row.tags = [...new Set(typed)].filter(Boolean);
      row.note = note.value.toWellFormed();
      this.tab.changed(row);
    };
    const own = Object.keys(row.columns).map((name) => [name, h("div.ui-brief", ownText(row, name) || "–")]);
    const turn = (by, next = this.tab.table.neighbour(by)) => next && this.tab.open(next);
    const name = h("div.ui-row", [
      arrows("row", turn),
      h("h2.ui-clipped", { title: row.id }, `Row ${row.id}`),
      h("span.ui-chip", row.model),
      row.what_if && h("span.ui-chip", { title: "It counts in no mean or total" }, "what if"),
    ]);
    const controls = [field("Tags", tags), field("Note", note, "ui-grows"), button("Delete the row", () => this.tab.remove(row))];
    return card("in-rowhead", null, h("div.ui-row.ui-fields", { oninput }, name, controls), own.length > 0 && facts(own));
  }

  /**
   * `tokens` are the last draft's, in order, each with its offsets in the summary.
   * @param {Row} row
   */
  summary(row, tokens) {
    const local = row.flags.filter(({ kind }) => kind !== "not_converged");
    this.pieces = [];
    const text = prose(row.summary, [...tokens, ...local, ...row.claims], (piece, covering) => {
      const claim = covering.find((span) => row.claims.includes(span));
      const id = covering.find((span) => "id" in span)?.id;
      const flags = covering.filter((span) => "kind" in span);
      const mark = flags.every(({ kind }) => kind === "lost_keyword") ? "in-gap" : "in-flagged";
      const title = flags.map(({ message }) => message).join("\n") || null;
      const node = h(`span.${id == null ? "" : "in-pick"}.${flags.length ? mark : ""}`, { title }, piece);
      if (id != null) node.onclick = () => (this.tell(id), this.history.scrollIntoView({ block: "nearest" }));
      this.pieces.push({ node, id, flags });
      return claim ? this.evidence.gather(claim, node) : node;
    });
    const light = (flag) => {
      for (const { node, flags } of this.pieces)
        node.classList.toggle("ui-flag", flags.includes(flag));
    };
    const findings = h("div.ui-lines", [
      rowFacts(row, this.about.metrics),
      flagList(row.flags, light, (edit) => this.player.showEdit(edit)),
      notesOf(row, this.about.metrics).map((note) => hint(note)),
      hint(
        row.flags.length ? "" : "No flags. ",
        "Flags are heuristics: they miss errors, and mark some text that is fine.",
      ),
    ]);
    return card("in-summary", "Summary", h("div.ui-columned", h("div.ui-stack", text, findings), this.evidence?.node));
  }

  /** The word of the summary that the model was least sure of. */
  mostDoubted(tokens) {
    const edits = ({ decisions }) => decisions.filter(({ action }) => action !== "started");
    const sureness = (history) => Math.min(1, ...edits(history).map(({ probability }) => probability ?? 1));
    const all = [...this.histories.values()].sort((a, b) => sureness(a) - sureness(b));
    return (all.find(({ id, text }) => tokens.some((t) => t.id === id) && isWord(text)) ?? all[0])?.id;
  }

  tell(id) {
    const [history, title] = [this.histories.get(id), heading("A word’s history")];
    if (!history) return put(this.history, title, hint("No draft had a word."));
    for (const piece of this.pieces) piece.node.classList.toggle("ek-lit", piece.id === id);
    const overruled = overruling(this.player.steps, id);
    const runs = this.row.trace.heads === "anchored" && history.decisions.some(({ runners_up }) => runners_up.length);
    put(this.history, [
      title,
      h("h2.in-subject", history.text),
      this.origin(history),
      overruled && hint(overruled),
      h("ol.ui-lines.in-decisions", history.decisions.map((each) => this.decision(each))),
      runs && hint("A word copied in a run has that run’s probability, and rival runs."),
      hint("Click any word of the summary or the player, or use the up and down arrows in the player."),
    ]);
  }

  decision({ action, round, step, probability, runners_up }) {
    const [name, op] = ACTIONS[action];
    const started = probability == null ? name : "Keyword, with score";
    const label = action === "started" ? started : `Round ${round} · ${name}`;
    const title = "Show this step in the player";
    const jump = h("button.ui-coloured.in-jump", { title, onclick: () => this.player.go(step) }, label);
    const odds = (p) => p != null && [meter(p), h("b", p.toFixed(2))];
    const rival = ({ text, probability }) =>
      h("li.in-bar", h("span", text ? `or “${text}”` : "or nothing"), odds(probability));
    const rivals = runners_up.length
      ? h("ul.ui-quote", { "data-op": "start" }, runners_up.map(rival))
      : action === "inserted" && probability != null && hint("No runner-up came close.");
    return h("li", { "data-op": op }, h("div.in-bar", jump, odds(probability)), rivals);
  }

  origin({ start, end }) {
    if (start == null) return h("p.ui-well", "Not copied from the article.");
    const text = (from, to) => excerpt(this.row.trace.text, from, to);
    const before = start > 50 ? text(start - 50, start).replace(/^\S*/, "…") : text(0, start);
    const after = text(end + 50) ? text(end, end + 50).replace(/\S*$/, "…") : text(end);
    return h("p.ui-well.ui-prose.in-origin", before, h("mark.ek-lit", text(start, end)), after);
  }
}
