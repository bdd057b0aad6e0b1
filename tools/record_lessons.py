"""Recording the lessons' examples, and searching for the runs that show each thing best."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from app.tabs.learn.course import Case, Given, Lesson, Recording, checked, lessons
from app.tabs.learn.experiments import EXPERIMENTS
from app.tabs.learn.failures import HEADLINE_MODELS, Diagnosis
from app.tabs.learn.runs import Answer
from core.editing.trace import Trace
from core.model.config import WEIGHTS_FILE
from core.paths import CHECKPOINTS
from core.summarizers import catalogue

TIMED_RUNS = 5  # of a race's example; the quickest is kept, as the least disturbed

Searched = Sequence[tuple[Given, Answer]]


class Kind(NamedTuple):
    name: str
    title: str
    sign: str  # completes "Runs that …"
    weigh: Callable[[Trace, Diagnosis, list[str]], float]  # 1 or more if the run shows it


KINDS = (
    Kind(
        "repetition",
        "Repetition",
        "wrote a word twice in one fill, or left one twice in the headline",
        lambda _, found, __: 2 * bool(found.at_once) + bool(found.repeated),
    ),
    Kind(
        "cycle",
        "Cycle",
        "came back to an earlier draft or ran out of rounds",
        lambda trace, *_: {"cycle": 2, "max_rounds": 1}.get(
            trace.stop_reason or "", trace.rounds / (trace.rounds + 1)
        ),
    ),
    Kind(
        "abstractive",
        "Abstractive target",
        "missed a word of the reference that the sentence lacks",
        lambda _, found, wanted: len(wanted) - len(found.reached),
    ),
    Kind(
        "invention",
        "Invention",
        "wrote a word that neither the sentence nor the reference has",
        lambda _, found, __: len(found.invented),
    ),
)


def choose(kind: Kind, searched: Searched) -> tuple[int, str]:
    """Which of the searched answers shows this failure best, and how common it was."""
    weights = [
        [
            kind.weigh(trace, found, answer["abstractive"])
            for trace, found in zip(answer["traces"], answer["diagnoses"], strict=True)
        ]
        for _, answer in searched
    ]
    best = max(range(len(searched)), key=lambda i: (max(weights[i]), -i))
    counts = [sum(row[i] >= 1 for row in weights) for i in range(len(HEADLINE_MODELS))]
    sentences = len({given["text"] for given, _ in searched})
    search = f"{len(searched)} runs of each model on {sentences} sentences"
    if not any(counts):
        return best, f"No failure to show: in {search}, none {kind.sign}."
    tally = ", ".join(f"{m} {n}" for m, n in zip(HEADLINE_MODELS, counts, strict=True))
    return best, f"The worst of {search}. Runs that {kind.sign}: {tally}."


def failure_cases(searched: Searched) -> list[Case]:
    return [_found(kind.name, kind.title, searched, *choose(kind, searched)) for kind in KINDS]


def table_6_cases(searched: Searched) -> list[Case]:
    """The longest run that rewords a deleted word, and the plainest of several rounds."""
    rounds = [answer["traces"][0].steps[-1].round for _, answer in searched]
    edits = [sum(answer["traces"][0].edit_counts().values()) for _, answer in searched]
    reworded = [i for i, (_, answer) in enumerate(searched) if answer["reworded"]]
    again = sum(rounds[i] > 1 for i in reworded)
    sentences = len({given["text"] for given, _ in searched})
    finding = (
        f"Picked from {len(searched)} runs on {sentences} sentences: {len(reworded)} deleted a word"
        f" and wrote another form of it, and {again} of those edited in more than one round."
    )
    longest = max(reworded or [0], key=lambda i: (rounds[i], -edits[i]))
    other = max(set(range(len(searched))) - {longest}, key=lambda i: (rounds[i] > 1, -edits[i], -i))
    return [
        _found("plain", "Another form", searched, longest, finding),
        _found("rounds", "Several rounds", searched, other, finding),
    ]


def _found(name: str, title: str, searched: Searched, index: int, finding: str) -> Case:
    given, answer = searched[index]
    return Case(name=name, title=title, given=given, answer=answer, finding=finding)


SEARCHES = {"failures": failure_cases, "case": table_6_cases}


def fingerprint(lesson: Lesson, cases: list[Case]) -> str:
    """A hash of the lesson's examples and checkpoints, by which a stale recording is known."""
    digest = hashlib.sha256(lesson.model_dump_json(include={"examples", "pool"}).encode())
    traces = (t for case in cases for t in case.model_dump()["answer"].get("traces", []))
    used = {*lesson.models, *(trace["model"] for trace in traces)}
    for name in sorted(used & catalogue.editors().keys()):
        config = catalogue.editors()[name].model_dump_json(exclude={"description"})
        digest.update(config.encode() + (CHECKPOINTS / name / WEIGHTS_FILE).read_bytes())
    return digest.hexdigest()[:16]


def make_cases(lesson: Lesson) -> list[Case]:
    experiment = EXPERIMENTS[lesson.name]
    cases = []
    for example in lesson.examples:
        given = checked(lesson, example.given)
        answer = experiment(given)
        if "rival" in answer:
            answer = min((experiment(given) for _ in range(TIMED_RUNS)), key=_race_seconds)
        cases.append(Case(name=example.name, title=example.title, given=given, answer=answer))
    if lesson.pool:
        options = [[(f.name, value) for value in f.choices] for f in lesson.fields if f.choices]
        pool = [row | dict(chosen) for chosen in product(*options) for row in lesson.pool]
        cases += SEARCHES[lesson.name]([(given, experiment(given)) for given in pool])
    return cases


def _race_seconds(answer: Answer) -> float:
    return float(answer["seconds"][-1] + answer["rival"]["seconds"][-1])


def record_lessons(*names: str) -> None:
    """Those named, or else all."""
    for lesson in (lessons()[name] for name in names or lessons()):
        if missing := [name for name in lesson.models if name not in catalogue.editors()]:
            lesson.recording.unlink(missing_ok=True)
            print(f"lesson {lesson.name}: left out, as there is no checkpoint {missing[0]}")
            continue
        cases = make_cases(lesson)
        recording = Recording(fingerprint=fingerprint(lesson, cases), cases=cases)
        lesson.recording.parent.mkdir(exist_ok=True)
        lesson.recording.write_text(recording.model_dump_json() + "\n", encoding="utf-8")
        print(f"lesson {lesson.name}: {len(cases)} examples")
        for case in cases:
            if case.finding:
                print(f"  {case.name}: {case.finding}")
