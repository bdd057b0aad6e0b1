"""Every lesson in a browser: what its figure shows, its controls, and its fit on a screen."""

import re

import pytest
from learn_page import ADDRESS, case, go_to, load, press, run_own, traces
from playwright.sync_api import expect

from app.tabs.learn.course import lessons

SENTENCE = (
    "A swarm of bees stopped a cricket match in Skerrow for two hours on Sunday, the club said."
)

# At once, and again when observers have had their frame: either may be what a visitor gets.
WIDTHS_AFTER_A_CLICK = """async (button) => {
  button.click();
  const first = document.documentElement.scrollWidth;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return [first, document.documentElement.scrollWidth];
}"""
# After a click: what sticks out of the screen or of its card, and the smallest type of a draft.
MEASURE = """async (button) => {
  button.click();
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const root = document.querySelector(":fullscreen");
  const boxes = [root, ...root.querySelectorAll(".ln-card, .ln-nav, .ln-part")];
  const words = [...root.querySelectorAll(".ln-words, .ln-summary")];
  return {
    wide: boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.className),
    tall: root.scrollHeight > root.clientHeight,
    type: Math.min(99, ...words.map((node) => parseFloat(getComputedStyle(node).fontSize))),
  };
}"""


def test_the_race_replays_both_models_passes_and_times(learn):
    page = learn("parallel", locale="en")  # a window of its own, as its clock will be stopped
    [trace], answer = traces("parallel"), case("parallel").answer
    pieces, seconds = answer["rival"]["pieces"], answer["rival"]["seconds"]
    left, right = page.locator(".ln-lane").all()
    page.get_by_label("Race", exact=True).fill("0")
    expect(page.locator(".ln-lane header b")).to_have_text(["0 passes"] * 2)
    expect(page.locator(".ln-timeline i:visible")).to_have_count(0)

    page.clock.install()
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(60_000)
    expect(left.locator(".ln-words > :visible")).to_have_text(pieces)
    expect(left.locator("header b")).to_have_text(
        f"{len(pieces)} passes, {round(1000 * seconds[-1]):,} ms"
    )
    expect(right.locator("header b")).to_have_text(
        f"{trace.decoder_passes} passes, {round(1000 * trace.seconds):,} ms"
    )
    expect(right.locator(".ek-word:visible")).to_have_text([t.text for t in trace.steps[-1].tokens])


def test_one_shot_repeats_itself_and_mask_predict_goes_on(learn):
    page = learn("history")
    expect(page.locator(".ln-decoders a[href^=https]")).to_have_count(7)
    rows = page.locator(".ln-view .ln-words")
    expect(rows.first.locator(".ln-flag").first).to_be_visible()
    expect(rows.last.locator(".ln-flag")).to_have_count(0)
    drafts = case("history").answer["runs"][-1]
    page.get_by_label("Length").fill(str(len(drafts[0]["words"])))
    for row, draft in zip(rows.all(), drafts, strict=True):
        expect(row.locator(".ek-word")).to_have_text([word for word, *_ in draft["words"]])


def test_a_word_is_a_keyword_just_when_its_printed_score_reaches_the_threshold(learn):
    page = learn("keywords", viewport={"width": 1280, "height": 720})
    expect(page.locator(".ln-origin")).to_have_text("Recorded, from en-rewrite")
    printed = page.locator(".ln-plot small").all_text_contents()
    for threshold in {min(1, round(float(s) + more, 2)) for s in printed[:4] for more in (0, 0.01)}:
        page.get_by_label("Threshold").fill(f"{threshold:g}")
        reaching = [score for score in printed if float(score) >= threshold]
        expect(page.locator(".ln-plot:has(.ln-on) small")).to_have_text(reaching)
        run = [t for t in traces("keywords") if t.settings["threshold"] <= threshold][-1]
        expect(page.locator(".ln-summary")).to_contain_text(run.summary)
    page.get_by_label("Threshold").fill("0")
    page.locator(".ln-watch").click()
    reading = page.locator(".ek-reading")
    scale, card = reading.get_by_text("keyword score").bounding_box(), reading.bounding_box()
    assert scale["x"] + scale["width"] <= card["x"] + card["width"]


