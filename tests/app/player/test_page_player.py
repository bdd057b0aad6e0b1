"""The player alone, in a blank page with no server, on traces made for the purpose."""

import random

import pytest
from checked_trace import CHECKED, OVERRULED, REASON, UNCHECKED
from playwright.sync_api import expect

from app.player.web import player_head, player_value
from core.editing.oracle import oracle_trace
from core.editing.trace import Keyword, Step, Trace, TraceToken
from core.text.words import split_words

EVERY_EDIT = oracle_trace(["storm", "stray", "ferry", "hit"], ["a", "ferry", "hit", "by", "storm"])


@pytest.fixture
def play(new_page):
    def open_player(trace, options="{}", **browser_options):
        page = new_page(**browser_options)
        mount = (
            f"player = new EditPlayer(document.body.firstChild, {player_value(trace)}, {options})"
        )
        page.set_content(f"<!doctype html>{player_head()}<body><div></div><script>{mount}</script>")
        return page

    return open_player


def draft(page):
    return page.locator(".ek-draft .ek-word").all_text_contents()


def copying(text, picks):
    """A one-step trace whose draft, and keywords, are these words of the text."""
    words = split_words(text)
    chosen = [words[i] for i in picks]
    tokens = [TraceToken(id=i, **word._asdict()) for i, word in enumerate(chosen)]
    return Trace(
        model="test",
        text=text,
        keywords=[Keyword(score=0.5, **word._asdict()) for word in chosen],
        steps=[Step(op="start", round=0, tokens=tokens)],
        summary=" ".join(word.text for word in chosen),
    )


def test_each_step_is_named_told_and_marked(play):
    page = play(EVERY_EDIT)
    for name, caption, marked, words in [
        ("Delete", "1 word is deleted: “stray”.", ".ek-delete", ["stray"]),
        ("Move", "1 word moves to its place: “storm”.", ".ek-reposition", ["storm"]),
        ("Open gaps", "2 placeholders open in 2 gaps", ".ek-placeholder", ["", ""]),
        ("Fill", "filled at once. This is the summary.", ".ek-fill", ["a", "by"]),
    ]:
        page.get_by_label("Step forward").click()
        expect(page.locator(".ek-name")).to_have_text(f"Round 1 · {name}")
        expect(page.locator(".ek-caption")).to_contain_text(caption)
        assert page.locator(f".ek-stage {marked}").all_text_contents() == words


def test_any_jump_shows_exactly_that_draft_even_in_mid_animation(play):
    rng = random.Random(0)
    trace = oracle_trace(rng.choices("abcdefghij", k=25), rng.choices("efghijklmn", k=30))
    page = play(trace, reduced_motion="no-preference")
    for index in rng.choices(range(len(trace.steps)), k=25):
        page.evaluate("index => player.show(index)", index)
        assert draft(page) == [token.text or "" for token in trace.steps[index].tokens]


def test_a_moved_word_glides_from_its_old_place_unless_motion_is_reduced(play):
    move = """() => {
      const x = () => document.querySelector('[data-id="0"]').getBoundingClientRect().x;
      const before = x();
      player.show(2);
      const [first, animations] = [x(), document.getAnimations()];
      animations.forEach((animation) => animation.finish());
      return [before, first, x(), animations.length];
    }"""
    page = play(EVERY_EDIT, "{step: 1}", reduced_motion="no-preference")
    before, first, last, _ = page.evaluate(move)
    assert first == pytest.approx(before, abs=1) and last > before + 20
    _, first, last, animations = play(EVERY_EDIT, "{step: 1}").evaluate(move)
    assert (first, animations) == (last, 0)


def test_play_runs_to_the_end_and_the_arrow_keys_step(play):
    page = play(EVERY_EDIT)
    page.clock.install()
    page.get_by_label("Play", exact=True).click()
    expect(page.get_by_label("Pause")).to_be_visible()
    page.clock.run_for(20_000)
    expect(page.get_by_label("Play", exact=True)).to_be_visible()
    page.get_by_label("Edit step").focus()
    for key, step in [("ArrowRight", 5), ("ArrowLeft", 4), ("ArrowLeft", 3), ("Home", 1)]:
        page.keyboard.press(key)
        expect(page.locator(".ek-position")).to_have_text(f"Step {step} of 5")


