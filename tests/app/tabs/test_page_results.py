"""The Results tab says what its figures show."""

from itertools import combinations

from playwright.sync_api import expect

from app.tabs.charts import GREY
from app.tabs.published import PUBLISHED
from app.tabs.results.charts import CHARTS
from app.tabs.results.records import WORDS, by_corpus, measured, score, shortfall
from app.tabs.results.tables import TABLES


def test_it_opens_on_a_paragraph_and_has_each_tables_caveat_and_each_points_name(server, new_page):
    page = new_page(viewport={"width": 360, "height": 700})
    page.goto(f"{server}?tab=results")
    expect(page.locator("#results p").first).to_have_text(WORDS["opening"])
    expect(page.locator("#results .caveat")).to_have_count(len(TABLES))
    names, labels = [*by_corpus(), *PUBLISHED["overlap"]], page.locator(".annotation-text")
    expect(labels).to_have_count(len(names))
    assert sorted(labels.all_text_contents()) == sorted(names)
    heights = labels.evaluate_all("(all) => all.map((label) => label.getBoundingClientRect().y)")
    assert all(abs(a - b) >= 12 for a, b in combinations(heights, 2))


def test_grey_is_only_for_what_was_published():
    for chart in CHARTS.values():
        for trace in chart().data:
            assert (GREY in str(trace.to_plotly_json())) == ("published" in (trace.name or ""))


def test_the_caveats_still_hold_for_the_result_files():
    assert all(shortfall(name) > 0 for name in ("news", "rewrite", "headline"))
    for name, rule_wins in {"rewrite": True, "headline-paper": False}.items():
        own = [record for record in measured(name) if record["model"].startswith("en-")]
        best = max(own, key=lambda record: score(record, "rouge1"))
        assert bool(best.get("unedited")) == rule_wins, name