def test_the_visitor_edits_and_is_marked_against_the_oracle(learn):
    page = learn("actions")
    board, cost = page.locator(".ln-board"), page.locator(".ln-big").first
    piece = lambda text: board.get_by_role("button", name=text, exact=True)  # noqa: E731

    expect(page.locator(".ln-big").last).to_have_text("?")
    piece("line").click()
    press(page, "Delete")
    press(page, "Open a placeholder, at the end")
    page.locator(".ln-tray").get_by_text("line").click()
    expect(cost).to_have_text("2")
    go_to(page, "oracle")
    go_to(page, "actions")
    expect(cost).to_have_text("2")
    press(page, "Undo")
    expect(piece("placeholder")).to_be_visible()

    def solve():
        piece("Friday").drag_to(page.locator(".ln-bin"))
        piece("goat").press("Enter")
        page.get_by_label("Move here, before closed").press("Enter")
        press(page, "Open a placeholder, before railway")
        page.locator(".ln-tray").get_by_text("the").click()

    press(page, "Restart")
    solve()
    expect(board.locator(".ln-piece")).to_have_text("goat closed the railway line".split())
    expect(page.locator(".ln-remark")).to_contain_text("You matched the oracle")

    press(page, "Restart")
    piece("line").drag_to(board.locator(".ln-gap").first)
    piece("line").drag_to(board.locator(".ln-gap").last)
    solve()
    expect(page.locator(".ln-remark")).to_contain_text("2 edits more than the oracle")
    press(page, "Show the oracle’s way")
    expect(page.locator("dialog .ek-summary")).to_have_text("goat closed the railway line")
    expect(page.locator("dialog .ek-reading")).to_be_hidden()
    expect(page.locator("dialog .ek-result")).to_contain_text(re.compile("case counts.*Rounds1"))


def test_the_oracle_aligns_any_two_sentences(learn):
    page = learn("oracle")
    costs = [sum(trace.edit_counts().values()) for trace in traces("oracle")]
    expect(page.locator(".ln-columns h3")).to_contain_text([f": {cost} edit" for cost in costs])
    run_own(page, draft="c b a <img>", target="a b c d", text="")
    expect(page.locator(".ln-card h3").first).to_have_text("Cost 6: 3 deleted, 2 moved, 1 inserted")
    expect(page.locator("path[data-op=reposition]")).to_have_count(2)
    expect(page.locator("path:not([data-op])")).to_have_count(1)
    expect(page.locator(".ln-columns .ln-card")).to_have_count(1)


def test_the_architecture_lights_the_head_that_made_each_step(learn):
    page = learn("architecture", "&at=0")
    lit = page.locator(".ln-part.ln-lit header")
    expect(lit).to_have_text(["Encoder"])
    [trace] = traces("architecture")
    equations = {"delete": 6, "reposition": 6, "placeholder": 7, "fill": 8}
    page.keyboard.press("ArrowRight")
    expect(lit.filter(has_text="Eq.")).to_contain_text(["Eq. 2"])
    for step in trace.steps[1:]:
        page.keyboard.press("ArrowRight")
        while page.locator(".ln-diagram").get_attribute("data-op") == "start":  # a head that idles
            page.keyboard.press("ArrowRight")
        expect(page.locator(".ln-diagram")).to_have_attribute("data-op", step.op)
        expect(lit.filter(has_text="Eq.")).to_contain_text([f"Eq. {equations[step.op]}"])
    page.get_by_label("Step", exact=True).press("End")
    expect(page.locator(".ln-caption")).to_contain_text(f"Round {trace.rounds} ")


def test_the_labels_lead_from_each_roll_in_to_the_reference(learn):
    page = learn("learning")
    answer = case("learning").answer
    page.get_by_label("Draw", exact=True).fill("2")
    for name, kind in [("The model’s own", "own"), ("Spoilt reference", "noise")]:
        press(page, name)
        draft = answer["draws"][1][kind]
        moves, gaps, fills = (
            row.locator(".ln-stacked > :last-child") for row in page.locator(".ln-labels td").all()
        )
        expect(moves).to_have_text(list(map(str, draft["labels"])))
        words = [draft["words"][r - 1] for r in draft["labels"] if r]
        missing = iter(fills.all_text_contents())
        for at, count in reversed(list(enumerate(gaps.all_text_contents()))):
            words[at:at] = [None] * int(count)
        assert [word or next(missing) for word in words] == answer["target"]
    expect(page.locator(".ln-outcomes b")).to_have_text(["25%"] * 4)
    page.get_by_label("Targets that agree").fill("90")
    expect(page.locator(".ln-outcomes b")).to_have_text(["81%", "1%", "9%", "9%"])


