"""Whether a default model's summaries hold the main point, and are sound.

    python -m tools.soundness sheet FOLDER   # counts main points, and writes drafts to be labelled
    python -m tools.soundness count FOLDER   # counts FOLDER/labels.txt, which has `id label` lines

`sheet` takes `--language ko` too. The sheet is blind: each sentence's unchecked and checked
drafts stand among other systems'.
"""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import cast

import typer

import editksum
from core.editing.trace import Trace
from core.evaluation.figures import own_edits
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.summarizers.editor import EditSummarizer
from tools.labels import corpus_rows

NEWS = {"en": "en/cnn_cased.test", "ko": "ko/news.test"}
EACH = 50  # summaries from each of the two corpora
OTHERS = 150  # drafts of other systems

commands = typer.Typer()


@commands.command()
def sheet(folder: Path, seed: int = 0, language: str = "en") -> None:
    """Another `seed` draws other articles."""
    rng, labelled = random.Random(seed), corpus_rows(f"taught/{language}_extracts.validation")
    traces = [editksum.summarize(row.text) for row in labelled]
    for name, fields in (("the main point", "point also"), ("boilerplate", "furniture headline")):
        spans = ([s for field in fields.split() for s in row.columns[field]] for row in labelled)
        share = fmean(map(_draws_on, traces, spans))
        print(f"Of {len(traces)} summaries, {100 * share:.1f}% hold {name}.")

    known = {row.text for row in labelled}
    news = [row.text for row in corpus_rows(NEWS[language]) if row.text not in known]
    drawn = rng.sample(traces, EACH) + list(map(editksum.summarize, rng.sample(news, EACH)))
    for edit in ("deletes_keyword", "writes_word"):
        print(f"{edit}: {sum(own_edits(trace)[edit] for trace in drawn)} of {len(drawn)} drawn.")
    others = rng.sample(corpus_rows(f"taught/{language}_drafts.validation"), OTHERS)
    items = {(row.text, row.candidate or "") for row in others}
    summaries = [[_unchecked(trace), _checked(trace)] for trace in drawn]
    items |= {pair for summary in summaries for pairs in summary for pair in pairs if pair}
    numbers = {pair: str(n) for n, pair in enumerate(rng.sample(sorted(items), len(items)))}
    folder.mkdir(parents=True, exist_ok=True)
    lines = (f"{n}\nS {' '.join(source.split())}\nD {d}\n" for (source, d), n in numbers.items())
    (folder / "sheet.txt").write_text("".join(lines), encoding="utf-8")
    key = [[[pair and numbers[pair] for pair in pairs] for pairs in s] for s in summaries]
    (folder / "key.json").write_text(json.dumps(key), encoding="utf-8")


@commands.command()
def count(folder: Path) -> None:
    labels = dict(map(str.split, (folder / "labels.txt").read_text("utf-8").strip().splitlines()))
    key = json.loads((folder / "key.json").read_bytes())
    for name, which in (("Without the check", 0), ("With it", 1)):
        faults = [[bool(n) and labels[n] != "ok" for n in summary[which]] for summary in key]
        sound, share = sum(not any(each) for each in faults), fmean(sum(faults, []))
        print(f"{name}: {sound} of {len(key)} are sound; {100 * share:.1f}% of sentences aren't.")
    copied = fmean(number is None for _, checked in key for number in checked)
    print(f"A rule copied {100 * copied:.1f}% of the sentences.")


def _draws_on(trace: Trace, spans: Sequence[Sequence[int]]) -> bool:
    """Whether most of one of the summary's source sentences lies in one of the spans."""
    return any(start <= (c.start + c.end) / 2 < end for c in trace.checks for start, end in spans)


def _checked(trace: Trace) -> list[tuple[str, str] | None]:
    """Each sentence's source and its draft, or None for one that a rule copied."""
    return [
        None if check.copied else (trace.text[check.start : check.end], check.drafts[-1].text)
        for check in trace.checks
    ]


def _unchecked(trace: Trace) -> Sequence[tuple[str, str] | None]:
    """The same for the article without the check. Each sentence of a summary is edited apart, so
    the model is given one sentence's keywords at a time."""
    editor, found = cast(EditSummarizer, catalogue.load(trace.model)), []
    for check in trace.checks:
        keywords = [t for t in trace.steps[0].tokens if check.start <= (t.start or 0) < check.end]
        made = editor.summarize(trace.text, Settings(check=False), keywords, remember=True)
        found.append((trace.text[check.start : check.end], made.summary))
    return found


if __name__ == "__main__":
    commands()
