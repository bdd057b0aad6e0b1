"""What the scripts in assets/summarize ask of the server."""

from app.calls import check_string
from app.server import models, queues
from app.tabs.summarize.examples import EXAMPLES, recorded_examples
from app.tabs.uploads import Upload
from app.tabs.widgets import Call, Json
from app.tabs.words import pickable_words
from core.editing.trace import Trace
from core.errors import InputError
from core.inspection.inspection import as_editor
from core.io.articles import read_article
from core.io.files import MAX_FILE_BYTES
from core.summarizers import catalogue
from core.summarizers.base import MAX_CONSTRAINT, MAX_KEYWORDS, MAX_SUMMARY_WORDS, Settings
from core.summarizers.pasted import matching_model

_SETTINGS = ("start", "keywords", "pin", "ban", "words", "top_n", "threshold", "check")


def about() -> Json:
    """What the script starts with. It holds the first example's run, to show at once."""
    described = {
        name: {"description": c.description, "threshold": c.threshold, "design": c.design}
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
        "limits": {"words": MAX_SUMMARY_WORDS, "top_n": MAX_KEYWORDS, "file": MAX_FILE_BYTES}
        | {"constraint": MAX_CONSTRAINT},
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


def run_article(asked: Json) -> Json:
    """A run with the settings of view.js. One that is left out is the model's to choose."""
    text = check_string(asked.get("text"), "article")
    name = models.choose(text, asked.get("model"))
    settings = Settings.checked(**{key: asked[key] for key in _SETTINGS if key in asked})
    editor, queue = as_editor(models.load(name)), queues.ARTICLES.for_text(text)
    return _shown(queue.run(editor.summarize, text, settings, remember=True))


def _shown(trace: Trace) -> Json:
    """The trace, the words that may be pinned or banned, and a model that suits it better."""
    suited = matching_model(trace.text)
    return {
        "trace": trace,
        "words": pickable_words(trace) if trace.heads == "rewriter" else [],
        "offer": suited if suited != trace.model and suited in models.editors() else None,
    }


CALLS: list[Call] = [open_example, read_upload, run_article]
