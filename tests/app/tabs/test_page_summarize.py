"""The served page, used as a visitor would, on the shipped models."""

import threading
from functools import cache
from unittest import mock

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from app.tabs.summarize.examples import EXAMPLES, recorded_examples
from core.editing.trace import Trace
from core.summarizers import catalogue
from core.summarizers.base import MAX_CHARACTERS, Settings
from core.summarizers.editor import EditSummarizer
from core.text.words import count_words

ARTICLE = (
    "A runaway goat closed the main railway line into Brennford for three hours on Friday, "
    "delaying about 9,000 commuters. The animal, which had escaped from a café’s petting zoo, "
    "climbed onto a signal box and refused to come down. Firefighters finally lured it into a "
    "van with a bag of carrots. The rail company said that passengers could claim a refund. "
    "The goat's owner, Edith Marsh, apologised and promised to build a higher fence."
)
OTHER = " ".join(EXAMPLES[2].text.split()[:40])


def box(page):
    return page.locator("#article textarea")


def button(page, name):
    return page.locator("#summarize").get_by_role("button", name=name, exact=True)


def number(page, label):
    return page.get_by_role("spinbutton", name=label)


def set_number(page, label, value):
    number(page, label).fill(value)
    number(page, label).press("Enter")


def settled(page):
    """Waits until the run in the player is the one that the form asks for."""
    expect(page.locator(".sm-badge")).to_be_empty()


def submit(page, text):
    box(page).fill(text)
    button(page, "Summarize").click()


def summarize(page, text):
    submit(page, text)
    expect(page.locator(".ek-article")).to_have_text(text)


def draft(page):
    return page.locator(".ek-draft .ek-word").all_text_contents()


def upload(page, name, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})


@pytest.fixture(scope="module", autouse=True)
def each_run_once():
    """The models are deterministic, and most tests begin with the same article."""
    once = cache(EditSummarizer.summarize)

    def summarize(editor, text, settings, remember=True):
        return once(editor, text, settings, remember=True).model_copy(deep=True)

    with mock.patch.object(EditSummarizer, "summarize", summarize):
        yield


def run(text, **settings):
    return catalogue.load("en-rewrite").summarize(text, Settings(**settings))


@pytest.fixture
def page(alone):
    return alone("summarize")


@pytest.fixture
def loading(monkeypatch):
    """Holds every model in mid-load until the event is set."""
    done, load = threading.Event(), catalogue.load
    monkeypatch.setattr(catalogue, "load", lambda name: done.wait() and load(name))
    yield done
    done.set()


def test_paste_an_article_and_drag_the_slider_with_no_request(page):
    summarize(page, ARTICLE)
    trace = run(ARTICLE)
    expect(page.locator(".ek-summary")).to_have_text(trace.summary)
    expect(page.locator(".ek-facts")).to_contain_text(f"Decoder passes{trace.decoder_passes}")
    assert page.locator(".ek-article mark").count() == len(trace.keywords)
    length = number(page, "Length in words")
    expect(length).to_have_value(str(trace.settings["words"]))
    assert len(trace.steps) > 2

    page.locator(".ek-share").wait_for()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    track = page.get_by_label("Edit step").bounding_box()
    x, y = track["x"] + 10, track["y"] + track["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    for i, step in enumerate(trace.steps):
        page.mouse.move(x + (track["width"] - 20) * i / (len(trace.steps) - 1), y, steps=3)
        assert draft(page) == [token.text or "" for token in step.tokens]
    page.mouse.up()
    assert [url for url in requests if "/gradio_api/" in url] == []


def test_examples_play_while_the_model_loads(server, new_page, loading):
    page, requests = new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server)
    expect(page.locator(".ek-summary")).to_have_text(EXAMPLES[0].recorded().summary)
    expect(page.locator(".ek-notes").last).to_contain_text("ours, not the paper’s")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ek-position")).to_contain_text("Step 2 of")

    submit(page, ARTICLE)
    expect(page.locator(".ui-notice")).to_have_text("Waiting for en-rewrite to load…")
    for example in list(recorded_examples().values())[1:]:
        page.get_by_label(example.title).click()
        expect(page.locator(".ek-summary")).to_have_text(example.recorded().summary)
        expect(box(page)).to_have_value(example.text)

    # The run that was left waiting must not come back over the example.
    page.evaluate("""() => {
      window.played = [];
      document.addEventListener("ek-player", ({ detail }) => played.push(detail.trace.text));
    }""")
    loading.set()
    button(page, "Summarize").click()
    expect(page.locator(".ek-notes")).not_to_contain_text("recorded")
    assert page.evaluate("played") == [example.text]
    assert [url for url in requests if not url.startswith((server, "data:", "blob:"))] == []


