"""The Compare tab: several summaries of one article, and where each score comes from."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
import htpy as h

from app.server.lanes import SCORES
from app.tabs.compare.board import Card, make_card, quickest_first
from app.tabs.compare.cards import board_html
from app.tabs.compare.charts import heat_map, score_bars
from app.tabs.compare.controls import LANGUAGES, Controls
from app.tabs.compare.corpus import corpus_panel
from app.tabs.compare.example import example, recorded, warm_up
from app.tabs.widgets import (
    CHART_CARD,
    LIVE,
    QUIETLY,
    Values,
    article_box,
    html,
    message,
    note,
    panel,
)
from core.errors import InputError, ModelUnavailable
from core.evaluation.comparison import COMMON_WORDS, DEFAULT_MODELS
from core.metrics.keybertscore import METHODS
from core.metrics.settings import LABELS
from core.summarizers.seq2seq.names import NAMED, source_of

_FORMULA = (
    "The paper gives no formula for KeyBERTScore. This one is inferred from its Table V: the cosine"
    " of the TF-IDF vectors of the two sides’ keyphrases. So the score counts shared words only,"
    " while the heat map shows how near the phrases are in meaning."
)
# On a phone the cards are out of sight of the form. A visitor who is still at a control stays.
_SCROLL_TO_BOARD = """() => {
  const board = document.querySelector("#board");
  const busy = document.querySelector("#compare-message p, input:focus, textarea:focus");
  if (board.getBoundingClientRect().top > innerHeight && !busy) board.scrollIntoView();
}"""


class CompareTab:
    """Builds the tab inside the open `tab`. `source` is the Summarize tab's article."""

    def __init__(self, tab: gr.Tab, source: gr.components.Component) -> None:
        self.source = source
        opening = _opening()
        with gr.Row(elem_id="compare-bench"):
            with gr.Column(scale=0, min_width=360):
                self._build_form()
                self.controls = Controls()
            with gr.Column(scale=1):
                self.board = html(opening[0], elem_id="board")
                self._build_charts(opening[1:])
        with gr.Column(elem_id="corpus"):
            corpus_panel(self.controls)
        # The Summarize tab's article as last seen from here, and as last copied from there.
        self.seen = gr.Textbox(source.value, visible=False)
        self.taken = gr.Textbox(visible=False)
        self.views = [self.board, self.bars, *self.maps]
        self._listen(tab)

    def _build_form(self) -> None:
        self.article = article_box(
            example().article, "Article to compare on", "Korean or English", "compare-article"
        )
        with gr.Accordion("The example in English", open=False) as self.gloss:
            gloss = panel(
                [h.p[english] for _, english in example().paragraphs],
                h.p[h.b["Reference:"], " ", example().reference_gloss],
                note("The story is invented. Point at a Korean noun for its English."),
            )
            html(gloss, elem_id="gloss")
        with gr.Row(elem_id="compare-actions"):
            self.run = gr.Button("Compare", variant="primary")
            self.take = gr.Button("From Summarize")
            self.reset = gr.Button("Example")
        self.message = gr.HTML(
            elem_id="compare-message", elem_classes="ui-tab cmp-message", js_on_load=None
        )
        self.reference = gr.Textbox(
            example().reference,
            label="Reference summary",
            placeholder="Optional. It adds ROUGE, BLEU and BERTScore.",
            lines=2,
            max_lines=5,
        )
        self.own = gr.Textbox(
            label="Your own summary",
            placeholder="Optional. Can you beat the models?",
            lines=2,
            max_lines=5,
        )

    def _build_charts(self, figures: Sequence[Any]) -> None:
        with gr.Row(elem_id="compare-charts"):
            with gr.Column(min_width=320, elem_classes=CHART_CARD):
                html(panel(h.h2["Scores by model"]))
                self.bars = gr.Plot(figures[0], container=False, elem_id="bars")
            with gr.Column(min_width=320, elem_classes=CHART_CARD):
                html(panel(h.h2["Each summary’s phrases against the article’s"]))
                self.maps = []
                with gr.Tabs():
                    for method, figure in zip(METHODS, figures[1:], strict=True):
                        with gr.Tab(LABELS[f"keybertscore_{method}"]):
                            self.maps.append(gr.Plot(figure, container=False, elem_id=method))
        html(panel(note(_FORMULA)))

    def _listen(self, tab: gr.Tab) -> None:
        texts = [self.article, self.reference, self.own]
        form = {*texts, *self.controls.fields.values()}
        outputs = [*texts, *self.views, self.message, self.gloss, self.seen, self.taken]

        triggers = [self.run.click, *(text.submit for text in texts)]
        triggers += [switch.input for switch in self.controls.switches.values()]
        triggers += [slider.release for slider in self.controls.sliders.values()]
        arrival = form | {self.source, self.seen, self.taken}
        runs = [
            gr.on(triggers, self._compare, form, outputs, **LIVE),
            self.take.click(self._take, arrival, outputs, **LIVE),
            tab.select(self._arrive, arrival, outputs, **LIVE),
        ]
        for run in runs[:-1]:
            run.then(None, js=_SCROLL_TO_BOARD)
        runs[-1].then(warm_up, **QUIETLY)
        self.reset.click(self._show_example, None, outputs, cancels=runs, **QUIETLY)

    def _arrive(self, form: Values) -> Iterator[Values]:
        """Take over a new article from the Summarize tab, unless that would wipe someone's work."""
        if form[self.source] == form[self.seen] or not (form[self.source] or "").strip():
            yield {self.seen: form[self.source]}
        elif (
            form[self.article] in ("", example().article, form[self.taken])
            and form[self.reference] in ("", example().reference)
            and not form[self.own]
        ):
            yield from self._take(form)
        else:
            hint = "The Summarize tab has another article. “From Summarize” brings it here."
            yield {self.seen: form[self.source], self.message: message(hint, "status")}

    def _take(self, form: Values) -> Iterator[Values]:
        text = form[self.source] or ""
        if not text.strip():
            yield {self.message: message("The Summarize tab has no article.")}
            return
        changes: Values = dict.fromkeys([self.article, self.seen, self.taken], text)
        if text != form[self.article]:  # they were summaries of another article
            changes |= {self.reference: "", self.own: ""}
        yield changes
        yield from self._compare(form | changes)

    def _compare(self, form: Values) -> Iterator[Values]:
        article, reference, own = (
            (form[box] or "").strip() for box in (self.article, self.reference, self.own)
        )
        is_example = article == example().article
        changes: Values = {self.message: "", self.gloss: gr.update(visible=is_example)}
        if reference == example().reference and not _resembles_example(article):
            reference = changes[self.reference] = ""
        try:
            choices = self.controls.choices(form)
            comparison, names = choices.comparison(article, reference or None, own or None)
            language = comparison.language
            if not names:
                raise InputError(f"Tick a model for {LANGUAGES[language]}, or type a summary.")
        except InputError as error:  # the cards on show are of another article, or other choices
            cleared = self._show([], "", "Nothing is compared.", is_example=False)
            yield changes | cleared | {self.message: message(str(error))}
            return

        cards = {name: Card(model=name) for name in names}
        caption = _lengths(comparison.length.words)
        try:
            for name in quickest_first(names):
                waiting = f"{caption} Working on {name}; a model’s first run has to load it."
                yield changes | self._show(list(cards.values()), language, waiting, is_example)
                changes = {}
                cards[name] = SCORES.run(make_card, comparison, name)
        except ModelUnavailable as error:  # a full queue, or no embedder to score with
            changes = {self.message: message(str(error))}
            cards = {name: card for name, card in cards.items() if card.scored}
        yield changes | self._show(list(cards.values()), language, caption, is_example)

    def _show(self, cards: list[Card], language: str, caption: str, is_example: bool) -> Values:
        return dict(zip(self.views, _views(cards, language, caption, is_example), strict=True))

    def _show_example(self) -> Values:
        return dict(zip(self.views, _opening(), strict=True)) | {
            self.article: example().article,
            self.reference: example().reference,
            self.own: "",
            self.message: "",
            self.gloss: gr.update(visible=True),
        }


def _views(cards: list[Card], language: str, caption: str, is_example: bool) -> list[Any]:
    board = board_html(cards, language, caption, example().nouns if is_example else {})
    return [board, score_bars(cards), *(heat_map(cards, method) for method in METHODS)]


def _opening() -> list[Any]:
    unrecorded = [
        Card(model=name, unavailable=f"{NAMED[name].description}. {_how_to_run(name)}")
        for name in DEFAULT_MODELS["ko"]
        if name in NAMED
    ]
    caption = f"{_lengths(COMMON_WORDS['ko'])} This run was recorded; press Compare to run it live."
    return _views([*unrecorded, *recorded()], "ko", caption, is_example=True)


def _how_to_run(name: str) -> str:
    source = Path(source_of(name))
    if source.is_absolute() and not source.exists():
        return "It is not on this server: `make kobart` trains it."
    return "It is not in the recording: Compare fetches and runs it."


def _lengths(words: int | None) -> str:
    if words is None:
        return "Each model writes at its own length, and longer summaries score higher."
    return f"Every model aims at {words} word{'' if words == 1 else 's'}."


def _resembles_example(article: str) -> bool:
    """Whether the example's reference can still be meant for this article."""
    return any(paragraph in article for paragraph, _ in example().paragraphs)