def test_the_case_says_what_its_run_did(learn):
    page = learn("case", "&reveal=1")
    [trace], [(old, new), *_] = traces("case"), case("case").answer["reworded"]
    expect(page.locator(".ln-view tr:has(.ln-words)")).to_have_count(min(9, len(trace.steps)))
    expect(page.locator(".ln-solution")).to_contain_text(f"deletes “{old}” and writes “{new}”")
    expect(page.locator(".ln-view .ek-delete", has_text=old).first).to_be_visible()
    expect(page.locator(".ln-view")).to_contain_text(case("case").finding)


def test_the_four_starts_are_shown_whole(learn):
    page = learn("starts", f"&example={case('starts', -1).name}")
    expect(page.locator(".ln-figure b")).to_have_text(["?"] * 8)
    for row, trace in zip(page.locator(".ln-view tr").all(), traces("starts", -1), strict=True):
        counts = ", ".join(f"{n} {kind}" for kind, n in trace.edit_counts().items())
        expect(row.get_by_role("img")).to_have_accessible_name(counts)
        expect(row.locator(".ln-result")).to_contain_text(trace.summary)
        assert row.locator(".ln-result").evaluate("(p) => p.scrollHeight <= p.clientHeight + 2")
    expect(page.locator(".ln-view tr").nth(1)).to_contain_text("paper 0.99")


def test_the_failures_come_with_their_search_and_go_live(learn):
    page = learn("failures")
    for index, found in enumerate(lessons()["failures"].recorded().cases):
        press(page, found.title)
        expect(page.locator(".ln-view")).to_contain_text(found.finding)
        summaries = [trace.summary for trace in traces("failures", index)]
        expect(page.locator(".ln-summary")).to_contain_text(summaries)
    run_own(page, text=SENTENCE)
    expect(page.locator(".ln-origin")).to_have_text("Live, from en-headline-paper and en-headline")
    expect(page.locator(".ln-view")).not_to_contain_text("Picked from")
    press(page, "Empty")
    expect(page.locator(".ln-view tr:first-child td")).to_have_text(["No words"] * 2)
    page.keyboard.press("ArrowRight")  # from the end, back to the start
    expect(page.get_by_label("Steps shown")).to_have_value("0")


def test_keybertscore_adds_up_as_printed_and_can_be_fooled(learn):
    page = learn("score")
    for found in lessons()["score"].recorded().cases:
        press(page, found.title)
        for name, label in [("mss", "Max Sum"), ("mmr", "MMR")]:
            press(page, label)
            method, printed = found.answer["methods"][name], page.locator(".ln-sum")
            expect(page.locator(".ln-phrases .ek-word")).to_have_text(sum(method["phrases"], []))
            expect(printed).to_contain_text(f"= {method['score']:.1f}")
            terms, a, b = re.search(
                r"\((.*)\) ÷ \((\S+)\s×\s(\S+)\)", printed.inner_text()
            ).groups()
            shared = sum(int(x) * int(y) for x, y in re.findall(r"(\d+)×(\d+)", terms))
            assert f"{100 * shared / (float(a) * float(b)):.1f}" == f"{method['score']:.1f}"
    run_own(page, text="Goats close railway.", summary="Goats do not close the railway.")
    expect(page.locator(".ln-sum .ln-big")).to_have_text(re.compile(r"^([89]\d|100)\."))
    run_own(page, summary="It is so.")
    expect(page.locator(".ln-view")).to_contain_text("MMR: undefined, because")
    expect(page.locator(".ln-view")).not_to_contain_text("_")


def test_a_click_pins_a_word_or_bans_it(learn):
    page = learn("steering", "&reveal=1")
    free, *steered = traces("steering")
    expect(page.locator(".ln-source")).to_contain_text(free.summary)
    for button, trace in zip(page.locator(".ln-choice").all(), steered, strict=True):
        pin, ban = trace.settings["pin"], trace.settings["ban"]
        expect(button).to_have_accessible_name(f"Pin {pin}" if pin else f"Ban {ban}")
        button.press("Enter")
        expect(button).to_be_focused()
        expect(page.locator(".ln-summary")).to_contain_text(trace.summary)
        said = page.locator(".ln-solution").inner_text()
        gained, _, lost = said.partition(" loses ")
        for words, has, lacks in [(gained, trace, free), (lost, free, trace)]:
            for word in re.findall("“(.*?)”", words):
                assert word in [token.text for token in has.steps[-1].tokens]
                assert word not in [token.text for token in lacks.steps[-1].tokens]


