"""How well the flags about truth find the summaries that people judged false.

    python -m core.evaluation.real_errors JUDGED.jsonl.gz

The file is as for `agreement`, with a `consistency` from 1 to 5, and a list `references`.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, NamedTuple

import typer
from tqdm import tqdm

from core.evaluation.agreement import HALVES, rank_agreement, read_judged
from core.inspection.flags import find_flags
from core.inspection.flags.kinds import ABOUT_TRUTH, Kind
from core.metrics.bootstrap import estimate
from core.metrics.faithfulness import faithfulness, judge_claims

FALSE_BELOW, TRUE = 4, 5  # on the scale of consistency


class Judged(NamedTuple):
    """One article's summaries: the kinds of flag on each, by what people made of it."""

    agreement: float  # of faithfulness with consistency
    false: list[set[Kind]]
    true: list[set[Kind]]
    reworded: list[bool]  # for each sentence of the first reference, whether it is supported


def flagged(text: str, summary: str) -> set[Kind]:
    return {flag.kind for flag in find_flags(text, summary, claims=judge_claims(text, summary))}


def judge(row: dict[str, Any]) -> Judged:
    text, summaries = row["text"], [system["summary"] for system in row["systems"]]
    marks = [system["scores"]["consistency"] for system in row["systems"]]
    scores = [round(faithfulness(judge_claims(text, summary)), 2) for summary in summaries]
    kinds = list(zip(marks, (flagged(text, summary) for summary in summaries), strict=True))
    return Judged(
        rank_agreement(scores, marks),
        [found for mark, found in kinds if mark < FALSE_BELOW],
        [found for mark, found in kinds if mark == TRUE],
        [claim.supported for claim in judge_claims(text, row["references"][0])],
    )


def report(name: str, articles: Sequence[Judged]) -> None:
    mean = estimate([article.agreement for article in articles])
    false = [kinds for article in articles for kinds in article.false]
    true = [kinds for article in articles for kinds in article.true]
    passed = [supported for article in articles for supported in article.reworded]
    print(f"\n{name}: Spearman {mean.mean:.3f} ({mean.low:.2f} to {mean.high:.2f})")
    print(f"{fmean(passed):.0%} of {len(passed)} sentences that people wrote are supported")
    print(f"| flag | of {len(false)} false | of {len(true)} true |\n| --- | --- | --- |")
    for kinds in [ABOUT_TRUTH, *((kind,) for kind in ABOUT_TRUTH)]:
        label = "any" if kinds == ABOUT_TRUTH else kinds[0]
        shares = (fmean(not found.isdisjoint(kinds) for found in side) for side in (false, true))
        print(f"| {label} |", " | ".join(f"{share:.1%}" for share in shares), "|")


def main(judged: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    articles = [judge(row) for row in tqdm(read_judged(judged), disable=None)]
    for name, half in HALVES.items():
        report(name, articles[half])


if __name__ == "__main__":
    typer.run(main)
