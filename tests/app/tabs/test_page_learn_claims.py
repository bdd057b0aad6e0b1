"""What a lesson says agrees with its figure, on the recorded runs and on runs made to trap it."""

import re

import pytest
from learn_page import case, go_to, press, run_own, traces
from playwright.sync_api import expect

from app.tabs.learn import decoding, experiments
from app.tabs.learn.course import lessons
from core.editing.oracle import oracle_trace

SENTENCE = "Edith Marsh has won the national chess championship after a tense final."
KOREAN = "시의회는 화요일 낡은 항구 다리를 터널로 바꾸기로 결정했다."


@pytest.fixture
def writes(monkeypatch):
    """Has the lessons' models give what `make(**settings)` does, as a run on the visitor's text."""

    def install(make, heads):
        def run(text, model=None, **settings):
            made = {"text": text, "model": model or "en-rewrite", "settings": settings}
            return make(**settings).model_copy(update=made | {"heads": heads})

        for module in (decoding, experiments):
            monkeypatch.setattr(module, "run", run)

    return install


def edited(draft, target):
    return oracle_trace(draft.split(), target.split())


def test_the_right_arrow_lengthens_mask_predicts_draft(learn):
    page = learn("history")
    for example in lessons()["history"].examples:
        press(page, example.title)
        slots = page.locator(".ln-view .ln-words").first.locator(".ek-word")
        before = slots.count()
        page.keyboard.press("ArrowRight")
        expect(slots).to_have_count(before + 1)


def test_the_best_balance_is_the_highest_one_shown_however_long_its_summary(learn, writes):
    page = learn("starts")
    for index, example in enumerate(lessons()["starts"].examples):
        press(page, example.title)
        press(page, "Show the answer")
        names = [name.split("\n")[0].lower() for name in page.locator("th").all_inner_texts()]
        shown = page.locator(".ln-figure", has_text="Balance").locator("b").all_inner_texts()
        top = max(each for each in shown if each != "–")  # a run with no edit has no balance
        best = [name for name, each in zip(names, shown, strict=True) if each == top]
        told = "all four alike" if len(best) == 4 else ", ".join(best)
        expect(page.locator(".ln-solution")).to_contain_text(f"Best balanced here: {told}.")
        expect(page.locator(".ln-result")).to_contain_text(
            [trace.summary for trace in traces("starts", index)]
        )

    drafts = {"empty": "", "keywords": "x b c", "random": "x b", "source": "x a b c"}
    writes(lambda start: edited(drafts[start], "a b c"), "anchored")
    run_own(page, text="a b c")
    expect(page.locator(".ln-origin")).to_contain_text("Live")
    press(page, "Show the answer")
    expect(page.locator(".ln-figure b").nth(2)).to_have_text("1.00")
    expect(page.locator(".ln-solution")).to_contain_text("Best balanced here: keywords.")
    expect(page.locator(".ln-view")).not_to_contain_text("no summary")


def test_another_form_of_a_word_is_no_invention(learn, writes):
    writes(lambda start: edited("Marsh won chess", "Marsh wins chess medal"), "paper")
    page = learn("failures")
    run_own(page, text=SENTENCE)
    expect(page.locator(".ln-remarks")).to_have_text(["It invents “medal”."] * 2)
    expect(page.locator(".ln-summary .ln-flag")).to_have_text(["medal"] * 2)


def test_a_round_that_undoes_its_own_edits_is_a_cycle_though_its_trace_is_unchanged(learn, writes):
    page = learn("failures", "&example=cycle")
    cycles = re.search(r"earlier draft: (\d+) by \S+, (\d+) by", case("failures", 1).finding)
    for count, remarks in zip(cycles.groups(), page.locator(".ln-remarks").all(), strict=True):
        assert int(count) or "came back" not in remarks.inner_text()
    expect(page.locator(".ln-view")).to_contain_text("An earlier draft came back")

    there, back = edited("Marsh won chess", "Marsh won"), edited("Marsh won", "Marsh won chess")
    update = {"steps": there.steps + back.steps[1:], "summary": back.summary, "rounds": 1}
    writes(lambda start: there.model_copy(update=update), "paper")
    assert there.stop_reason == "unchanged"
    run_own(page, text=SENTENCE)
    said = "An earlier draft came back in round 1. Round 1 undid its own edits"
    expect(page.locator(".ln-remarks")).to_contain_text([said] * 2)


def test_a_run_that_ends_in_nonsense_says_so(learn, writes):
    nonsense = edited("Marsh won chess", "Marsh the the championship won after has .")
    writes(lambda **_: nonsense, "rewriter")
    page = learn("case")
    for name in ("case", "architecture", "parallel", "starts"):
        go_to(page, name)
        run_own(page, text=SENTENCE)
        expect(page.locator(".ln-origin")).to_contain_text("Live")
        expect(page.get_by_role("note").first).to_contain_text("The critic finds that “Marsh")


def test_the_label_that_deletes_is_not_on_screen_until_it_is_met(learn):
    page = learn("learning")
    lesson, draws = page.locator(".ln-lesson"), case("learning").answer["draws"]
    for number in range(1, len(draws) + 1):
        page.get_by_label("Draw", exact=True).fill(str(number))
        expect(lesson).not_to_contain_text("delet")
    number = next(i for i, draw in enumerate(draws, 1) if 0 in draw["own"]["labels"])
    page.get_by_label("Draw", exact=True).fill(str(number))
    press(page, "The model’s own")
    expect(lesson).to_contain_text("0 to delete")


def test_the_decoders_passes_can_be_counted_in_the_architecture(learn):
    page = learn("architecture")
    counter, decoder = page.locator(".ln-passes"), page.locator(".ln-part:has(.ln-passes)")
    for index, example in enumerate(lessons()["architecture"].examples):
        press(page, example.title)
        counts = []
        for _ in range(int(page.get_by_label("Step", exact=True).get_attribute("max")) + 1):
            page.keyboard.press("ArrowRight")  # at first, from the end to the start
            counts.append(int(counter.inner_text().split()[0]))
            assert ("ln-lit" in decoder.get_attribute("class")) == (
                counts[-1] > [0, *counts][-2]
            ), example.name
        assert counts == sorted(counts)
        assert counts[-1] == traces("architecture", index)[0].decoder_passes
        press(page, "Show the answer")
        expect(page.locator(".ln-solution")).to_contain_text(f"made {counter.inner_text()} here")


def test_every_lesson_takes_one_korean_sentence(learn):
    page = learn("parallel")
    for lesson in lessons().values():
        go_to(page, lesson.name)
        texts = {
            field.name: KOREAN if field.name == "text" else "시의회는 다리를 바꾼다"
            for field in lesson.fields
            if not field.choices
        }
        run_own(page, **texts)
        page.locator(".ln-card, [role=alert]").first.wait_for()
        expect(page.get_by_role("alert")).to_have_count(0, timeout=1)
        press(page, "Show the answer")
        expect(page.locator(".ln-view")).to_contain_text("시의회")
        expect(page.locator(".ln-lesson")).not_to_contain_text(re.compile("NaN|undefined|##"))
        if lesson.name == "parallel":
            expect(page.locator(".ln-view")).to_contain_text("The editor runs alone")