def test_your_own_starts_blank_is_kept_and_is_marked_when_stale(learn):
    page = learn("oracle")
    boxes, view = page.locator(".ln-form textarea"), page.locator(".ln-view")
    press(page, "Your own")
    expect(view).to_be_empty()
    for box in boxes.all():
        expect(box).to_have_value("")
    run_own(page, draft="word " * 26)
    expect(page.get_by_role("alert")).to_contain_text("takes 25 words")
    expect(boxes.first).to_have_value("word " * 26)
    run_own(page, draft="b a", target="a b")
    expect(view).to_contain_text("Cost 1")
    boxes.first.fill("not run yet")
    expect(view).to_contain_class("ui-stale")

    for away, back in [("Lesson 1:", "The oracle"), (case("oracle").title, "Your own")]:
        press(page, away)
        expect(page.locator(".ln-form")).to_have_count(0)
        press(page, back)
        expect(boxes.first).to_have_value("not run yet")
        expect(view).to_contain_text("Cost 1")
        expect(page.locator(".ln-message")).to_contain_text("earlier text")
    press(page, "Fill blanks")
    expect(boxes.first).to_have_value("not run yet")
    expect(boxes.last).to_have_value(case("oracle").given["text"])


def test_typed_texts_and_their_figure_outlast_a_reload_until_they_are_forgotten(learn):
    page = learn("actions", locale="en")  # a window of its own, whose storage is left alone
    boxes, view = page.locator(".ln-form textarea"), page.locator(".ln-view")
    press(page, "Your own")
    boxes.last.fill("never run")
    go_to(page, "oracle")
    run_own(page, draft="b a", target="a b")
    expect(view).to_contain_text("Cost 1")
    boxes.first.fill("typed since")

    link = f"{ADDRESS}?tab=learn&lesson=oracle"
    for address in (link, f"{link}#draft=b+a&target=a+b"):  # the second is the address bar's
        page.locator(".ui-kept:not([aria-busy])").wait_for()
        load(page, address)
        expect(boxes.first).to_have_value("typed since")
        expect(view).to_contain_text("Cost 1")
    go_to(page, "actions")
    expect(boxes.last).to_have_value("never run")
    expect(load(page, f"{link}&example=owls").locator(".ln-origin")).to_contain_text("Recorded")

    press(page, "Your own")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Forget my work")
    expect(page.locator(".ln-prose h2")).to_have_text(lessons()["parallel"].title)
    go_to(page, "oracle")
    press(page, "Your own")
    expect(boxes.first).to_have_value("")


def test_every_lesson_takes_the_arrow_keys_and_hides_its_answer(learn):
    page = learn("parallel")
    view, solution = page.locator(".ln-view"), page.locator(".ln-solution")
    for name in lessons():
        go_to(page, name)
        press(page, case(name, 1).title)
        expect(page.get_by_role("button", name=case(name, 1).title, pressed=True)).to_be_focused()
        before = view.inner_html()
        page.keyboard.press("ArrowRight")
        page.wait_for_function(
            "(html) => document.querySelector('.ln-view').innerHTML !== html", arg=before
        )
        expect(solution).to_be_empty()
        press(page, "Show the answer")
        expect(solution).to_have_text(re.compile(r"\w"))
        expect(page.locator(".ln-lesson")).not_to_have_text(re.compile(r"undefined|NaN|\[object"))

    go_to(page, "starts")
    page.locator(".ln-watch").first.click()
    page.get_by_role("button", name="Close").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator("dialog .ek-position")).to_contain_text("Step 2 of")


@pytest.mark.parametrize(("width", "height", "type_size"), [(1920, 1080, 28), (1024, 768, 15)])
def test_every_example_fits_a_projector(learn, width, height, type_size):
    page = learn("parallel", viewport={"width": width, "height": height})
    press(page, "Full screen")
    page.locator(":fullscreen").wait_for()
    for lesson in lessons().values():
        expect(page.locator(".ln-prose h2")).to_have_text(lesson.title)
        page.locator(".ln-card").first.wait_for()
        for example in lesson.examples:
            for button in (example.title, "Show the answer"):
                found = page.get_by_role("button", name=button, exact=True).evaluate(MEASURE)
                assert found.pop("type") >= type_size, (lesson.name, example.name)
                assert found == {"wide": [], "tall": False}, (lesson.name, example.name)
        page.keyboard.press("PageDown")


def test_no_lesson_is_wider_than_a_phone(learn):
    page = learn("parallel", viewport={"width": 360, "height": 740})
    for name in lessons():
        go_to(page, name)
        for button in (case(name, -1).title, "Your own"):
            widths = page.get_by_role("button", name=button).evaluate(WIDTHS_AFTER_A_CLICK)
            assert widths == [360, 360], name