def test_each_control_reaches_the_model_and_says_what_was_used(page):
    summarize(page, ARTICLE)
    caption, marks = page.locator(".ek-caption"), page.locator(".ek-article mark")
    form = page.locator(".sm-form")
    button(page, "By rank").click()
    expect(caption).to_contain_text("best score first")
    button(page, "Article order").click()
    expect(caption).to_contain_text("as in the paper")
    assert draft(page) == [token.text for token in run(ARTICLE).steps[0].tokens]
    button(page, "Shuffled").click()
    expect(caption).to_contain_text("shuffled")

    button(page, "Top N").click()
    set_number(page, "How many keywords", "5")
    expect(caption).to_contain_text("5 keywords")
    page.get_by_label("Slider: How many keywords").press("End")
    expect(form).to_contain_text(f"Only {len(run(ARTICLE, top_n=300).keywords)} were taken")
    button(page, "Threshold").click()
    set_number(page, "Lowest score", "0.05")
    settled(page)
    expect(marks).to_have_count(len(run(ARTICLE, threshold=0.05).keywords))

    button(page, "Automatic").click()
    set_number(page, "Length in words", "1")
    short = run(ARTICLE, words=1, start="shuffled")
    expect(form).to_contain_text(f"The summary has {count_words(short.summary)} words, not 1.")
    expect(page.locator(".ek-summary")).to_have_text(short.summary)
    button(page, "Reset").click()
    expect(number(page, "Length in words")).to_have_value(str(run(ARTICLE).settings["words"]))

    button(page, "Threshold").click()
    set_number(page, "Lowest score", "0.05")
    set_number(page, "Length in words", "25")
    summarize(page, EXAMPLES[-1].text[:220])
    expect(page.locator(".ek-notes")).to_contain_text("Made by ko-base")
    used = page.evaluate("document.querySelector('#player .ek-player').player.trace.settings")
    assert (used["words"], used["threshold"], used["start"]) == (25, 0.05, "shuffled")
    expect(number(page, "Length in words")).to_have_value("25")


def test_a_result_is_stale_until_it_is_redone_and_tabbing_runs_nothing(page):
    runs = []
    page.on("request", lambda r: runs.append(r) if "run_article" in (r.post_data or "") else None)
    badge, alert = page.locator(".sm-badge"), page.locator("#message [role=alert]")
    box(page).focus()
    for _ in range(page.locator(".sm-form :is(button, input, textarea):visible").count()):
        page.keyboard.press("Tab")
    expect(page.get_by_label("Step back")).to_be_focused()
    for bad in ("12.5", "500", ""):
        number(page, "Length in words").fill(bad)
        expect(badge).to_have_text("Out of date: a setting has changed.")
        page.keyboard.press("Enter")
        expect(alert).to_have_text("“Length in words” must be a whole number from 1 to 300.")
        button(page, "Reset").click()
        expect(alert).to_have_count(0)
        settled(page)
    box(page).fill(ARTICLE)
    expect(badge).to_have_text("Out of date: the article has changed.")
    expect(page.locator("#examples [aria-pressed=true]")).to_have_count(0)
    page.get_by_role("checkbox", name="Monday").first.click()
    expect(alert).to_contain_text("press Summarize, and then pick words")
    assert runs == []
    box(page).press("Shift+Enter")
    expect(page.locator(".ek-article")).to_have_text(ARTICLE)
    settled(page)


