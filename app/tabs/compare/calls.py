"""What the scripts in assets/compare ask of the server, for one article."""

from pydantic import BaseModel

from app.server import models, queues
from app.tabs.compare import corpus, example
from app.tabs.compare.board import Card, Choices, make_card, offered
from app.tabs.published import PUBLISHED
from app.tabs.summarize.examples import EXAMPLES
from app.tabs.uploads import about_uploads
from app.tabs.widgets import Call, Json
from core.evaluation.comparison import COMMON_WORDS, DEFAULT_MODELS, Comparison
from core.metrics.settings import LABELS, MAX_PHRASES
from core.summarizers.base import MAX_SUMMARY_WORDS
from core.summarizers.seq2seq.names import NAMED


class Asked(BaseModel):
    article: str
    reference: str = ""
    own: str = ""
    choices: Choices

    def comparison(self) -> tuple[Comparison, list[str]]:
        references = [self.reference] if self.reference else []
        return self.choices.comparison(self.article, references, self.own or None)


def opening(asked: Json) -> Json:
    choices = {code: offered(code) for code in DEFAULT_MODELS}
    ticked = {
        f"models_{code}": [name for name in names if name in DEFAULT_MODELS[code]]
        for code, names in choices.items()
    }
    unrecorded = "It is not in the recording. Press Compare to try it."
    cards = [Card(model=n, unavailable=unrecorded) for n in ticked["models_ko"] if n in NAMED]
    return {
        "example": example.example(),
        "recorded": {"cards": [*example.recorded(), *cards], "words": COMMON_WORDS["ko"]},
        "opensSummarize": EXAMPLES[0].text,
        "offered": choices,
        "choices": Choices.checked(**ticked),
        "descriptions": {name: each.description for name, each in models.editors().items()},
        "seq2seq": {name: each.description for name, each in NAMED.items()},
        "metrics": LABELS,
        "limits": {"words": MAX_SUMMARY_WORDS, "phrases": MAX_PHRASES, "rows": corpus.MAX_ARTICLES},
        "uploads": about_uploads(drafts=False),
        "published": PUBLISHED["keybertscore"],
    }


def plan_cards(asked: Json) -> Json:
    """The comparison's length, and its cards with only their names. It loads no model."""
    comparison, names = Asked.model_validate(asked).comparison()
    return {"words": comparison.length.words, "cards": [{"model": name} for name in names]}


def fill_card(asked: Json) -> Card:
    comparison, names = Asked.model_validate(asked).comparison()
    if (name := str(asked.get("model"))) not in names:
        return Card(model=name, unavailable="This server has no such model.")
    return queues.SCORES.for_text(comparison.article).run(make_card, comparison, name)


def warm_up(asked: Json) -> None:
    example.warm_up()


CALLS: list[Call] = [opening, plan_cards, fill_card, warm_up, *corpus.CALLS]
