"""What the lessons compute, and that their recordings are fresh."""

import json
import math
from itertools import pairwise

import pytest
from pydantic_core import to_jsonable_python

from app.tabs.learn import decoding, experiments, failures
from app.tabs.learn.course import lessons
from app.tabs.learn.runs import run
from app.tabs.learn.tab import try_lesson
from app.tabs.widgets import answering
from core.editing.oracle import oracle_trace
from core.editing.trace import Trace
from core.editing.trace import balance as balance_of
from core.model.rewriter.mask_predict import MASK, Guess, mask_least_sure
from core.model.rewriter.passage import Item
from core.model.rewriter.policy import RewriterPolicy
from core.summarizers import catalogue
from tools.record_lessons import KINDS, choose, fingerprint

STALE = "the recording is stale: run `make examples`"
UNFIT = "the models have changed: give the lesson another example in course.toml"
SENTENCE = lessons()["parallel"].examples[0].given["text"]
KOREAN = "시의회는 화요일 낡은 항구 다리를 터널로 바꾸기로 결정했다. " * 5


def opening(lesson):
    return lessons()[lesson].recorded().cases[0]


def outcome(answer):
    """The drafts and scores of an answer, without its timings and probabilities."""
    match answer:
        case {"steps": steps, "summary": summary, "decoder_passes": passes}:
            return summary, passes, [step["op"] for step in steps]
        case {"phrases": phrases, "score": score}:
            return phrases, round(score, 2)
        case dict():
            return {key: outcome(value) for key, value in answer.items()}
        case list():
            return list(map(outcome, answer))
    return None if isinstance(answer, float) else answer


@pytest.mark.parametrize("lesson", lessons().values(), ids=lambda lesson: lesson.name)
def test_the_recording_is_fresh(lesson):
    recording = lesson.recorded()
    if not set(lesson.models) <= set(catalogue.editors()):
        assert not recording.cases, STALE
        pytest.skip(f"the checkpoints {lesson.models} are not all there")
    assert recording.fingerprint == fingerprint(lesson, recording.cases), STALE
    case = recording.cases[0]  # the fingerprint can't see a change of code
    live = try_lesson({"lesson": lesson.name, "given": case.given})
    assert outcome(to_jsonable_python(live["answer"])) == outcome(case.answer), STALE


@pytest.mark.parametrize("lesson", ["parallel", "architecture"])
def test_the_opening_run_deletes_moves_and_inserts_by_itself(lesson):
    trace = Trace.model_validate(opening(lesson).answer["traces"][0])
    assert all(trace.edit_counts().values()), UNFIT
    assert not trace.notes and not any(step.by_rule for step in trace.steps), UNFIT


def test_the_case_is_like_the_papers_table_6():
    answer = opening("case").answer
    trace = Trace.model_validate(answer["traces"][0])
    longer = Trace.model_validate(lessons()["case"].recorded().cases[1].answer["traces"][0])
    assert answer["reworded"] and longer.steps[-1].round > 1, UNFIT
    assert trace.stop_reason == longer.stop_reason == "unchanged", UNFIT
    for old, new in answer["reworded"]:
        assert old in [token.text for token in trace.steps[0].tokens]
        assert new in trace.summary and new.lower() != old.lower()


@pytest.mark.parametrize("lesson", ["parallel", "case"])
def test_each_step_is_put_down_to_the_pass_that_decided_it(lesson, monkeypatch):
    given = opening(lesson).given
    settings = {"start": given["start"], "top_n": 6 if given.get("count") == "six" else None}
    whole = run(given["text"], **settings)
    totals = [run(given["text"], max_rounds=n, **settings) for n in range(whole.rounds + 1)]
    passes = {(0, "start"): 0}  # the decoder's own count at each decision

    def counted(decision, *ops):
        decide = getattr(RewriterPolicy, decision)

        def counting(policy, drafts):
            answers = decide(policy, drafts)
            passes.update({(policy.round, op): policy.decode.passes for op in ops})
            return answers

        monkeypatch.setattr(RewriterPolicy, decision, counting)

    counted("reposition", "delete", "reposition")
    counted("placeholders", "placeholder")
    counted("fill", "fill")
    trace = run(given["text"], **settings)
    assert trace.model == "en-rewrite"
    found = decoding.passes_by_step(trace, [part.decoder_passes for part in totals])
    assert found == [passes[step.round, step.op] for step in trace.steps]


def test_the_race_times_every_pass_of_both_models():
    for case in lessons()["parallel"].recorded().cases:
        [trace], rival = case.answer["traces"], case.answer["rival"]
        assert len(case.answer["seconds"]) == trace["decoder_passes"] + 1
        assert case.answer["seconds"][-1] == trace["seconds"]
        assert len(rival["seconds"]) == len(rival["pieces"]) + 1
        assert rival["seconds"] == sorted(rival["seconds"])
        assert len(rival["pieces"]) >= len(trace["summary"].split()) > trace["decoder_passes"]


def test_the_editor_runs_alone_in_korean():
    answer = try_lesson({"lesson": "parallel", "given": {"text": KOREAN}})["answer"]
    assert "rival" not in answer and "runs alone" in answer["notes"][0]


