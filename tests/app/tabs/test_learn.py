"""What the lessons compute, and that their recordings are fresh."""

import json
import math
from functools import partial
from itertools import pairwise

import pytest
from pydantic_core import to_jsonable_python

from app.tabs.learn import decoding
from app.tabs.learn.course import Example, lessons
from app.tabs.learn.diagnosis import Diagnosis, diagnose, repeats
from app.tabs.learn.runs import judged, run
from app.tabs.learn.tab import try_lesson
from app.tabs.widgets import answering
from core.editing.oracle import oracle_trace
from core.editing.trace import Trace
from core.editing.trace import balance as balance_of
from core.model.rewriter.mask_predict import MASK, Guess, mask_least_sure
from core.model.rewriter.passage import Item
from core.model.rewriter.policy import RewriterPolicy
from tools.record_lessons import SIGNS, fingerprint, search

STALE = "the recording is stale: run `make examples`"
SENTENCE = "On Sunday night, thieves stole a Viking sword from the town museum, police said."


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
def test_the_recording_is_fresh_and_shows_what_it_was_picked_for(lesson):
    recording = lesson.recorded()
    assert recording.fingerprint == fingerprint(lesson), STALE
    for example, case in zip(lesson.examples, recording.cases, strict=True):
        traces = list(map(Trace.model_validate, case.answer.get("traces", [])))
        assert not any(trace.checks for trace in traces), "a rule may have made its edits"
        if example.shows:
            assert any(SIGNS[example.shows][1](case.answer | {"traces": traces}).values())
    case = recording.cases[0]  # the fingerprint can't see a change of code
    live = try_lesson({"lesson": lesson.name, "given": case.given})
    assert outcome(to_jsonable_python(live["answer"])) == outcome(case.answer), STALE


@pytest.mark.parametrize("index", [0, 1], ids=["another form", "several rounds"])
def test_each_step_is_put_down_to_the_pass_that_decided_it(index, monkeypatch):
    given = lessons()["case"].recorded().cases[index].given
    top_n = 6 if given["count"] == "six" else None
    edit = partial(run, given["text"], start=given["start"], top_n=top_n)
    passes = {}  # the decoder's own count at each decision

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
    trace = edit()
    wanted = [passes[step.round, step.op] for step in trace.steps[1:]]
    totals = [edit(max_rounds=n).decoder_passes for n in range(trace.rounds)]
    found = decoding.passes_by_head(trace, [*totals, trace.decoder_passes])
    assert [found[step.round - 1][step.op] for step in trace.steps[1:]] == wanted


def test_the_race_times_every_pass_of_both_models():
    for case in lessons()["parallel"].recorded().cases:
        [trace], rival = case.answer["traces"], case.answer["rival"]
        assert len(case.answer["seconds"]) == trace["decoder_passes"] + 1
        assert case.answer["seconds"][-1] == trace["seconds"]
        assert len(rival["seconds"]) == len(rival["pieces"]) + 1
        assert rival["seconds"] == sorted(rival["seconds"])
        assert len(rival["pieces"]) >= len(trace["summary"].split())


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


def test_a_spoilt_reference_never_teaches_the_model_to_delete():
    for case in lessons()["learning"].recorded().cases:
        assert not any(0 in draw["noise"]["labels"] for draw in case.answer["draws"])


def test_a_rewriters_second_round_starts_with_a_pass_of_its_own():
    trace = oracle_trace(["a", "b", "c"], ["a", "b"])
    assert decoding.passes_by_head(trace, [0, 2, 3])[1]["delete"] == 2
    trace.heads = "rewriter"
    assert decoding.passes_by_head(trace, [0, 2, 4])[1]["delete"] == 3


def test_every_threshold_has_the_run_that_it_would_give():
    traces = lessons()["keywords"].recorded().cases[0].answer["traces"]
    for hundredths in range(101):
        shown = [t for t in traces if t["settings"]["threshold"] <= hundredths / 100][-1]
        passing = [k for k in traces[0]["keywords"] if k["score"] >= hundredths / 100]
        assert shown["keywords"] == passing


def test_each_click_of_the_last_lesson_pins_or_bans_its_word():
    for case in lessons()["steering"].recorded().cases:
        free, *steered = map(Trace.model_validate, case.answer["traces"])
        for keyword, trace in zip(free.keywords, steered, strict=True):
            before, after = (
                keyword.text.lower() in [token.text.lower() for token in each.steps[-1].tokens]
                for each in (free, trace)
            )
            assert after != before and trace.settings["ban" if before else "pin"] == keyword.text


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
    trace = headline("union agreed to", "union agrees to resume talks talks to to strike union")
    assert diagnose(trace, "Port: talks resume") == Diagnosis(
        every_edit=False,
        repeated=["union", "to", "talks"],
        at_once=["talks", "to"],
        invented=["strike"],
        reached=["resume"],
        missed=["port"],
        reworded=[("agreed", "agrees")],
        returned=None,
    )
    assert repeats("the goat closes close the line".split()) == ["closes", "close"]


def test_the_critic_names_the_sentence_that_is_nonsense():
    text = f"{SENTENCE} The museum will stay closed until Wednesday."
    summary = f"{SENTENCE} The will until museum closed the the stay."
    trace = judged(Trace(model="en-rewrite", heads="rewriter", text=text, summary=summary))
    [note] = trace.notes
    assert note.startswith("The critic finds that “The will until")


def test_a_search_prefers_a_sound_run_on_a_new_sentence_and_fails_when_it_has_none():
    texts = ["union talks", "union talks talks", "union meets meets", "union agreed agreed"]
    lesson = lessons()["history"].model_copy(update={"pool": [{"text": text} for text in texts]})

    def experiment(text):
        notes = ["It is nonsense."] * ("meets" in text)
        return {"traces": [headline("union", text).model_copy(update={"notes": notes})]}

    def searched(shows):
        return search(lesson, Example(name="a", title="A", shows=shows), experiment, texts[1:2])

    best = searched("repetition")
    assert best.given == {"text": texts[3]}
    assert best.finding.startswith("Picked from 4 tries") and best.finding.endswith("3 by oracle.")
    with pytest.raises(SystemExit, match="“history” needs a run that came back .* none of 4 did"):
        searched("cycle")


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
        ("learning", {"text": SENTENCE}, "Type the summary"),
        ("actions", {}, "Type a draft"),
        ("failures", {"text": SENTENCE, "start": "source"}, "must be one of"),
        ("score", {"text": SENTENCE, "summary": "?"}, "Type a summary"),
        ("geometry", {}, "no such lesson"),
    ],
)
def test_bad_input_is_refused_with_its_cause(lesson, given, cause):
    assert cause in json.loads(answering(try_lesson)({"lesson": lesson, "given": given}))["error"]
