"""What the scripts in assets/summarize ask of the server."""

from typing import Literal

from pydantic import BaseModel

from app.server import models, queues
from app.tabs.summarize.examples import EXAMPLES, recorded_examples
from app.tabs.uploads import Upload
from app.tabs.widgets import Call, Json
from core.editing.trace import Trace, TraceToken
from core.errors import InputError
from core.inspection.inspection import as_editor
from core.io.articles import read_article
from core.io.files import MAX_FILE_BYTES
from core.summarizers import catalogue
from core.summarizers.base import MAX_KEYWORDS, MAX_SUMMARY_WORDS, Settings
from core.summarizers.pasted import matching_model
from core.text.markup import plain_text
from core.text.words import is_mark, split_words

CHECKED = ("plans", "rewriter")  # the designs that have a check


class Asked(BaseModel):
    """An article and the settings of view.js. One that is left out is the model's to choose."""

    text: str
    model: str | None = None
    start: Literal["ranked", "keywords", "shuffled", "typed"] = "keywords"
    draft: str | None = None  # of the typed start; without it, the keywords in the article's order
    places: list[int | None] | None = None  # the offsets in the article of the draft's words
    words: int | None = None
    top_n: int | None = None
    threshold: float | None = None
    check: bool = True

    def settings(self) -> Settings:
        given: Json = {"words": self.words, "check": self.check}
        if self.start != "typed":
            given |= {"start": self.start, "top_n": self.top_n, "threshold": self.threshold}
        elif self.draft is not None:
            given |= {"keywords": self.draft} if self.draft.strip() else {"start": "empty"}
        return Settings.checked(**given)

    def placed_draft(self) -> list[TraceToken]:
        """The draft, if its words were picked in the article. A typed word has no one place."""
        words = (self.draft or "").split()
        if self.start != "typed" or self.places is None or len(self.places) != len(words):
            return []
        placed = enumerate(zip(words, self.places, strict=True))
        return [TraceToken(id=i, text=word, start=start) for i, (word, start) in placed]


def about() -> Json:
    """What the script starts with. It holds the first example's run, to show at once."""
    described = {
        name: {"description": c.description, "threshold": c.threshold, "plans": c.design in CHECKED}
        for name, c in catalogue.editors().items()
    }
    return {
        "examples": [
            {"name": name, "title": example.title, "text": example.text}
            for name, example in recorded_examples().items()
        ],
        "opening": open_example({"name": EXAMPLES[0].name}),
        "offered": list(models.editors()),
        "models": described,
        "limits": {"words": MAX_SUMMARY_WORDS, "top_n": MAX_KEYWORDS, "file": MAX_FILE_BYTES},
    }


def open_example(asked: Json) -> Json:
    """An example's recorded run, which needs no model."""
    if not (example := recorded_examples().get(str(asked.get("name")))):
        raise InputError("There is no such example.")
    return _shown(example.recorded()) | {"recorded": True}


def read_upload(asked: Json) -> Json:
    """A file's text. One that the model would refuse is refused here, before it replaces any."""
    upload = Upload.model_validate(asked)
    warnings: list[str] = []
    with upload.as_file() as path:
        text = read_article(path, warnings.append)
    models.choose(text, upload.model)
    return {"text": text, "warnings": warnings}


def run_article(given: Json) -> Json:
    asked = Asked.model_validate(given)
    name, settings = models.choose(asked.text, asked.model), asked.settings()
    draft = asked.placed_draft() or None
    text = plain_text(asked.text) if draft else asked.text
    editor, queue = as_editor(models.load(name)), queues.ARTICLES.for_text(text)
    return _shown(queue.run(editor.summarize, text, settings, draft, remember=True))


def _shown(trace: Trace) -> Json:
    """The trace, the offsets of the words that may be picked, and a model that suits it better."""
    aside = {at for piece in trace.set_aside for at in range(piece.start, piece.end)}
    words = [w for w in split_words(trace.text) if not is_mark(w.text) and w.start not in aside]
    suited = matching_model(trace.text)
    return {
        "trace": trace,
        "words": [(word.start, word.end) for word in words],
        "offer": suited if suited != trace.model and suited in models.editors() else None,
    }


CALLS: list[Call] = [open_example, read_upload, run_article]
