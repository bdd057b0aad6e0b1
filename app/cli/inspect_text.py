"""What `editksum inspect` prints without --json."""

from collections.abc import Sequence
from statistics import fmean

from app.cli.output import Record, say, say_table, warn
from app.cli.score import show_claims
from core.evaluation.differences import COMPARED
from core.inspection.blame import STAGES
from core.inspection.flags.kinds import flag_counts
from core.inspection.history import OVERRULED, History
from core.inspection.inspection import EDITS, METRICS, Inspection
from core.metrics.settings import LABELS


def score_line(scores: Record, sign: str = "") -> str:
    return ", ".join(
        f"{COMPARED[k]} {v:{sign}.1f}" for k, v in scores.items() if v is not None and k in COMPARED
    )


def show_row(record: Record) -> None:
    say(record["summary"])
    if record.get("inferred"):
        edits = ", ".join(f"{record['edits'][kind]} {kind}" for kind in EDITS[:3])
        say(f"  inferred from its drafts: {edits}")
    for note in record.get("constraints", []):
        say(f"  {note}")
    for flag in record["flags"]:
        say(f"  {flag['kind']} ({flag['start']}-{flag['end']}): {flag['message']}")
    if not record["flags"]:
        say("  no flags")
    if scores := score_line(record.get("scores", {})):
        say(f"  {scores}")
    show_claims(record.get("claims", []), "  ")
    if reference := record.get("reference"):
        say(f"  best-matching reference: {reference}")
    if record.get("what_if"):
        say("  Resumed from a changed draft, and left out of the totals.")
    if blame := record.get("blame"):
        for stage in blame["counts"]:
            if blamed := [word["text"] for word in blame["words"] if word["stage"] == stage]:
                say(f"  {stage}: {', '.join(blamed)}")
        if blame["oracle"]:
            say(f"  from oracle keywords: {score_line(blame['oracle']['scores'])}")
    if record.get("tags") or record.get("note"):
        tags = [f"#{tag}" for tag in record.get("tags", [])]
        say("  " + " ".join([*tags, record.get("note", "")]))
    if record.get("history") == []:
        say("  No draft had that word.")
    for found in record.get("history", []):
        each = History.model_validate(found)
        origin = "not copied" if each.start is None else f"from the article at {each.start}"
        marks = [mark for key, mark in OVERRULED.items() if found[key]]
        within = f" in “{found['word']}”" if each.tail else ""
        say("\n    ".join([f"  “{each.text}”{within}, {origin}", *each.told(), *marks]))
    for note in record.get("notes", []):
        warn(note)
    if new := record.get("intervention"):
        say(f"\nResumed from: {' '.join(new['draft'])}")
        for fate in new["fates"]:
            say(f"  {fate['action']} “{fate['text']}”: {fate['message']}")
        say("".join([*(f"  - {t}\n" for t in new["lost"]), *(f"  + {t}\n" for t in new["gained"])]))
        show_row(new)
    else:
        say()


def show_totals(rows: Sequence[Inspection]) -> None:
    each = [flag_counts(row.flags) for row in rows]
    kinds = flag_counts([flag for row in rows for flag in row.flags]).items()
    counts = ([kind, str(n), str(sum(bool(row.get(kind)) for row in each))] for kind, n in kinds)
    say_table([["flag", "flags", f"rows, of {len(rows)}"], *counts])
    blames = [row.blame for row in rows if row.blame]
    if blames:
        say()
        totals = {stage: sum(blame.counts.get(stage, 0) for blame in blames) for stage in STAGES}
        lines = [*totals.items(), ("(matched)", sum(blame.matched for blame in blames))]
        say_table([["blame", "words"], *([name, str(count)] for name, count in lines)])
    groups = {
        "Means": [row.scores for row in rows],
        "From oracle keywords": [blame.oracle.scores for blame in blames if blame.oracle],
    }
    say()
    for title, group in groups.items():
        values = {n: [v for scores in group if (v := scores.get(n)) is not None] for n in METRICS}
        means = [f"{LABELS[k]} {fmean(v):.1f} (n = {len(v):,})" for k, v in values.items() if v]
        if means:
            say(f"{title}: {', '.join(means)}")
    say("Flags are heuristics: read the summary before you trust one.")