def test_the_rewriter_is_one_click_away_and_only_article_models_have_the_check(page):
    def choose(name):
        button(page, name).click()
        expect(page.locator("#player .ek-result")).to_contain_text(f"Made by {name}.")

    switch, told = page.get_by_label("Check the drafts"), page.locator("#player .ek-check")
    box(page).fill(ARTICLE)
    choose("en-compress")
    expect(switch).to_be_hidden()
    expect(page.get_by_label("Pinned words")).to_be_hidden()
    expect(page.locator(".ek-article [role=checkbox]")).to_have_count(0)
    choose("en-rewrite")
    expect(told).to_contain_text("The check refused")
    switch.uncheck()
    expect(told).to_contain_text("The check was off")
    choose("en-news")
    expect(told).to_contain_text("The check was off")
    button(page, EXAMPLES[-1].title).click()
    expect(switch).to_be_checked()


def test_a_typed_draft_starts_as_the_keywords_and_belongs_to_its_article(page):
    def keywords(text):
        return " ".join(token.text for token in run(text).steps[0].tokens)

    summarize(page, ARTICLE)
    button(page, "Typed").click()
    typed = page.get_by_label("Your draft", exact=True)
    expect(typed).to_have_value(keywords(ARTICLE))
    expect(button(page, "Top N")).to_be_disabled()
    typed.fill("")
    typed.press("Enter")
    expect(page.locator(".ek-caption")).to_contain_text("The first draft is empty.")
    typed.fill("banana goat railway")
    typed.press("Enter")
    expect(page.locator(".ek-draft")).to_have_text("banana goat railway")

    box(page).fill(ARTICLE.replace("Friday", "Monday"))
    expect(typed).to_have_value("banana goat railway")
    box(page).fill(OTHER)
    expect(typed).to_have_value("")
    button(page, "Summarize").click()
    expect(typed).to_have_value(keywords(OTHER))


def test_a_click_or_a_key_pins_or_bans_a_word_and_the_length_still_works(page):
    def played():
        settled(page)
        trace = page.evaluate("document.querySelector('#player .ek-player').player.trace")
        return Trace.model_validate(trace)

    def word(text):
        return page.get_by_role("checkbox", name=text, exact=True).first

    summarize(page, f"🐐 {ARTICLE}")
    word("carrots").click()
    assert "carrots" in played().summary
    expect(word("carrots")).to_be_checked()
    expect(page.locator(".ek-draft .ek-pinned")).to_have_text("carrots")
    expect(page.locator(".ek-caption")).to_contain_text("A pin makes the model keep “carrots”.")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ek-position")).to_contain_text("Step 2 of")
    lengths = []
    for words in ("10", "70"):
        set_number(page, "Length in words", words)
        assert "carrots" in (summary := played().summary)
        lengths.append(count_words(summary))
    assert lengths[1] > 2 * lengths[0]

    button(page, "ban it").press("Enter")
    page.keyboard.press("Tab")
    expect(word("carrots")).to_be_focused()
    for key in ("Home", "ArrowDown", "ArrowUp", "ArrowRight", "Space"):
        page.keyboard.press(key)
    assert "runaway" not in played().summary
    expect(word("runaway")).to_be_focused()
    expect(page.get_by_label("Banned words")).to_have_value("runaway")
    expect(page.locator(".ek-result")).to_contain_text("pinned “carrots”; banned “runaway”.")
    page.keyboard.press("Space")
    assert played().settings["ban"] is None
    word("carrots").click()  # a ban takes the pin's place
    settings = played().settings
    assert (settings["pin"], settings["ban"]) == (None, "carrots")

    page.get_by_label("Pinned words").fill("walrus")
    page.keyboard.press("Enter")
    expect(page.locator("#message [role=alert]")).to_contain_text("no such word")
    box(page).fill(OTHER)
    expect(page.get_by_label("Banned words")).to_have_value("")


