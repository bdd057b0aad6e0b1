"""Recording the lessons' examples, and searching for the runs that show each thing best."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from app.tabs.learn.course import Case, Example, Given, Lesson, Recording, checked, lessons
from app.tabs.learn.diagnosis import Diagnosis, diagnose
from app.tabs.learn.experiments import EXPERIMENTS
from app.tabs.learn.runs import Answer
from core.editing.trace import Trace
from core.paths import CHECKPOINTS
from core.summarizers import catalogue

TIMED_RUNS = 5  # of a race's example; the quickest is kept, as the least disturbed


class Sign(NamedTuple):
    """Something that a run may show. An example in course.toml `shows` one by its name."""

    said: str  # completes "Runs that …"
    weigh: Callable[[Trace, Diagnosis], int]  # 0 unless the run shows it


SIGNS = {
    "every edit": Sign("deleted, moved and inserted", lambda t, _: all(t.edit_counts().values())),
    "rewording": Sign(
        "deleted a word and wrote another form of it",
        lambda trace, found: min(2, trace.steps[-1].round) if found.reworded else 0,
    ),
    "rounds": Sign("edited in more than one round", lambda trace, _: trace.steps[-1].round > 1),
    "repetition": Sign(
        "repeated a word, in one fill or in the end",
        lambda _, found: 2 * bool(found.at_once) + bool(found.repeated),
    ),
    "cycle": Sign("came back to an earlier draft", lambda _, found: found.returned is not None),
    "miss": Sign("missed a new word of the reference", lambda _, found: len(found.missed)),
    "invention": Sign(
        "wrote a word that neither the sentence nor the reference has",
        lambda _, found: len(found.invented),
    ),
}


def weights(sign: str, given: Given, answer: Answer) -> list[int]:
    reference = given.get("reference", "")
    return [SIGNS[sign].weigh(trace, diagnose(trace, reference)) for trace in answer["traces"]]


def merit(sign: str, given: Given, answer: Answer) -> tuple[bool, bool, int]:
    """A run should show the sign, then have no note against it, then show it strongly."""
    weight = max(weights(sign, given, answer))
    return weight > 0, not any(trace.notes for trace in answer["traces"]), weight


def search(example: Example, runs: Sequence[tuple[Given, Answer]], taken: list[Given]) -> Case:
    """Of the runs not yet `taken`, the best with the fewest edits, and what the search found."""

    def rank(run: tuple[Given, Answer]) -> tuple[int, ...]:
        shows, *more = merit(example.shows, *run)
        edits = sum(sum(trace.edit_counts().values()) for trace in run[1]["traces"])
        return shows, run[0] not in taken, *more, -edits

    given, answer = max(runs, key=rank)
    by_model = zip(*(weights(example.shows, *run) for run in runs), strict=True)
    counts = {t.model: sum(map(bool, w)) for t, w in zip(answer["traces"], by_model, strict=True)}
    tries = f"{len(runs)} tries on {len({given['text'] for given, _ in runs})} sentences"
    said, tally = SIGNS[example.shows].said, ", ".join(f"{n} by {m}" for m, n in counts.items())
    finding = f"Picked from {tries}. Runs that {said}: {tally}."
    if not any(counts.values()):
        finding = f"In {tries}, no run {said}. Nor does this one."
    return Case(**example.model_dump() | {"given": given}, answer=answer, finding=finding)


def make_cases(lesson: Lesson) -> list[Case]:
    experiment = EXPERIMENTS[lesson.name]
    options = [[(f.name, value) for value in f.choices] for f in lesson.fields if f.choices]
    pool = [row | dict(chosen) for chosen in product(*options) for row in lesson.pool]
    runs = [(given, experiment(given)) for given in pool]
    cases: list[Case] = []
    for example in lesson.examples:
        if example.shows:
            cases.append(search(example, runs, [case.given for case in cases]))
            continue
        given = checked(lesson, example.given)
        answer = experiment(given)
        if "rival" in answer:
            races = (experiment(given) for _ in range(TIMED_RUNS))
            answer = min(races, key=lambda race: race["seconds"][-1] + race["rival"]["seconds"][-1])
        cases.append(Case(name=example.name, title=example.title, given=given, answer=answer))
    if lesson.opening:
        best = max(cases, key=lambda case: merit(lesson.opening, case.given, case.answer))
        cases.sort(key=lambda case: case is not best)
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
