"""`make examples`: records what the tabs open on, by running the shipped checkpoints."""

import os

from app.tabs.compare import example as comparison
from app.tabs.inspect import example as inspection
from app.tabs.summarize.examples import EXAMPLES, SETTINGS, recorded_examples
from core.device import PRECISION
from core.inspection.inspection import inspect_row, inspect_trace
from core.inspection.runs import Run
from core.io.rows import Row
from core.summarizers import catalogue
from tools.record_lessons import record_lessons

SPOILT = (
    "A passenger ferry carrying 314 people ran aground off the island of Orkney on Tuesday night."
    " Three lifeboats and a helicopter took all of all of the passengers to safety. Duncan Reay"
    " said there was a sign that fuel had leaked into the bay. Islanders opened the school hall and"
    " cooked breakfast because no replacement ship could be found. Tugs will try to refloat the"
)


def record_summaries() -> None:
    for example in EXAMPLES:
        if example.model not in catalogue.editors():
            example.recording.unlink(missing_ok=True)
            print(f"{example.name}: left out, as there is no checkpoint {example.model}")
            continue
        example.run()  # a model's first run is slower than a visitor will find it
        trace = example.run()
        example.recording.write_text(trace.model_dump_json() + "\n", encoding="utf-8")
        edits = ", ".join(f"{count} {kind}" for kind, count in trace.edit_counts().items())
        print(f"{example.name}: {edits}\n  {trace.summary}")


def record_comparison() -> None:
    cards = comparison.run()
    comparison.RECORDING.write_bytes(comparison.CARDS.dump_json(cards) + b"\n")
    for card in cards:
        print(f"compare, {card.model}:\n  {card.summary}")


def record_inspection() -> None:
    """Inspects the traces that `record_summaries` wrote, and one summary with planted errors."""
    examples, references = recorded_examples(), inspection.references()
    rows = [
        inspect_trace(name, e.recorded(), references.get(name), catalogue.load(e.model), full=True)
        for name, e in examples.items()
    ]
    row = Row("spoilt", examples["ferry"].text, references["ferry"], SPOILT)
    spoilt = inspect_row(row, None, SETTINGS, full=True)
    spoilt.note = "No model’s summary: it was written with errors, to show the flags."
    Run(name="Recorded examples", rows=[*rows, spoilt]).save(inspection.RECORDING, force=True)


if __name__ == "__main__":
    os.environ[PRECISION] = "float32"  # so that any machine can check the recordings
    record_summaries()
    record_comparison()
    record_inspection()
    record_lessons()