def test_a_visitors_text_outlives_an_example_an_upload_and_clear(page):
    other = "Llamas too. " + ARTICLE.replace("goat", "llama")
    summarize(page, ARTICLE)
    button(page, "Shuffled").click()
    settled(page)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ek-position")).to_contain_text("Step 2 of")
    button(page, EXAMPLES[1].title).click()
    expect(page.locator(".ek-article")).to_have_text(EXAMPLES[1].text)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ek-position")).to_contain_text("Step 2 of")

    button(page, "Clear").click()
    expect(box(page)).to_have_value("")
    expect(page.locator("#examples [aria-pressed=true], #player .ek-player")).to_have_count(0)
    goat = page.get_by_role("button", name="Yours: A runaway goat")
    goat.click()
    expect(box(page)).to_have_value(ARTICLE)
    expect(page.locator(".ek-caption")).to_contain_text("shuffled")

    for data, cause in [(b"word " * MAX_CHARACTERS, "the limit is"), (b"Too few.", "too short")]:
        upload(page, "refused.txt", data)
        expect(page.locator("#message [role=alert]")).to_contain_text(cause)
        expect(box(page)).to_have_value(ARTICLE)
    upload(page, "llama.txt", other.encode("utf-16"))
    expect(page.locator(".ek-article")).to_have_text(other)
    goat.click()
    page.get_by_role("button", name="Yours: Llamas").click()
    expect(box(page)).to_have_value(other)


def test_a_summary_and_a_pasted_article_outlast_a_reload_and_a_crash(
    page, alone, server, monkeypatch
):
    summarize(page, ARTICLE)
    summary = page.locator(".ek-summary").inner_text()
    monkeypatch.setattr(catalogue, "load", lambda name: pytest.fail("it was run again"))
    box(page).fill("Not summarised yet.")
    page.reload()
    expect(box(page)).to_have_value("Not summarised yet.")
    expect(page.locator(".ek-summary")).to_have_text(summary)
    expect(page.locator(".sm-badge")).to_contain_text("Out of date")

    page.goto(f"{server}?tab=summarize&example={EXAMPLES[1].name}")  # a link takes its place
    expect(box(page)).to_have_value(EXAMPLES[1].text)
    page.get_by_role("button", name="Yours: Not summarised").wait_for()
    box(page).fill("Typed before the crash.")
    page.locator(".ui-kept:not([aria-busy])").wait_for()
    crashed, page = page, alone("summarize", beside=page)
    crashed.close()  # with no event that its scripts could act on
    expect(box(page)).to_have_value("Typed before the crash.")

    other = alone("summarize", beside=page)
    box(other).fill("In a second window.")
    expect(page.locator(".ui-kept")).to_contain_text("Another window’s work is now kept")
    other.once("dialog", lambda dialog: dialog.accept())
    with other.expect_navigation(wait_until="load", url=lambda url: "example" not in url):
        button(other, "Forget my work").click()
    expect(box(other)).to_have_value(EXAMPLES[0].text)
    expect(
        other.locator(".ui-kept, #examples :text('Yours')").locator("visible=true")
    ).to_have_count(0)


@pytest.mark.parametrize("refused", ["IDBFactory.prototype.open", "IDBObjectStore.prototype.put"])
def test_where_storage_is_refused_or_full_the_page_says_so_and_asks_before_a_reload(page, refused):
    page.add_init_script(f"{refused} = () => {{ throw new DOMException('Refused') }}")
    page.reload()
    box(page).click()
    box(page).fill(ARTICLE)
    expect(page.locator(".ui-kept")).to_contain_text("refuses to keep your work")
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    expect(box(page)).to_have_value(ARTICLE)


