"""The worked examples, and their recorded traces. `make examples` records them again.

A recording is what a shipped checkpoint did with the article, so that the page has
something true to play before any model has loaded.
"""

from dataclasses import dataclass
from pathlib import Path

from core.editing.trace import Trace
from core.paths import ASSETS
from core.summarizers import catalogue
from core.summarizers.base import Settings

SETTINGS = Settings()


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    model: str = catalogue.DEFAULTS["en"]

    @property
    def text(self) -> str:
        return self.recording.with_suffix(".txt").read_text(encoding="utf-8").strip()

    @property
    def recording(self) -> Path:
        return ASSETS / "summarize" / f"{self.name}.json"

    def recorded(self) -> Trace:
        return Trace.model_validate_json(self.recording.read_bytes())

    def run(self) -> Trace:
        return catalogue.load(self.model).summarize(self.text, SETTINGS)


# The page opens on the first. Every event and person in them is invented.
EXAMPLES = (
    Example("ferry", "Ferry rescue"),
    Example("dam", "Dam vote"),
    Example("painting", "Lost painting"),
    Example("bees", "Bee study"),
    Example("final", "Cup final"),
    Example("recall", "Bike recall"),
    Example("library", "도서관 보도자료 (Korean)", "ko-base"),
)


def recorded_examples() -> dict[str, Example]:
    return {example.name: example for example in EXAMPLES if example.recording.exists()}
