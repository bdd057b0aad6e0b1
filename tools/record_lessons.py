"""Recording the lessons' examples, and searching for the runs that show each thing best."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from itertools import product

from app.tabs.learn.course import Case, Example, Lesson, Recording, checked, lessons
from app.tabs.learn.diagnosis import Diagnosis, diagnose
from app.tabs.learn.experiments import EXPERIMENTS
from app.tabs.learn.runs import Answer
from core.device import PRECISION
from core.editing.trace import Trace
from core.paths import CHECKPOINTS
from core.summarizers import catalogue

TIMED_RUNS = 3  # of a race's example; the quickest is kept, as the least disturbed

Weigh = Callable[[Answer], dict[str, float]]  # by model; 0 if it isn't shown, and 1 if clearly


def by_trace(weigh: Callable[[Trace, Diagnosis], float]) -> Weigh:
    return lambda answer: {
        trace.model: weigh(trace, diagnose(trace, answer.get("reference", "")))
        for trace in answer["traces"]
    }


def mended(answer: Answer) -> dict[str, float]:
    """Not at the greatest length, since the lesson opens where its slider can still move on."""
    found = any(run[0]["repeated"] and not run[-1]["repeated"] for run in answer["runs"][:-1])
    return {answer["models"][0]: found}


def stray(answer: Answer) -> dict[str, float]:
    return {answer["models"][0]: any(0 in draw["own"]["labels"] for draw in answer["draws"])}


# What an example in course.toml `shows`. The words complete "Runs that …".
SIGNS: dict[str, tuple[str, Weigh]] = {
    "every edit": ("deleted, moved and inserted", by_trace(lambda _, found: found.every_edit)),
    "rewording": ("wrote a deleted word anew", by_trace(lambda _, found: bool(found.reworded))),
    "rounds": ("edited after round 1", by_trace(lambda trace, _: trace.steps[-1].round > 1)),
    "repetition": (
        "repeated a word, in one fill or in the end",
        by_trace(lambda _, found: 1 if found.at_once else 0.5 * bool(found.repeated)),
    ),
    "cycle": ("came back to an earlier draft", by_trace(lambda _, found: bool(found.returned))),
    "miss": ("missed a new word", by_trace(lambda _, found: len(found.missed) / 3)),
    "invention": ("invented a word", by_trace(lambda _, found: bool(found.invented))),
    "mended": ("repeated a word and then mended it", mended),
    "stray": ("left a stray word", stray),
}


def search(lesson: Lesson, example: Example, run: Callable[..., Answer], taken: list[str]) -> Case:
    """The pool's best run for what the example `shows`, with a finding that says how it was picked.

    Best is a run that shows it, on a sentence that isn't `taken`, with no caution, and clearly.
    Until a run is all that, the search goes on, and varies the fields that have choices.
    """
    said, weigh = SIGNS[example.shows]

    def merits(case: Case) -> tuple[bool, bool, bool, float]:
        weight = max(weigh(case.answer).values())
        sound = not any(trace.notes for trace in case.answer.get("traces", []))
        return weight > 0, case.given["text"] not in taken, sound, weight

    def edits(case: Case) -> int:
        return sum(sum(trace.edit_counts().values()) for trace in case.answer.get("traces", []))

    free = [field for field in lesson.fields if field.choices and field.name not in example.given]
    cases: list[Case] = []
    choices = product(*([(f.name, key) for key in f.choices] for f in free))
    for chosen, row in product(choices, lesson.pool):
        given = checked(lesson, row | dict(chosen) | example.given)
        fields = example.model_dump() | {"given": given, "answer": run(**given)}
        cases.append(Case.model_validate(fields))
        if len(cases) >= lesson.tries and any(min(merits(case)) >= 1 for case in cases):
            break
    best = max(cases, key=lambda case: (merits(case), -edits(case)))
    counts = {m: sum(weigh(case.answer)[m] > 0 for case in cases) for m in weigh(best.answer)}
    if not any(counts.values()):
        raise SystemExit(
            f"The lesson “{lesson.name}” needs a run that {said}, and none of {len(cases)} did. "
            "Add sentences to its pool in assets/learn/course.toml, and record again."
        )
    tally = ", ".join(f"{count} by {model}" for model, count in counts.items())
    best.finding = f"Picked from {len(cases)} tries. Runs that {said}: {tally}."
    return best


def make_cases(lesson: Lesson) -> list[Case]:
    experiment = EXPERIMENTS[lesson.name]
    run = cache(lambda **given: experiment(given))
    cases: list[Case] = []
    for example in lesson.examples:
        if example.shows:
            case = search(lesson, example, run, [case.given["text"] for case in cases])
        else:
            given = checked(lesson, example.given)
            case = Case(name=example.name, title=example.title, given=given, answer=run(**given))
        if "rival" in case.answer:
            races = (experiment(case.given) for _ in range(TIMED_RUNS))
            case.answer = min(races, key=lambda r: r["seconds"][-1] + r["rival"]["seconds"][-1])
        cases.append(case)
    return cases


def fingerprint(lesson: Lesson) -> str:
    """A hash of the lesson's examples and checkpoints, by which a stale recording is known."""
    digest = hashlib.sha256(lesson.model_dump_json(include={"examples", "pool"}).encode())
    for name in lesson.models:
        config = catalogue.editors()[name]
        digest.update(config.model_dump_json(exclude={"description"}).encode())
        for folder in (name, getattr(config, "critic", name)):
            digest.update(next((CHECKPOINTS / folder).glob("*.safetensors")).read_bytes())
    return digest.hexdigest()[:16]


def record_lessons(*names: str) -> None:
    """Those named, or else all."""
    for lesson in (lessons()[name] for name in names or lessons()):
        recording = Recording(fingerprint=fingerprint(lesson), cases=make_cases(lesson))
        lesson.recording.write_text(recording.model_dump_json() + "\n", encoding="utf-8")
        for case in recording.cases:
            print(f"lesson {lesson.name}, {case.name}. {case.finding}")


if __name__ == "__main__":
    os.environ[PRECISION] = "float32"  # so that any machine can check the recordings
    record_lessons(*sys.argv[1:])