def test_mask_predict_masks_ever_fewer_of_the_least_sure_words():
    draft = [Guess(Item("word"), probability, 0) for probability in (0.9, 0.2, 0.7, 0.1)]
    masked = [[guess is MASK for guess in mask_least_sure(draft, left, 4)] for left in (4, 2, 1)]
    assert masked == [[True] * 4, [False, True, False, True], [False, False, False, True]]
    runs = opening("history").answer["runs"]
    for drafts in runs:
        for number, (before, after) in enumerate(pairwise(d["words"] for d in drafts), 1):
            kept = [(a, b) for a, b in zip(before, after, strict=True) if b[2] < number]
            assert len(before) - len(kept) == len(before) * (4 - number) // 4
            assert all(a == b for a, b in kept)
    assert any(drafts[0]["repeated"] and not drafts[-1]["repeated"] for drafts in runs), UNFIT


def test_only_the_models_own_drafts_teach_it_to_delete():
    for case in lessons()["learning"].recorded().cases:
        assert not any(0 in draw["noise"]["labels"] for draw in case.answer["draws"])
        assert any(0 in draw["own"]["labels"] for draw in case.answer["draws"]), UNFIT


def test_a_run_that_returns_its_text_or_nothing_is_not_ranked(monkeypatch):
    text = "one two three four five six seven eight nine ten"
    ends = {"empty": 0, "keywords": 4, "random": 8, "source": 9}

    def cut(text, start):
        return oracle_trace(text.split(), text.split()[: ends[start]])

    monkeypatch.setattr(experiments, "run", cut)
    answer = experiments.starts({"text": text, "reference": ""})
    assert answer["ranked"] == [False, True, True, False]


def test_a_rewriters_second_round_starts_with_a_pass_of_its_own():
    trace = oracle_trace(["a", "b", "c"], ["a", "b"])
    trace.steps.append(trace.steps[1].model_copy(update={"round": 2}))
    assert decoding.passes_by_step(trace, [0, 2, 3]) == [0, 1, 2]
    trace.heads = "rewriter"
    assert decoding.passes_by_step(trace, [0, 2, 4]) == [0, 1, 3]


def test_every_threshold_has_the_run_that_it_would_give():
    traces = lessons()["keywords"].recorded().cases[0].answer["traces"]
    for hundredths in range(101):
        shown = [t for t in traces if t["settings"]["threshold"] <= hundredths / 100][-1]
        passing = [k for k in traces[0]["keywords"] if k["score"] >= hundredths / 100]
        assert shown["keywords"] == passing


@pytest.mark.parametrize(
    ("draft", "target", "balance"),
    [("a b x", "b a c d", 1), ("a x", "a b c d e", 0.25), ("a x y z", "a", 0), ("a", "a", None)],
)
def test_balance_counts_deletions_with_moves(draft, target, balance):
    assert balance_of(**oracle_trace(draft.split(), target.split()).edit_counts()) == balance


def headline(draft, target):
    trace = oracle_trace(draft.split(), target.split())
    return trace.model_copy(update={"text": "Union leaders agreed to meet and talk."})


def test_a_diagnosis_tells_repeats_inventions_and_finds_apart():
    trace = headline("union to", "union to resume talks talks to to strike union")
    assert failures.diagnose(trace, "Talks resume") == failures.Diagnosis(
        repeated=["union", "to", "talks"],
        at_once=["talks", "to"],
        invented=["strike"],
        reached=["resume"],
    )
    assert failures.repeats("the goat closes close the line".split()) == ["closes", "close"]


def test_a_search_counts_its_failures_and_says_when_it_has_none():
    def searched(*targets):
        traces = [headline("union", target) for target in targets]
        diagnoses = [failures.diagnose(trace, "") for trace in traces]
        return {"text": targets[0]}, {"traces": traces, "diagnoses": diagnoses, "abstractive": []}

    repetition, cycle, *_ = KINDS
    runs = [searched("union talks", "union meets"), searched("union talks talks", "union talks")]
    best, finding = choose(repetition, runs)
    assert best == 1
    assert finding.endswith("en-headline-paper 1, en-headline 0.")
    assert choose(cycle, runs)[1].startswith("No failure to show")


def test_the_working_of_keybertscore_adds_up_to_the_score():
    for case in lessons()["score"].recorded().cases:
        for method in case.answer["methods"].values():
            total = 100 * sum(a * b for _, a, b in method["weights"])
            assert total / math.prod(method["lengths"]) == pytest.approx(method["score"])


@pytest.mark.parametrize(
    ("lesson", "given", "cause"),
    [
        ("keywords", {"text": "word " * 61}, "takes 60 words"),
        ("keywords", {"text": "a," * 100}, "at most 80 words and marks"),
        ("parallel", {"text": " "}, "empty"),
        ("parallel", {"text": 7}, "must be text"),
        ("history", {"text": "Goats eat hay. Owls eat mice."}, "one sentence, not 2"),
        ("history", {"text": KOREAN}, "only English"),
        ("learning", {"text": SENTENCE}, "Type the summary"),
        ("actions", {}, "Type a draft"),
        ("failures", {"text": SENTENCE, "start": "source"}, "must be one of"),
        ("score", {"text": SENTENCE, "summary": "?"}, "Type a summary"),
        ("geometry", {}, "no such lesson"),
    ],
)
def test_bad_input_is_refused_with_its_cause(lesson, given, cause):
    assert cause in json.loads(answering(try_lesson)({"lesson": lesson, "given": given}))["error"]
