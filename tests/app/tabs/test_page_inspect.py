"""The Inspect tab, used as a researcher would."""

import csv
import json
import re
import threading

import pytest
from edited_trace import ALLEGED, edited
from playwright.sync_api import expect

from app.tabs.inspect import example
from core.errors import ModelUnavailable
from core.inspection.history import histories
from core.inspection.inspection import inspect_trace
from core.inspection.runs import Run, read_run
from core.paths import ROOT
from core.summarizers import catalogue
from core.summarizers.lead import Lead

ROWS = {row.id: row for row in example.recorded().rows}
RELEASED = ROOT / "tests" / "stored" / "run-1.json"
MARKUP = '<img src=x onerror="console.error(1)"> <b>bold</b>'


@pytest.fixture
def page(alone):
    return alone("inspect").locator("#inspect")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def give(page, name, path):
    with page.page.expect_file_chooser() as chooser:
        press(page, name)
    chooser.value.set_files(path)


def take(page, name, path):
    with page.page.expect_download() as download:
        press(page, name)
    download.value.save_as(path)
    return path


def ids(page):
    return page.locator(".in-table tbody .in-open")


def run_corpus(page, path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    give(page, "Run a corpus", path)


def test_a_words_history_by_mouse_and_keyboard(server, new_page):
    page = new_page().locator("#inspect")
    page.page.goto(f"{server}?tab=inspect")
    row, final, word = next(
        (row, final, word)
        for row in ROWS.values()
        if (final := [token.id for step in row.trace.steps[-1:] for token in step.tokens])
        for word in histories(row.trace)
        if word.id in final and word.start is not None and word.decisions[0].runners_up
    )
    page.locator(f".in-open[title={row.id}]").click()
    expect(page.locator(".in-summary .in-prose")).to_have_text(row.summary)
    expect(page.locator(".in-steps .scatterlayer .point")).to_have_count(3 * len(row.trace.steps))
    inserted, rival = word.decisions[0], word.decisions[0].runners_up[0]
    page.locator(".in-summary .in-pick").nth(final.index(word.id)).click()
    expect(page.locator(".in-origin mark")).to_have_text(word.text)
    decisions = page.locator(".in-decisions > li")
    expect(decisions).to_have_count(len(word.decisions))
    shown = float(decisions.first.locator("b").first.inner_text())
    assert shown == pytest.approx(inserted.probability, abs=0.0051)
    expect(decisions.first).to_contain_text(f"or “{rival.text}”" if rival.text else "or nothing")

    first, second = row.trace.steps[0].tokens[:2]
    page.locator(".ek-tick").first.click()
    page.locator(f".ek-draft [data-id='{first.id}']").click()
    expect(page.locator(".in-subject")).to_have_text(first.text)
    expect(decisions.first).to_contain_text("Keyword, with score")
    page.page.keyboard.press("ArrowDown")
    expect(page.locator(".in-subject")).to_have_text(second.text)


def test_a_bar_of_the_totals_filters_the_table(page):
    flagged = [row.id for row in ROWS.values() if "negation" in {flag.kind for flag in row.flags}]
    bar = page.locator(".in-bar", has_text="negation")
    expect(bar).to_have_text(f"negation{len(flagged)}")
    bar.press("Enter")
    expect(ids(page)).to_have_text(flagged)
    page.page.keyboard.press("Enter")
    expect(ids(page)).to_have_count(len(ROWS))


def test_a_flag_takes_the_player_to_its_edit_and_the_run_counts_it(page, tmp_path):
    rows = [inspect_trace(name, edited(*ALLEGED), None, full=False) for name in ("new", "old")]
    rows[1].flags = [rows[1].flags[0].model_copy(update={"kind": "splice", "edit": None})]
    Run(rows=rows).save(tmp_path / "run.json")
    give(page, "Open a run", tmp_path / "run.json")
    expect(page.locator(".in-summary .ui-flags")).to_contain_text("deleted “allegedly”")
    press(page, "Show the edit")
    expect(page.locator(".in-playing [data-op]").first).to_have_attribute("data-op", "delete")
    expect(page.locator(".in-playing .ek-stage .ek-lit")).to_have_text("allegedly")
    expect(page.locator(".in-bar", has_text="splice")).to_have_text("splice1")
    page.locator(".in-bar", has_text="deletion1").click()
    expect(ids(page)).to_have_text(["new"])


def test_the_keyboard_keeps_its_position_as_rows_open(page):
    names = list(ROWS)
    page.get_by_label("Next row").focus()
    for name in names[1:3]:
        page.page.keyboard.press("Enter")
        expect(page.locator(".in-rowhead h2")).to_have_text(f"Row {name}")
    ids(page).last.press("Enter")
    expect(page.locator("tr[aria-current] .in-open")).to_have_text(names[-1])
    expect(ids(page).last).to_be_focused()


def test_an_intervention(page):
    row = ROWS["painting"]
    first = row.trace.steps[0].tokens[0]
    press(page, "painting")
    expect(page.locator(".in-summary .in-prose")).to_have_text(row.summary)
    page.get_by_label("Add words").fill("zebra")
    page.page.keyboard.press("Enter")
    page.locator(".in-token.ek-fill").press("Enter")
    expect(page.locator(".in-token").last).to_be_focused()

    for added in ["granddaughter", "noticed", "signature"]:
        page.locator(".in-intervene .ek-article").get_by_text(added, exact=True).click()
    page.get_by_label("Add words").fill("varnish")
    page.locator(".in-token").first.click()
    press(page, "Resume from this draft")
    theirs, ours = (page.locator(".in-outcome .in-side").nth(i) for i in range(2))
    expect(ours).to_contain_text(f"“signature”, “varnish”; dropped “{first.text}”")
    expect(ours.locator("ins", has_text="signature")).to_be_visible()
    expect(theirs.locator(".in-prose")).to_have_text(row.summary)
    expect(page.locator(".in-fates li")).to_have_count(5)
    fate = page.locator(".in-fates li", has_text="signature")
    expect(fate).to_contain_text(re.compile("is in the summary|The model wrote it again"))
    means = page.locator(".in-totals .ek-facts").text_content()
    page.get_by_role("button", name="Keep it as a row").evaluate("(b) => (b.click(), b.click())")
    expect(page.locator(".in-rowhead h2")).to_have_text("Row painting (2)")
    expect(page.locator(".ek-draft")).to_contain_text("signature")
    expect(page.locator(".in-rowhead").get_by_label("Tags")).to_have_value("")
    expect(page.locator(".in-title")).to_contain_text(f"{len(ROWS)} rows · 1 “What if?” row")
    expect(page.locator(".in-totals .ek-facts")).to_have_text(means)
    page.page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete the row")
    expect(ids(page)).to_have_text(list(ROWS))


def test_what_if_pins_by_mouse_and_bans_by_keyboard_and_a_kept_row_says_so(page):
    row = ROWS["painting"]
    press(page, "painting")
    expect(page.locator(".in-summary .in-prose")).to_have_text(row.summary)
    words = page.locator(".in-intervene [role=checkbox]")
    last = row.trace.steps[-1].tokens
    kept = [t.text for t in row.trace.steps[0].tokens if t in last and t.text.islower()]
    pin = next(
        w for w in reversed(words.all_text_contents()) if len(w) > 4 and w not in row.summary
    )
    ban = kept[-1]
    press(page, "pin it")
    words.get_by_text(pin, exact=True).last.click()
    press(page, "ban it")
    words.get_by_text(pin, exact=True).last.focus()
    spelled = words.all_text_contents()
    away = spelled.index(ban) - max(i for i, word in enumerate(spelled) if word == pin)
    for key in [*["ArrowRight" if away > 0 else "ArrowLeft"] * abs(away), "Space"]:
        page.page.keyboard.press(key)
    expect(page.locator(".in-token[data-picked=ban]").first).to_have_text(ban)
    press(page, "Resume from this draft")
    ours = page.locator(".in-outcome .in-side").last
    expect(ours).to_contain_text(f"From step 1: pinned “{pin}”; banned “{ban}”.")
    summary = re.findall(r"[\w-]+", ours.locator(".in-prose").inner_text().lower())
    assert pin.lower() in summary and ban not in summary

    press(page, "Keep it as a row, and play it")
    page.locator(".ek-draft .ek-pinned").click()
    expect(page.locator(".in-history")).to_contain_text("A pin, not the model, keeps it.")
    page.locator(".ek-bin .ek-banned").first.click()
    expect(page.locator(".in-history")).to_contain_text("A ban, not the model, deletes it.")


def test_a_corpus_through_notes_save_and_load(page, tmp_path, monkeypatch):
    ferry, final = ROWS["ferry"], ROWS["final"]
    wrong = f"A ferry carrying 9 people. {MARKUP}"
    corpus = [
        {"ID": "cup", "Text": final.trace.text, "Summary": final.reference},
        {"ID": MARKUP, "Text": ferry.trace.text, "Summary": ferry.reference, "Candidate": wrong},
        {"ID": "short", "Text": "Too short."},
    ]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, corpus)), encoding="utf-16")
    give(page, "Run a corpus", tmp_path / "news.jsonl")
    expect(page.locator(".ui-progress")).to_contain_text("Finished 3 of 3 articles.")
    expect(page.locator(".in-problems")).to_contain_text("Row short: The article is too short")
    press(page, "ROUGE-1")
    expect(ids(page)).to_have_text([MARKUP, "cup"])
    page.get_by_label("Flag", exact=True).select_option("unsupported_number")
    expect(ids(page)).to_have_text([MARKUP])
    ids(page).click()
    expect(page.locator(".in-summary .in-flagged").get_by_text("9", exact=True)).to_be_visible()
    page.get_by_label("Tags").fill("number, to check")
    page.get_by_label("Note", exact=True).fill("=214명이 맞다")

    with take(page, "Export CSV", tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [line["note"] for line in csv.DictReader(file)] == ["", "'=214명이 맞다", ""]
    saved = take(page, "Save the run", tmp_path / "news.run.json")
    run = read_run(saved)
    assert run.rows[1].tags == ["number", "to check"]
    assert run.rows[0].blame.oracle.scores["rouge1"] > 0

    monkeypatch.setattr(catalogue, "load", lambda name: pytest.fail("a model was asked for"))
    page.get_by_label("Tags").fill("number, to check, kept")
    page.page.reload()
    expect(ids(page)).to_have_text(["cup", MARKUP])
    assert read_run(take(page, "Save the run", tmp_path / "kept.json")).rows == [
        run.rows[0],
        run.rows[1].model_copy(update={"tags": ["number", "to check", "kept"]}),
    ]
    page.page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Forget my work")
    expect(page.locator(".in-title h2")).to_have_text(example.recorded().name)
    (tmp_path / "later.json").write_text(json.dumps({"kind": "editksum-run", "format": 2}))
    give(page, "Open a run", tmp_path / "later.json")
    expect(page.get_by_role("alert")).to_contain_text("a run of format 2")
    expect(ids(page)).to_have_count(len(ROWS))
    give(page, "Open a run", saved)
    expect(page.locator(".in-summary .in-prose")).to_have_text(run.rows[0].summary)
    page.get_by_label("Tag", exact=True).select_option("to check")
    ids(page).click()
    expect(page.get_by_label("Note", exact=True)).to_have_value("=214명이 맞다")

    example.recorded().save(tmp_path / "examples.json.gz")
    give(page, "Compare with…", tmp_path / "examples.json.gz")
    expect(page.locator(".in-pairs .in-open")).to_have_text([MARKUP, "cup"])
    partners = [f"Row {name}" for name in (MARKUP, "ferry", "cup", "final")]
    expect(page.locator(".in-pairs .in-partner")).to_have_text(partners)

    give(page, "Run a corpus", saved)
    expect(page.get_by_role("alert")).to_contain_text("is a saved run, and not a corpus")
    run_corpus(page, tmp_path / "blank.jsonl", [{"text": ""}])
    expect(page.get_by_role("alert")).to_contain_text("No row can be run")
    expect(page.locator(".in-title h2")).to_have_text("news")

    give(page, "Open a run", RELEASED)
    expect(page.locator(".in-summary .in-prose")).to_have_text(read_run(RELEASED).rows[0].summary)
    expect(page.locator(".in-evidence")).to_have_count(0)
    give(page, "Compare with…", RELEASED)
    expect(page.locator(".in-difference")).to_contain_text("2 have the same summary")


def test_a_sentence_lights_its_passages_and_own_columns_filter_and_group(page, tmp_path):
    text, lines = (
        "🚢 The ferry sank. Seals swam by. Tugs came on Monday.",
        "- Tugs came on Monday.\n- The ferry sank.",
    )
    rows = [
        {"id": "a", "text": text, "candidate": lines, MARKUP: "x", "rating": "5"},
        {
            "id": "b",
            "text": text,
            "candidate": "Seals bought the ferry.",
            MARKUP: "y",
            "rating": "10",
        },
        {"id": "c", "text": text, "candidate": "Seals swam by.", MARKUP: "x", "rating": "2"},
    ]
    run_corpus(page, tmp_path / "systems.jsonl", rows)
    expect(page.locator(".ui-progress")).to_contain_text("Finished 3 of 3")
    summary, lit = page.locator(".in-summary .in-prose"), page.locator(".in-passage")
    expect(summary).to_have_js_property("innerText", lines)
    page.locator(".in-claim").first.click()
    expect(lit).to_have_text(["Tugs came on Monday."])
    page.page.keyboard.press("Tab")
    expect(lit).to_contain_text(["The ferry sank."])
    press(page, "b")
    expect(page.locator(".in-verdict")).to_contain_text("not supported")

    page.get_by_label("Group by").select_option(label=MARKUP)
    groups = page.locator(".in-groups tbody tr")
    expect(groups.first.locator("th, td")).to_contain_text(["x", "candidate", "2", "100.0"])
    groups.first.click()
    expect(ids(page)).to_have_text(["a", "c"])
    press(page, "Clear filters")
    press(page, "rating")
    expect(ids(page)).to_have_text(["c", "a", "b"])
    page.get_by_label("Score", exact=True).select_option(label="rating")
    page.get_by_label("Score from").fill("3")
    expect(ids(page)).to_have_text(["a", "b"])
    page.get_by_label("Column", exact=True).select_option(label=MARKUP)
    page.get_by_label("Value", exact=True).select_option(label="y")
    expect(ids(page)).to_have_text(["b"])
    with take(page, "Export CSV", tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [line[MARKUP] for line in csv.DictReader(file)] == ["x", "y", "x"]


def test_run_again_takes_the_model_every_row_and_the_notes(page, tmp_path):
    french = "Les abeilles des villes vivent plus longtemps que celles des champs voisins. " * 4
    rows = [
        {"id": "short", "text": "Too short.", "by": "a"},
        {"id": "given", "text": "The ferry sank. Tugs came.", "candidate": "Tugs came.", "by": "b"},
        {"id": "empty", "text": ""},
        {"id": "french", "text": french, "by": "c"},
    ]
    rows[1]["system"] = "pegasus"
    page.get_by_label("Model", exact=True).select_option("en-news")
    run_corpus(page, tmp_path / "mixed.jsonl", rows)
    expect(page.locator(".ui-progress")).to_contain_text("Finished 4 of 4")
    expect(page.locator(".in-notes")).to_contain_text("1 of 2 rows: This model knows only English")
    expect(page.locator(".in-rowhead h2")).to_have_text("Row given")
    page.get_by_label("Note", exact=True).fill("No ferry.")

    page.get_by_label("Model", exact=True).select_option("lead")
    press(page, "Run again")
    expect(page.locator(".in-difference")).to_be_visible()
    page.get_by_label("Group by").select_option(label="system")
    groups = ["(empty)", "lead", "lead, in place of pegasus", "lead"]
    expect(page.locator(".in-groups tbody th")).to_have_text(groups)
    page.page.reload()  # both runs come back
    expect(page.locator(".in-difference")).to_be_visible()
    again = read_run(take(page, "Save the run", tmp_path / "again.json"))
    found = [(row.id, row.model, row.columns["by"]) for row in again.rows]
    assert found == [("short", "lead", "a"), ("given", "lead", "b"), ("french", "lead", "c")]
    assert again.rows[1].note == "No ferry. (On an earlier summary.)"
    assert [problem.id for problem in again.problems] == ["empty"]
    expect(page.locator(".in-title")).to_contain_text("the other run, “mixed”, is not saved")
    assert read_run(take(page, "Save it", tmp_path / "first.json")).rows[0].note == "No ferry."
    expect(page.locator(".in-title")).not_to_contain_text("not saved")


def test_a_cancelled_run_keeps_what_it_finished_and_can_go_on(page, tmp_path, monkeypatch):
    opened, summarize = threading.Event(), Lead.summarize

    def held(self, text, settings):
        assert not text.endswith("Wait.") or opened.wait(120)
        return summarize(self, text, settings)

    monkeypatch.setattr(Lead, "summarize", held)
    texts = ["The ferry sank.", "Tugs came. Wait.", "Seals swam."]
    (tmp_path / "three.json").write_text(json.dumps([{"text": text} for text in texts]))
    page.get_by_label("Model", exact=True).select_option("lead")
    give(page, "Run a corpus", tmp_path / "three.json")
    expect(page.locator(".ui-progress")).to_contain_text("1 of 3 articles")
    press(page, "Cancel")
    opened.set()
    expect(page.locator(".ui-progress")).to_contain_text("Stopped after 2 of 3 articles.")
    expect(ids(page)).to_have_text(["1", "2"])
    stopped = take(page, "Save the run", tmp_path / "stopped.json")
    press(page, "Continue")
    expect(page.locator(".ui-progress")).to_contain_text("Finished 3 of 3 articles.")
    expect(ids(page)).to_have_text(["1", "2", "3"])

    page.page.once("dialog", lambda dialog: dialog.accept())
    give(page, "Open a run", stopped)
    expect(page.locator(".in-title")).to_contain_text("2 rows · 1 not run yet")
    page.get_by_label("Model", exact=True).select_option("en-news")  # it goes on as it began
    press(page, "Continue")
    expect(page.locator(".in-title")).to_contain_text("3 rows · lead ·")

    page.page.once("dialog", lambda dialog: dialog.accept())
    give(page, "Open a run", stopped)
    expect(page.locator(".ui-progress")).to_contain_text("Stopped after 2 of 3 articles.")
    page.get_by_label("Model", exact=True).select_option("lead")
    press(page, "Run again")
    expect(ids(page)).to_have_text(["1", "2", "3"])


def test_a_partial_file_that_was_cut_in_a_row_opens_and_another_does_not(page, tmp_path):
    run = example.recorded()
    for run.partial, name in [(None, "whole.json"), ("digest", "cut.partial.json")]:
        run.save(path := tmp_path / name)
        path.write_bytes(path.read_bytes()[:-100])
        give(page, "Open a run", path)
        expect(page.get_by_text("not one whole JSON object")).to_have_count(int(not run.partial))
    expect(ids(page)).to_have_text(list(ROWS)[:-1])
    expect(page.locator(".in-title")).to_contain_text("partial")


def test_an_empty_summary_of_the_release_scores_0_and_each_mean_has_its_n(page, tmp_path):
    run = json.loads(RELEASED.read_text(encoding="utf-8"))
    first, second = run["rows"]
    assert first["scores"]["rouge1"] and second["scores"]["coverage"]
    undefined = dict.fromkeys(second["scores"])
    second |= {"summary": "", "words": 0, "flags": [], "scores": undefined, "trace": None}
    second |= {"blame": None, "step_scores": []}
    (tmp_path / "old.json").write_text(json.dumps(run))
    give(page, "Open a run", tmp_path / "old.json")

    def fact(card, name):
        return page.locator(f"{card} .ek-facts div:has(dt:text-is('{name}')) dd")

    expect(page.locator(".in-bar", has_text="empty")).to_have_text("empty1")
    expect(fact(".in-totals", "Coverage")).to_have_text(
        f"{first['scores']['coverage'] / 2:.1f}n = 2"
    )
    expect(fact(".in-totals", "ROUGE-1")).to_have_text(f"{first['scores']['rouge1']:.1f}n = 1")
    give(page, "Compare with…", RELEASED)
    expect(fact(".in-difference", "Coverage")).to_have_text(re.compile("^−.*n = 2$"))
    expect(fact(".in-difference", "ROUGE-1")).to_have_text("0.0n = 1")


def test_a_row_that_keeps_failing_stops_the_run_and_can_be_skipped(page, tmp_path, monkeypatch):
    summarize = Lead.summarize

    def failing(self, text, settings):
        if text == "Tugs came.":
            raise ModelUnavailable("It broke.")
        return summarize(self, text, settings)

    monkeypatch.setattr(Lead, "summarize", failing)
    page.get_by_label("Model", exact=True).select_option("lead")
    run_corpus(page, tmp_path / "two.jsonl", [{"text": "Tugs came."}, {"text": "Seals swam."}])
    expect(page.get_by_role("alert")).to_have_text("It broke.")
    press(page, "Skip this row")
    expect(ids(page)).to_have_text(["2"])
    expect(page.locator(".in-problems")).to_contain_text("Row 1: It was skipped. It broke.")


def test_a_fairseq_log_opens_and_plays_its_inferred_edits(page, tmp_path):
    drafts = ["<unk> <unk> <unk> <unk>", "<unk> re@@ <unk> ferry", "tugs re@@ float ferry"]
    lines = ["S-4\tTugs refloat the old ferry .", "H-4\t-0.2\ttugs refloat ferry"]
    lines += [f"E-4_{step}\t{draft}" for step, draft in enumerate(drafts)]
    (log := tmp_path / "generate-test.txt").write_text("\n".join(lines[:-1]))
    give(page, "Run a corpus", log)
    expect(page.get_by_role("alert")).to_contain_text("generate-test.txt, line 4: the last draft")

    log.write_text("\n".join(lines))
    give(page, "Run a corpus", log)
    expect(page.locator(".in-summary .in-prose")).to_contain_text("tugs refloat ferry")
    player = page.locator(".in-playing")
    expect(player.get_by_role("note")).to_contain_text("These edits are inferred")
    expect(player.locator(".ek-draft .ek-word")).to_have_text(drafts[-1].split())
    player.get_by_label("Edit step").press("ArrowLeft")
    expect(player.locator(".ek-caption")).to_have_text("2 of the 4 placeholders are filled.")
    expect(player.locator(".ek-draft").get_by_role("img", name="placeholder")).to_have_count(2)
    expect(page.get_by_role("heading", name="What if?")).to_have_count(0)
    [row] = read_run(take(page, "Save the run", tmp_path / "run.json")).rows
    assert row.trace.inferred and row.edits["inserted"] == 4
