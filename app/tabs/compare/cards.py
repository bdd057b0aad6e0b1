"""Summaries side by side, each with the grounds of its scores, as HTML."""

import re
from collections.abc import Iterator, Mapping, Sequence

import htpy as h

from app.tabs.compare.board import Card, Evidence, descriptions, label
from app.tabs.widgets import note, panel, table
from core.evaluation.tables import UNDEFINED
from core.metrics.coverage import Coverage
from core.metrics.keybertscore import counted_words
from core.metrics.scorer import Keyphrases, Scored
from core.metrics.settings import LABELS, WITH_REFERENCE
from core.summarizers.seq2seq.names import NAMED

SHOWN_KEYWORDS = 12
_WORKING = "Working…"

Glossary = Mapping[str, str]  # the English of Korean nouns

_LEGEND = h.p(".cmp-legend")[
    h.span[
        (h.b["Max Sum"], " and ", h.b["MMR"], " are the paper’s KeyBERTScore under its two ways"),
        (" of picking keyphrases. It counts the ", h.mark["shared words"], ". "),
    ],
    h.span[
        (h.b["Coverage"], " is ours. It weighs every keyword of the article that a summary "),
        (h.span(".ui-chip.cmp-chip.has")["has"], ", "),
        (h.span(".ui-chip.cmp-chip.nearly")["nearly has"], " or "),
        (h.span(".ui-chip.cmp-chip.misses")["misses"], "."),
    ],
    h.span[
        (h.b["Faithfulness"], " is ours too: how well the article supports each sentence."),
        " Open a sentence to read the passages that it was judged against.",
    ],
]


def board_html(cards: Sequence[Card], language: str, caption: str, glossary: Glossary) -> str:
    """The cards, under a list of the models that have no summary to show.

    A seq2seq model is in that list until it is done: it comes last, and may turn out missing.
    """
    about = descriptions()
    absent, shown = [], []
    for card in cards:
        if card.unavailable or (card.model in NAMED and not card.scored):
            reason = with_code((card.unavailable or _WORKING).removeprefix(f"{card.model} "))
            absent.append(h.li(data_model=card.model)[h.b[label(card.model)], reason])
        else:
            shown.append(_card(card, about.get(card.model, ""), language, glossary))
    signature = next((card.scored.signature for card in cards if card.scored), "")
    return panel(
        h.p(".cmp-caption", role="status")[caption],
        absent and h.ul(".cmp-absent")[absent],
        shown and _LEGEND,
        h.div(".cmp-cards")[shown],
        h.p(".ui-hint.cmp-note.cmp-signature")[signature],
    )


def with_code(text: str) -> h.Element:
    """A message, with its `commands` set as code."""
    parts = re.split("`([^`]+)`", text)
    return h.span[[h.code[part] if i % 2 else part for i, part in enumerate(parts)]]


def labelled(told: str) -> str:
    """A metric's note, with the metrics under the names that the page gives them."""
    names, undefined, reason = told.partition(UNDEFINED)
    return ", ".join(LABELS.get(name, name) for name in names.split(", ")) + undefined + reason


def _card(card: Card, about: str, language: str, glossary: Glossary) -> h.Element:
    scored, frame = card.scored, h.article(".ui-card.cmp-card", data_model=card.model)
    length = f"{scored.words} word{'' if scored.words == 1 else 's'}" if scored else ""
    head = h.header[h.h2[label(card.model)], h.span(".cmp-length")[length], h.p[about]]
    if scored is None:
        return frame[head, h.p(".cmp-waiting")[_WORKING]]
    sides = scored.keyphrases
    return frame[
        head,
        h.p(".cmp-summary", lang=language, tabindex=0)[_summary(card, scored, glossary)],
        _score(scored, "keybertscore_mss", _phrases(sides.get("mss"), language, glossary)),
        _score(scored, "keybertscore_mmr", _phrases(sides.get("mmr"), language, glossary)),
        _score(scored, "coverage", _keywords(scored.coverage, language, glossary)),
        _score(
            scored,
            "faithfulness",
            h.ul(".cmp-claims")[(_claim(e, language) for e in card.evidence)],
        ),
        h.footer[_against_reference(scored), (note(labelled(told)) for told in scored.notes)],
    ]