def test_sources_light_up_by_mouse_touch_and_keyboard_past_astral_characters(play):
    text = "😀𝒜 Storm 🚢 hits 해솔시 ferry."
    page = play(copying(text, [6, 2, 5]), has_touch=True)
    lit, words = page.locator(".ek-article .ek-lit"), page.locator(".ek-draft .ek-word")
    assert page.locator(".ek-article").text_content() == text
    assert page.locator(".ek-article mark").all_text_contents() == ["Storm", "해솔시", "ferry"]
    words.nth(0).hover()
    expect(lit).to_have_text("ferry")
    page.mouse.move(0, 0)
    expect(lit).to_have_count(0)
    words.nth(1).tap()
    expect(lit).to_have_text("Storm")
    page.keyboard.press("ArrowDown")
    expect(lit).to_have_text("해솔시")


def test_a_long_draft_and_article_scroll_inside_their_panes(play):
    text = " ".join(f"w{i:05}" for i in range(14_285))
    page = play(copying(text, range(14_284, 284, -14)), viewport={"width": 1200, "height": 1200})
    assert len(draft(page)) == 1000
    page.locator(".ek-draft .ek-word").first.hover()
    expect(page.locator(".ek-article .ek-lit")).to_have_text("w14284")
    expect(page.locator(".ek-article .ek-lit")).to_be_in_viewport()
    assert page.locator(".ek-stage").bounding_box()["height"] < 900


def test_punctuation_keeps_the_articles_spacing(play):
    text = 'He said, "It cost $40 (or so)."'
    page = play(copying(text, range(len(split_words(text)))))
    assert page.locator(".ek-draft").text_content() == text


def test_a_tail_is_attached_to_its_word_whether_copied_or_written(play):
    trace = copying("도서관 문", [0, 1])
    head, last = trace.steps[0].tokens
    trace.steps[0].tokens = [head, TraceToken(id=7, text="이", tail=True), last]
    page = play(trace)
    assert page.locator(".ek-draft").text_content() == "도서관이 문"
    word, tail = (page.locator(f".ek-draft [data-id='{n}']").bounding_box() for n in (0, 7))
    assert word["x"] + word["width"] == pytest.approx(tail["x"], abs=0.5)


def test_what_a_pin_or_a_ban_decided_is_not_shown_as_the_models(play):
    trace = EVERY_EDIT.model_copy(deep=True)
    trace.pinned, trace.banned, trace.settings = [2], [1], {"pin": "Ferry", "ban": "9,000, Stray"}
    trace.steps[1].changes[0].by_rule = True
    page = play(trace)
    caption, detail = page.locator(".ek-caption"), page.locator(".ek-detail")
    expect(caption).to_contain_text("A pin makes the model keep “ferry”.")
    page.get_by_label("Step forward").click()
    expect(caption).to_have_text(
        "1 word is deleted: “stray”. A ban, not the model, deleted “stray”."
    )
    for kind, word, told in [("pinned", "ferry", "A pin, not"), ("banned", "stray", "A ban, not")]:
        page.locator(f".ek-stage .ek-{kind}", has_text=word).hover()
        expect(detail).to_contain_text(told)
        expect(page.locator(".ek-legend")).to_contain_text(kind)
    expect(page.locator(".ek-notes")).to_contain_text("banned “9,000”, “Stray”.")
    assert "rule" not in page.locator(".ek-player").text_content()


def test_markup_stays_text(play):
    markup = "</script><img/src=x/onerror=alert(1)><b>${1}{{x}}"
    trace = oracle_trace([markup, "a"], ["a", markup + "!"])
    page = play(trace.model_copy(update={"model": markup, "notes": [markup]}), "{step: 1}")
    page.locator(".ek-bin .ek-word").hover()
    for part in ["article", "caption", "bin", "detail", "summary", "notes"]:
        expect(page.locator(f".ek-{part}")).to_contain_text(markup)
    assert page.locator("img").count() == 0


def test_the_check_lists_each_sentences_drafts_as_text(play):
    page = play(CHECKED)
    expect(page.locator(".ek-check summary")).to_have_text(
        "The check refused 3 of 4 drafts. A rule, not the model, edited 1 of 2 sentences."
    )
    expect(page.locator(".ek-tried").first).to_be_hidden()
    page.locator(".ek-check summary").press("Enter")
    expect(page.locator(".ek-checked")).to_have_text(["🚢 Orla sank today.", "She had no crew."])
    drafts = [draft.text or "No words" for check in CHECKED.checks for draft in check.drafts]
    expect(page.locator(".ek-tried:visible")).to_have_text(drafts)
    assert page.locator(".ek-verdict").all_text_contents() == [
        f"Refused: {REASON}",
        "Refused: is empty",
        "Refused: is not fluent · score −6.25",
        "Accepted · score −1.50 · the model’s repair of the refused draft",
    ]
    assert page.locator(".ek-check ol > li:has(.ek-copied) .ek-refused").count() == 2
    assert page.locator("img").count() == 0
    expect(page.locator(".ek-notes").last).to_contain_text("rewriter heads")


