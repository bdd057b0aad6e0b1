"""The Compare tab, `/score` and `/compare`, used as a visitor would, with KoBART out of reach."""

import csv
import json
import re
import shutil
import threading

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

import editksum
from app.tabs.compare import calls, corpus, example
from app.tabs.compare.board import make_card, offered
from core.errors import ModelUnavailable
from core.evaluation.comparison import DEFAULT_MODELS, Comparison
from core.metrics import faithfulness
from core.metrics.settings import ENTAILMENT, REFERENCE_FREE
from core.metrics.terms import find_terms
from core.paths import ASSETS, CHECKPOINTS
from core.summarizers.lead import Lead
from core.summarizers.seq2seq.names import setting_of

KOBART, EDITORS = DEFAULT_MODELS["ko"][:3], DEFAULT_MODELS["ko"][3:]
KOREAN, BEES = (  # their first three paragraphs
    "\n\n".join((ASSETS / "summarize" / f"{name}.txt").read_text("utf-8").split("\n\n")[:3])
    for name in ("library", "bees")
)
MARKUP = '<img src=x onerror="console.error(1)"> “ﬁne” <b>bees</b> & gardens’'


@pytest.fixture(scope="module", autouse=True)
def without_korean_entailment():
    load = faithfulness.load_entailment

    def english_only(name):
        if name != ENTAILMENT["en"]:
            raise ModelUnavailable("It is left out of these tests, for its size.")
        return load(name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(faithfulness, "load_entailment", english_only)
        yield


@pytest.fixture(autouse=True)
def no_kobart(monkeypatch, tmp_path):
    for name in KOBART:
        monkeypatch.setenv(setting_of(name), str(tmp_path / "nowhere"))


@pytest.fixture
def gate(monkeypatch):
    """Holds `lead` on an article that ends in "Wait." until the event is set."""
    opened, summarize = threading.Event(), Lead.summarize

    def held(self, text, settings):
        if text.endswith("Wait."):
            opened.wait()
        return summarize(self, text, settings)

    monkeypatch.setattr(Lead, "summarize", held)
    yield opened
    opened.set()


def open_tab(page):
    page.get_by_role("tab", name="Compare").click()
    page.locator("#board .cmp-card").first.wait_for()
    return page


def box(page):
    return page.get_by_label("Article to compare on")


def compare(page, text):
    box(page).fill(text)
    page.get_by_role("button", name="Compare", exact=True).click()


def card(page, name):
    return page.locator(f'.cmp-card[data-model="{name}"]')


def upload(page, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a corpus").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def download(page):
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download CSV").click()
    assert re.fullmatch(r"(corpus\.jsonl|a\.csv)-comparison\.csv", saved.value.suggested_filename)
    assert saved.value.path().read_bytes().startswith(b"\xef\xbb\xbf")
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_recording_is_fresh():
    recorded, live = example.recorded(), example.run()
    stale = "the recording is stale: run `make examples`"
    assert [c.model for c in recorded] == [*EDITORS, "reference"], stale
    for old, new in zip(recorded, live, strict=True):
        assert (old.summary, old.terms) == (new.summary, new.terms), stale
        assert old.scored.keyphrases == new.scored.keyphrases, stale
        assert old.scored.claims and bool(old.trace) == bool(new.trace), stale
        scores = {name: value for name, value in new.scored.scores.items() if value is not None}
        assert {name: old.scored.scores[name] for name in scores} == pytest.approx(
            scores, abs=0.05
        ), stale


def test_every_noun_of_the_example_has_its_english():
    worked = example.example()
    assert {term.text for term in find_terms(worked["article"], "ko")} == set(worked["nouns"])


def test_it_opens_on_the_recording_and_fits_a_phone(server, new_page):
    page = new_page(viewport={"width": 360, "height": 700})
    page.goto(f"{server}?tab=compare")
    expect(page.locator(".cmp-summary")).to_have_text([c.summary for c in example.recorded()])
    expect(page.locator("#board .cmp-absent b")).to_have_text(list(KOBART))
    cards, absent = (
        page.locator(part).last.bounding_box() for part in (".cmp-card", "#board .cmp-absent")
    )
    assert cards["y"] < absent["y"] and "make " not in page.locator("#board").inner_text()
    expect(page.locator(".cmp-bars .barlayer .point")).to_have_count(4 * len(REFERENCE_FREE))
    expect(page.locator(".cmp-heat tbody td")).to_have_count(36)
    expect(page.locator("#corpus-report")).to_contain_text("Table III, as published")
    assert example.warm_up.called
    card(page, EDITORS[0]).get_by_role("button", name="Watch its edits").click()
    expect(page.locator("#compare dialog .ek-summary")).to_have_text(example.recorded()[0].summary)
    page.get_by_role("button", name="Close").click()
    page.get_by_text("The example in English").click()
    expect(page.locator("#gloss")).to_contain_text("The city of Haesol")
    compare(page, BEES)
    expect(card(page, "lead").locator(".cmp-summary")).to_be_visible()
    assert page.evaluate("scrollY") > 0, "the cards are brought into view"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_pasted_korean_article_gets_three_scored_variants(alone):
    page = alone("compare")
    compare(page, KOREAN)
    for name in EDITORS:
        expect(card(page, name).locator("h3 b")).to_have_count(len(REFERENCE_FREE))
    entry = Comparison(KOREAN).entry(name)
    expect(card(page, name).locator(".cmp-summary")).to_have_text(entry.summary)
    scores = ["undefined" if v is None else f"{v:.1f}" for v in entry.scored.scores.values()]
    expect(card(page, name).locator("h3 b")).to_have_text(scores)
    expect(page.locator("#board .cmp-absent li")).to_contain_text(list(map(setting_of, KOBART)))
    expect(page.locator(".cmp-card")).to_have_count(3)  # the example's reference is gone
    expect(page.get_by_label("Reference summary")).to_have_value("")

    page.reload()
    expect(box(page)).to_have_value(KOREAN)
    card(page, name).get_by_role("button", name="Watch its edits").click()
    expect(page.locator("#compare dialog .ek-summary")).to_have_text(entry.summary)
    expect(page.locator("#compare dialog .ek-result")).to_contain_text(f"Made by {name}.")
    page.keyboard.press("Escape")

    compare(page, " ")
    expect(page.locator("#compare-message")).to_contain_text("The article is empty")
    expect(page.locator(".cmp-card")).to_have_count(0)
    expect(page.locator(".cmp-bars, .ek-player")).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Example", exact=True).click()
    expect(page.locator(".cmp-summary")).to_have_text([c.summary for c in example.recorded()])


def test_it_takes_over_the_article_but_never_wipes_a_visitors_summary(visit, gate):
    page = visit()
    page.locator("#article textarea").fill(f"{BEES} Wait.")
    open_tab(page)
    expect(box(page)).to_have_value(f"{BEES} Wait.")
    expect(card(page, "en-rewrite").locator("h3 b")).to_have_count(len(REFERENCE_FREE))
    expect(card(page, "lead")).to_contain_text("Working…")
    gate.set()
    expect(card(page, "lead").locator("h3 b")).to_have_count(len(REFERENCE_FREE))

    page.get_by_label("Your own summary").fill(MARKUP)
    page.get_by_label("Reference summary").fill("It is so.")
    page.get_by_label("Hold every model to one length").uncheck()
    expect(card(page, "candidate").locator(".cmp-summary")).to_have_text(MARKUP)
    expect(card(page, "candidate").locator(".cmp-summary mark").first).to_have_text("bees")
    expect(page.get_by_role("button", name="Watch its edits")).to_have_count(1)
    expect(card(page, "candidate").locator("tbody th")).to_have_count(5)
    expect(card(page, "reference").locator("[data-metric=coverage] b")).to_have_text("undefined")
    expect(card(page, "reference")).to_contain_text("Max Sum, MMR: undefined, because")
    expect(page.locator("#board")).not_to_contain_text("keybertscore_")
    expect(card(page, "candidate").locator(".ui-flags")).to_contain_text("unsupported number")
    claim = card(page, "lead").locator(".cmp-claim").first
    claim.locator("summary").press("Enter")
    expect(claim.locator("blockquote").first).to_be_visible()
    expect(claim.locator("blockquote").first).to_contain_text(BEES[:30])
    expect(page.locator(".cmp-caption")).to_contain_text("its own length")

    page.get_by_role("tab", name="Summarize").click()
    page.locator("#article textarea").fill(BEES)
    open_tab(page)
    expect(page.locator("#compare-message")).to_contain_text("has another article")
    for name in ("Example", "From Summarize"):  # each asks, and is refused
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_label("Your own summary")).to_have_value(MARKUP)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="From Summarize").click()
    expect(box(page)).to_have_value(BEES)
    expect(page.locator(".cmp-summary")).to_have_count(2)