def _summary(card: Card, scored: Scored, glossary: Glossary) -> Iterator[h.Node]:
    shared = set().union(*map(_shared, scored.keyphrases.values()))
    text, done = card.summary or "", 0
    for start, end, bare in card.terms:
        if start >= done and (bare in shared or bare in glossary):
            tag = h.mark if bare in shared else h.span
            yield text[done:start], tag(title=glossary.get(bare))[text[start:end]]
            done = end
    yield text[done:]


def _shared(sides: Keyphrases) -> set[str]:
    """The words of which KeyBERTScore counts some part on both sides."""
    counted = counted_words(sides.text) & counted_words(sides.candidate)
    words = " ".join(sides.text + sides.candidate).split()
    return {word for word in words if counted_words([word]) & counted}


def _score(scored: Scored, metric: str, grounds: h.Node) -> h.Element:
    value = scored.scores.get(metric)
    meter = h.i(".ui-meter", style=f"--ui-share: {(value or 0) / 100}")
    heading = h.h3[h.span[LABELS[metric]], meter, h.b[_number(value)]]
    return h.section(data_metric=metric)[heading, grounds]


def _phrases(sides: Keyphrases | None, language: str, glossary: Glossary) -> h.Node:
    if sides is None:
        return None
    shared = _shared(sides)

    def item(phrase: str) -> h.Element:
        marked = [h.mark[part] if part in shared else part for part in re.split("( )", phrase)]
        gloss = " ".join(glossary.get(word, word) for word in phrase.split())
        return h.li[h.span(lang=language)[marked], h.small[gloss] if glossary else None]

    def side(name: str, phrases: list[str]) -> h.Element:
        return h.div[h.h4[name], h.ul[[item(phrase) for phrase in phrases] or h.li["none"]]]

    return h.div(".cmp-sides")[side("Article", sides.text), side("Summary", sides.candidate)]


def _keywords(coverage: Coverage | None, language: str, glossary: Glossary) -> h.Node:
    if coverage is None:
        return None
    chips = []
    for keyword in coverage.keywords[:SHOWN_KEYWORDS]:
        text = f"{keyword.text} ≈ {keyword.match}" if keyword.status == "nearly" else keyword.text
        earned = f"{keyword.weight * keyword.credit:.1f} of {keyword.weight:.1f} points"
        hint = f"{glossary[keyword.text]}: {earned}" if keyword.text in glossary else earned
        chip = h.li(f".ui-chip.cmp-chip.{keyword.status}", title=hint)
        chips.append(chip[h.span(".cmp-unseen")[keyword.status, " "], h.span(lang=language)[text]])
    remark = f"The {len(chips)} heaviest of {coverage.keyword_count} keywords."
    if coverage.repetition >= 0.005:
        remark += f" Repeating itself costs it {coverage.repetition:.0%}."
    return h.ul(".ui-row")[chips], note(remark)


def _claim(claim: Evidence, language: str) -> h.Element:
    verdict = "Supported by" if claim.supported else "Not supported by"
    passages = [h.blockquote(lang=language)[passage] for passage in claim.passages]
    return h.li(class_={"unsupported": not claim.supported})[
        h.details[
            h.summary[
                h.b[f"{claim.score:.0f}"],
                h.span(lang=language)[
                    not claim.supported and h.i["Not supported: "], claim.sentence
                ],
            ],
            [h.h4[verdict], passages]
            if passages
            else note("No passage of the article is like it."),
        ]
    ]


def _against_reference(scored: Scored) -> h.Node:
    rows = []
    for metric in filter(scored.scores.__contains__, WITH_REFERENCE):
        parts = scored.details.get(metric)
        cells = [_number(parts[part]) if parts else "" for part in ("precision", "recall")]
        rows.append([LABELS[metric], *cells, _number(scored.scores[metric])])
    return rows and [h.h4["Against the reference"], table(["", "Prec.", "Recall", "Score"], rows)]


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.1f}"
