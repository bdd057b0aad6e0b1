"""How well the flags name the flaws of the shipped models' summaries.

    python -m tools.own_errors

`own_errors.jsonl` holds summaries that the flags were not tuned on, model-labelled before any flag
was seen. A summary is stored as offsets into its article, which is read from `EDITKSUM_DATA`.
"""

from collections import Counter
from pathlib import Path

from core.evaluation.real_errors import flagged
from tools.labels import spelled_rows

LABELS = Path(__file__).with_suffix(".jsonl")
NAMED_BY = {
    "grammar": {"fragment", "repetition", "lost_subject"},
    "introduction": {"missing_introduction"},
    "qualifier": {"lost_qualifier"},
    "false": {"unsupported_claim", "unsupported_name", "negation", "splice"},
    "furniture": {"furniture"},
}


def main() -> None:
    total, found = Counter[str](), Counter[str]()
    for row in spelled_rows(LABELS):
        kinds, flaw = flagged(row["text"], row["summary"]), row["flaw"]
        for label in (flaw, "any flaw") if flaw else ("none",):
            total[label] += 1
            found[label] += bool(kinds & NAMED_BY[flaw] if flaw else kinds)
    print("| Flaw | Summaries | With a flag that names it |\n| --- | --- | --- |")
    for label in sorted(total):
        print(f"| {label} | {total[label]} | {found[label]} |")


if __name__ == "__main__":
    main()