def test_refusals_are_plain_keep_the_text_and_need_no_model(page, loading):
    for text, message in [
        ("", "The article is empty"),
        ("Only five words stand here.", "too short to summarise: it has 5 words"),
        ("word " * (MAX_CHARACTERS // 5) + "!", "100,001 characters"),
    ]:
        submit(page, text)
        expect(page.locator("#message [role=alert]")).to_contain_text(message)
        assert box(page).input_value() == text


def test_markup_stays_text(page):
    summarize(page, "<img src=x onerror=alert(1)> <b>Goat</b> ${1+1} {{x}} </script> 🐐 " + ARTICLE)
    assert page.locator("#player img, .ek-article b, .ek-summary *").count() == 0
    upload(page, "${1+1}&lt;.txt", b"%PDF-1.7")
    expect(page.locator("#message [role=alert]")).to_contain_text("binary")


def test_visitors_do_not_see_each_other(alone, server):
    first, second = alone("summarize"), alone("summarize")
    other = ARTICLE.replace("goat", "llama")
    submit(first, ARTICLE)
    summarize(second, other)
    expect(first.locator(".ek-article")).to_have_text(ARTICLE)
    assert "llama" not in first.content()
    assert "Brennford" not in httpx.get(server).text + alone("summarize").content()


def test_on_a_phone_the_box_is_one_tap_away_and_in_a_room_the_draft_is_large(visit):
    page = visit(viewport={"width": 360, "height": 640})
    expect(button(page, "Paste your own article")).to_be_in_viewport(ratio=1)
    button(page, "Paste your own article").click()
    expect(box(page)).to_be_focused()
    expect(box(page)).to_be_in_viewport()
    expect(box(page)).to_have_value("")
    summarize(page, ARTICLE)
    expect(page.get_by_label("Edit step")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.set_viewport_size({"width": 1920, "height": 1080})
    size = "parseFloat(getComputedStyle(document.querySelector('.ek-draft .ek-word')).fontSize)"
    page.wait_for_function(f"{size} >= 28")


def test_the_api_waits_for_the_model_and_returns_the_trace(server, loading):
    job = Client(server, verbose=False).submit(ARTICLE, api_name="/summarize")
    with pytest.raises(TimeoutError):
        job.result(timeout=0.5)
    loading.set()
    trace = Trace.model_validate(job.result(timeout=120))
    assert (trace.model, trace.text, trace.summary) == ("en-rewrite", ARTICLE, run(ARTICLE).summary)


def test_the_api_names_bad_input_and_hides_the_pages_own_events(server):
    client = Client(server, verbose=False)
    for article, message in [("Too short.", "too short"), (7, "must be a string")]:
        with pytest.raises(AppError, match=message):
            client.predict(article, api_name="/summarize")
    routes = set(httpx.get(f"{server}gradio_api/info").json()["named_endpoints"])
    assert "/summarize" in routes and routes <= {"/summarize", "/score", "/compare"}


def test_boilerplate_is_grey_and_a_caution_stands_above_the_summary(page):
    review = " I saw the goat, and my train was late, so I walked. I blame the zoo."
    summarize(page, f"By Ana Ide\n{ARTICLE}{review}\nSubscribe for $1 a week.")
    expect(page.locator(".ek-set-aside")).to_have_text(["By Ana Ide", "Subscribe for $1 a week."])
    caution, summary = page.locator(".ek-result [role=note]"), page.locator(".ek-summary")
    expect(caution).to_contain_text("opinion piece")
    assert caution.bounding_box()["y"] < summary.bounding_box()["y"]


def test_an_abstract_is_offered_its_model(page):
    offer = page.get_by_role("button", name="Summarize with ko-paper")
    expect(offer).to_be_hidden()
    summarize(
        page,
        "본 연구는 항로의 깊이가 여객선의 결항에 미치는 영향을 분석하였다. "
        "남해안 항구 열두 곳의 십 년치 운항 기록을 수집하여 수심과 비교하였다. "
        "수심이 오 미터보다 얕은 항구는 결항이 두 배 많았다."
        " 준설을 마친 항구에서는 이듬해 결항이 절반으로 줄었다.",
    )
    offer.click()
    expect(page.locator(".ek-result .ek-notes")).to_contain_text("Made by ko-paper")
    expect(offer).to_be_hidden()
    expect(page.locator(".ek-result [role=note]")).to_have_count(0)
