"""`python -m tools.steering`: whether pins and bans hold, and who makes their sentences.

In each article it bans a random content word among the keywords, and pins one that is no keyword.
Every summary is printed, so that its grammar can be labelled.
"""

import random
import re
from collections import Counter

import typer

from core.evaluation.systems import spread
from core.inspection.inspection import as_editor
from core.summarizers import catalogue
from core.summarizers.base import Settings
from tools.labels import corpus_rows


def has(text: str, word: str) -> bool:
    return bool(re.search(rf"(?i)\b{word}\b", text))


def main(
    model: str = "en-rewrite", corpus: str = "en/cnn_cased.validation", tries: int = 100
) -> None:
    editor, chance, counts = as_editor(catalogue.load(model)), random.Random(0), Counter[str]()
    for number, row in enumerate(spread(corpus_rows(corpus), tries), 1):
        article = (source := editor.read(row.text)).article
        keywords = editor.edit(source, Settings(max_rounds=0)).summary
        words = [
            w for w, c in zip(article.words, article.content, strict=True) if c and w.isalpha()
        ]
        pin = chance.choice([word for word in words if not has(keywords, word)])
        ban = chance.choice([word for word in words if has(keywords, word)])
        trace = editor.edit(source, Settings(pin=pin, ban=ban))
        copied = " ".join(trace.text[c.start : c.end] for c in trace.checks if c.copied)
        counts["have the pinned word"] += has(trace.summary, pin)
        counts["lack the banned word"] += not has(trace.summary, ban)
        counts["have no sentence with either word that a rule copied"] += not has(
            copied, f"({pin}|{ban})"
        )
        counts["have no sentence at all that a rule copied"] += not copied
        print(f"{number} +{pin} -{ban}: {trace.summary}", flush=True)
    for name, count in counts.items():
        print(f"{count} of {number} summaries {name}.")


if __name__ == "__main__":
    typer.run(main)