def test_a_corpus_gives_the_tables_and_can_be_cancelled(server, new_page, gate):
    page = new_page()
    page.goto(f"{server}?tab=compare")
    progress = page.locator("#corpus .ui-progress")
    upload(page, "big.csv", "text\n" + "word\n" * (corpus.MAX_ARTICLES + 1))
    expect(page.locator("#corpus [role=alert]")).to_contain_text("the limit is 1,000")

    rows = [
        {"id": MARKUP, "text": BEES, "references": ["No.", "Bees live."], "by": "-5.2"},
        {"id": f"bad {MARKUP}", "text": ""},
        {"id": "held", "text": f"{BEES} Wait.", "summary": "Bees like gardens."},
        {"id": "last", "text": BEES, "summary": "It is so."},
    ]
    upload(page, "corpus.jsonl", "\n".join(map(json.dumps, rows)))
    expect(progress).to_contain_text("2 of 4 articles")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_disabled()
    gate.set()
    expect(progress).to_contain_text("Stopped after 3 of 4")
    stopped = download(page)
    lines = [(row["model"], row["by"]) for row in stopped]
    models = DEFAULT_MODELS["en"] + ("reference",)
    assert lines == [(model, by) for by in ("-5.2", "") for model in models] + [("", "")] * 2
    assert (stopped[-1]["id"], stopped[-1]["notes"]) == ("last", "Not run yet.")
    page.reload()
    expect(page.locator(".cmp-table").first).to_contain_text("corpus.jsonl, with 1 not run yet")

    page.get_by_role("button", name="Continue").click()
    expect(progress).to_contain_text("Finished 4 of 4")
    expect(page.locator(".cmp-table")).to_have_count(4)
    expect(page.locator("#corpus-report")).to_contain_text(f"Row bad {MARKUP}")
    leads = [float(row["coverage"]) for row in download(page) if row["model"] == "lead"]
    expect(page.locator(".cmp-table tbody tr").nth(1)).to_contain_text(f"{sum(leads) / 3:.1f}")
    expect(page.locator(".cmp-table tbody tr").nth(2)).to_contain_text(
        "n = 1"
    )  # two have no phrase
    page.get_by_label("Article by article").select_option("Faithfulness")
    expect(page.locator("#corpus-graph .g-ytitle")).to_have_text("Faithfulness")
    expect(page.locator("#corpus-graph .scatterlayer .point")).to_have_count(9)

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.get_by_role("button", name="Run again").click()
    with page.expect_event("dialog"):
        upload(page, "new.csv", "text\nBees live.")
    assert asked == ["This replaces the results of corpus.jsonl. Go on?"] * 2
    expect(page.locator(".cmp-table .ui-hint").first).to_have_text("corpus.jsonl")