def test_a_rules_edits_are_never_shown_as_the_models(play):
    page = play(CHECKED)
    for told, words in [
        ("made 2 of these edits (dotted).", ["today", "stray"]),
        ("made 2 of these edits (dotted).", ["", ""]),
        ("made 2 of these edits (dotted). This is the summary.", ["Orla", "."]),
    ]:
        page.get_by_label("Step forward").click()
        expect(page.locator(".ek-caption")).to_contain_text(f"A rule, not the model, {told}")
        assert page.locator(".ek-stage .ek-by-rule:not(.ek-past)").all_text_contents() == words
    expect(page.locator(".ek-caption")).not_to_contain_text("at once")
    for token, by_rule in [(0, True), (6, True), (8, False), (4, False)]:
        page.locator(f'[data-id="{token}"]').hover()
        assert ("A rule, not the model" in page.locator(".ek-detail").text_content()) == by_rule
    expect(page.locator(".ek-legend")).to_contain_text("by a rule, not the model")


def test_a_word_is_the_rules_only_from_the_step_that_the_rule_took(play):
    page = play(OVERRULED, "{step: 2}")
    word, detail = page.locator('.ek-stage [data-id="9"]'), page.locator(".ek-detail")
    word.hover()
    expect(detail).to_have_text("no · filled in round 1 (probability 0.90)")
    expect(page.locator(".ek-stage .ek-by-rule")).to_have_count(0)
    page.get_by_label("Step forward").click()
    expect(page.locator(".ek-stage .ek-by-rule")).to_have_text("no")
    word.hover()
    expect(detail).to_contain_text("A rule, not the model")


def test_nothing_overruns_its_box_at_any_width_even_in_the_first_frame(play):
    overrunning = """async (trace) => {
      const [holder, found] = [document.body.firstChild, []];
      const parts = ".ek-player, .ui-card, .ui-head, .ek-tick, .ek-round";
      const look = () => {
        const outside = (node) => (child) => {
          const [a, b] = [node.getBoundingClientRect(), child.getBoundingClientRect()];
          return b.width && (b.left < a.left - 0.5 || b.right > a.right + 0.5);
        };
        for (const node of [holder, ...holder.querySelectorAll(parts)])
          if (node.scrollWidth > node.clientWidth || [...node.children].some(outside(node)))
            found.push(`${node.className} at ${holder.style.width}`);
      };
      for (let width = 300; width < innerWidth; width += 45) {
        holder.style.width = `${width}px`;
        player.destroy();
        player = new EditPlayer(holder, trace);
        look();
        player.show(1);
        await new Promise(requestAnimationFrame);
        look();
      }
      return found;
    }"""
    page = play(EVERY_EDIT, reduced_motion="no-preference")
    long_word = oracle_trace(["W" * 90, "a", "b"], ["b", "a", "c"])
    keywords = copying(EVERY_EDIT.text, [0]).keywords
    for width, trace in [
        (1280, EVERY_EDIT.model_copy(update={"keywords": keywords})),
        (1920, EVERY_EDIT.model_copy(update={"keywords": keywords})),
        (500, long_word),
    ]:
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(overrunning, trace.model_dump()) == []


def test_every_model_is_said_to_be_unchecked(play):
    raw = UNCHECKED
    page = play(raw, "{step: 1}")
    expect(page.locator(".ek-check")).to_contain_text("The check was off")
    assert "rule" not in page.locator(".ek-player").text_content()
    copier = play(raw.model_copy(update={"heads": "anchored"}))
    expect(copier.locator(".ek-check")).to_contain_text("The check was off")


def test_traces_with_one_step_no_words_or_no_steps(play):
    page = play(oracle_trace([], []), "{autoplay: true}", reduced_motion="no-preference")
    expect(page.locator(".ek-caption")).to_have_text("The first draft is empty. No edit was made.")
    expect(page.get_by_label("Edit step")).to_be_disabled()
    page = play(oracle_trace(["gone"], []), "{step: 1}")
    expect(page.locator(".ek-draft")).to_have_text("No words")
    page = play(Trace(model="lead", text="One. Two.", summary="One."))
    expect(page.locator(".ek-summary")).to_have_text("One.")
    assert page.locator(".ek-slider").count() == 0
