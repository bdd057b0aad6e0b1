"""The Results tab says what its figures show."""

from itertools import combinations

from playwright.sync_api import expect

from app.tabs.published import PUBLISHED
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

    charts = page.locator(".ui-chart").evaluate_all("(all) => all.map((chart) => chart.data)")
    assert len(charts) == 4
    assert charts[0][0]["x"] == [record["median_ms"] / 1000 for record in measured("speed")]
    for series in (series for chart in charts for series in chart):
        assert len(series["x"]) == len(series["y"]) > 0
        assert ("#7f8aa3" in str(series)) == ("published" in series.get("name", "")), "grey"


def test_the_caveats_still_hold_for_the_result_files():
    assert all(shortfall(name) > 0 for name in ("news", "rewrite", "headline"))
    for name, rule_wins in {"rewrite": True, "headline-paper": False}.items():
        own = [record for record in measured(name) if record["model"].startswith("en-")]
        best = max(own, key=lambda record: score(record, "rouge1"))
        assert bool(best.get("unedited")) == rule_wins, name