def test_a_corpus_outlasts_a_cut_connection_and_warns_of_its_language(server, browser, gate):
    with browser.new_page() as page:  # not `new_page`, as a cut is an error in the console
        page.set_default_timeout(60_000)
        page.goto(f"{server}?tab=compare")
        progress = page.locator("#corpus .ui-progress")
        french = "Les abeilles des villes vivent plus longtemps que celles des champs voisins. " * 4
        upload(page, "a.csv", f"text\n{french}\n{french}Wait.\n{french}")
        expect(progress).to_contain_text("1 of 3 articles")
        page.route("**/component_server/**", lambda route: route.abort())
        gate.set()
        expect(progress).to_contain_text("The server is away")
        page.unroute("**/component_server/**")
        expect(progress).to_contain_text("Finished 3 of 3")
        report = page.locator("#corpus-report")
        expect(report).to_contain_text("3 summaries (en-rewrite): This model knows only English")
        assert [row["id"] for row in download(page)] == list("112233")


def test_a_checkpoint_of_ones_own_is_offered_and_compared(tmp_path, monkeypatch):
    shutil.copytree(CHECKPOINTS / "en-news", tmp_path / "my-model")
    (tmp_path / "en-critic").symlink_to(CHECKPOINTS / "en-critic")
    for module in ("core.summarizers.catalogue", "core.model.config"):
        monkeypatch.setattr(f"{module}.CHECKPOINTS", tmp_path)
    assert "my-model" in offered("en") and "my-model" not in offered("ko")
    [line] = corpus.compare_article({"row": {"text": BEES}, "choices": {"models_en": ["my-model"]}})
    own = make_card(Comparison(BEES), "my-model")
    assert (line["model"], line["summary"]) == ("my-model", own.summary)
    assert "my-model" in calls.opening({})["descriptions"] and own.trace.model == "my-model"


def test_the_api_scores_and_compares(server):
    client = Client(server, verbose=False)
    scored = client.predict(BEES, "City bees live longer.", api_name="/score")
    assert scored == editksum.score(BEES, "City bees live longer.").model_dump(mode="json")
    several = client.predict(BEES, "Bees live.", ["Rain fell.", "Bees live."], api_name="/score")
    assert several["scores"]["rouge1"] == 100
    rows = client.predict(KOREAN, api_name="/compare")
    assert tuple(row["model"] for row in rows if "unavailable" in row) == KOBART
    assert tuple(row["model"] for row in rows if "scores" in row) == EDITORS
    lead, _ = client.predict(BEES, "lead", "City bees live longer.", api_name="/compare")
    assert lead["scores"]["rouge1"] > 0


def test_the_api_takes_only_catalogue_names_and_names_bad_input(server, tmp_path):
    client = Client(server, verbose=False)
    for name in (str(tmp_path), "checkpoints/en-news", "../checkpoints/en-news"):
        with pytest.raises(AppError, match="has no model"):
            client.predict(BEES, name, api_name="/compare")
    for article, cause in [(" ", "is empty"), (7, "must be a string")]:
        with pytest.raises(AppError, match=cause):
            client.predict(article, "A summary.", api_name="/score")
