import csv

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="console.error(1)">'
SHORT = "A ferry ran aground, and tugs had freed it by noon on Monday."
LONG = "Ninety people were aboard the ferry when it ran aground off the wall on Monday. " * 3


def give(page, button, path, **row):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([row, row.values()])
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button, exact=True).click()
    chooser.value.set_files(path)


def test_inspect_asks_for_the_column_and_takes_no_draft_unasked(alone, tmp_path):
    page = alone("inspect")
    tab = page.locator("#inspect")
    tab.get_by_label("Model", exact=True).select_option("lead")
    notes, run = tab.get_by_role("note"), tab.get_by_role("button", name="Run with these columns")

    give(page, "Run a corpus", tmp_path / "a.csv", **{MARKUP: LONG, "keywords": "sea"})
    expect(notes).to_have_text("Choose the column of a.csv for “Article”.")
    expect(run).to_be_disabled()
    tab.locator(".ui-columns").get_by_label("Article", exact=True).select_option(MARKUP)
    expect(notes).to_have_count(0)
    expect(tab.get_by_label("Starting words", exact=True)).to_have_value("")
    run.click()
    expect(tab.locator(".ui-progress")).to_contain_text("Finished 1 of 1 article.")
    expect(tab.locator(".in-summary")).to_contain_text("Ninety people")


def test_compare_asks_about_a_longer_column_and_runs_with_the_one_picked(alone, tmp_path):
    page = alone("compare")
    tab = page.locator("#corpus")
    notes = tab.get_by_role("note")
    again = tab.get_by_role("button", name="Run again")

    def pick(label, name):
        picker = tab.locator(".ui-columns").get_by_label(label, exact=True)
        picker.select_option(name)
        expect(picker).to_be_focused()  # which it is once the file has been read again

    give(page, "Upload a corpus", tmp_path / "a.csv", story=LONG)
    expect(notes).to_have_text("Choose the column of a.csv for “Article”.")
    expect(again).to_be_disabled()

    give(page, "Upload a corpus", tmp_path / "b.csv", **{"text": SHORT, MARKUP: LONG})
    expect(notes).to_have_text("Choose the column of b.csv for “Article”.")
    pick("Article", MARKUP)
    expect(notes).to_be_hidden()
    pick("Reference", "text")
    tab.get_by_role("button", name="Run with these columns").click()
    expect(page.locator("#corpus-report .cmp-table")).to_have_count(4)
