"""How often the flags mark faulty summaries, and how often sound ones.

python -m core.evaluation.real_errors judged FILE   # as for `agreement`, with `consistency`
python -m core.evaluation.real_errors drafts FILE   # rows of `text`, `candidate` and `label`
"""

from collections.abc import Collection, Iterable
from pathlib import Path
from statistics import fmean

import typer
from tqdm import tqdm

from core.evaluation.agreement import HALVES, read_judged
from core.inspection.flags import find_flags
from core.inspection.flags.kinds import MEANINGS
from core.metrics.faithfulness import judge_claims

FALSE_BELOW, TRUE = 4, 5  # on the scale of consistency
# The flags that say that a summary may be false, and not that it reads badly.
ABOUT_TRUTH = {"changed_meaning", "negation", *(k for k in MEANINGS if k.startswith("unsupported"))}

commands = typer.Typer()


@commands.command()
def judged(file: Path) -> None:
    """Of the held-out half, by the flags about truth."""
    summaries = [
        ("true" if mark == TRUE else "false", row["text"], system["summary"])
        for row in read_judged(file)[HALVES["held-out half"]]
        for system in row["systems"]
        if not FALSE_BELOW <= (mark := system["scores"]["consistency"]) < TRUE
    ]
    report(summaries, ABOUT_TRUTH)


@commands.command()
def drafts(file: Path) -> None:
    report([(row["label"], row["text"], row["candidate"]) for row in read_judged(file)], MEANINGS)


def report(summaries: Iterable[tuple[str, str, str]], kinds: Collection[str]) -> None:
    """For each label, the share of its summaries with any of these kinds, and with each."""
    found: dict[str, list[set[str]]] = {}
    for label, text, summary in tqdm(summaries, disable=None):
        flags, _ = find_flags(text, summary, claims=judge_claims(text, summary))
        found.setdefault(label, []).append({flag.kind for flag in flags})
    print("| flag |", " | ".join(f"of {len(rows)} {label}" for label, rows in found.items()), "|")
    for name, wanted in {"any": kinds, **{kind: [kind] for kind in sorted(kinds)}}.items():
        shares = (fmean(not row.isdisjoint(wanted) for row in rows) for rows in found.values())
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in shares), "|")


if __name__ == "__main__":
    commands()
