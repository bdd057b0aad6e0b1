"""Blame, histories, saved runs and `editksum inspect`."""

import csv
import json

import pytest
from checked_trace import CHECKED

from app.cli import main
from app.tabs.inspect import example
from app.tabs.summarize.examples import recorded_examples
from core.editing.trace import Trace
from core.errors import InputError, ModelUnavailable
from core.evaluation.differences import compare_runs, pair_rows
from core.inspection.blame import assign_blame
from core.inspection.fates import Changed, fates
from core.inspection.flags import find_flags
from core.inspection.history import histories, summary_spans
from core.inspection.inspection import inspect_trace
from core.inspection.intervention import changed_draft
from core.inspection.runs import Run, read_run
from core.metrics import faithfulness
from core.text.words import split_words

TEXT = "The old ferry ran aground near the harbour. Tugs will come on Monday."
PAINTING = recorded_examples()["painting"].text
REFERENCE = example.references()["painting"]


@pytest.fixture
def trace():
    """`ferry harbour old` loses `harbour`, is put in order, and gains `The` and `ran`."""
    words = {word.text: word._asdict() for word in split_words(TEXT)}
    ids = ["ferry", "harbour", "old", "The", "ran"]

    def step(op, draft, changes=()):
        tokens = [
            {"id": ids.index(w.strip("_")), **({"text": None} if "_" in w else words[w])}
            for w in draft.split()
        ]
        return {"op": op, "round": int(op != "start"), "tokens": tokens, "changes": changes}

    rival = [{"text": "ran aground", "probability": 0.3}]
    return Trace(
        model="by-hand",
        text=TEXT,
        keywords=[words[word] | {"score": 0.5} for word in ids[:3]],
        steps=[
            step("start", "ferry harbour old"),
            step("delete", "ferry old", [{"id": 1, "probability": 0.8}]),
            step("reposition", "old ferry", [{"id": 2, "probability": 0.7}]),
            step("placeholder", "_The old ferry _ran", [{"id": 3}, {"id": 4}]),
            step(
                "fill",
                "The old ferry ran",
                [{"id": 3}, {"id": 4, "probability": 0.6, "runners_up": rival}],
            ),
        ],
        summary="The old ferry ran",
        stop_reason="max_rounds",
        keep_probabilities=[{0: 0.9, 1: 0.2, 2: 0.95}, {0: 1, 2: 1, 3: 1, 4: 0.99}],
    )


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, rows=None):
        if rows:
            (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        status = main(["inspect", *map(str, arguments)])
        output, errors = capsys.readouterr()
        return (
            status,
            list(map(json.loads, output.splitlines())) if "--json" in arguments else output,
            errors,
        )

    return run


def test_each_missed_or_wrong_word_is_put_down_to_its_stage(trace):
    reference = "Ferries sank: aground near harbours, and tugs."
    blame = assign_blame(trace, reference)
    assert {word.text: word.stage for word in blame.words} == {
        "sank": "not_in_article",
        "tugs": "not_extracted",
        "harbours": "deleted",
        "aground": "never_inserted",
        "old": "wrongly_extracted",
        "ran": "wrongly_inserted",
    }
    assert (blame.matched, set(blame.counts.values())) == (1, {1})
    sides = {"reference": reference, "summary": trace.summary}
    assert all(sides[word.side][word.start : word.end] == word.text for word in blame.words)
    assert assign_blame(trace, "The old-ferry ran.").words == []


def test_a_history_has_every_decision_in_order(trace):
    told = {history.text: history.told() for history in histories(trace)}
    assert told["old"] == [
        "in the first draft, keyword score 0.50",
        "round 1: kept, probability 0.95",
        "round 1: moved, probability 0.70",
        "round 2: kept, probability 1.00",
    ]
    assert told["harbour"][1:] == ["round 1: deleted, probability 0.80"]
    assert told["ran"][0] == "round 1: inserted, probability 0.60; runners-up: “ran aground” 0.30"


def test_a_trace_adds_lost_keywords_and_no_convergence(trace):
    flags = {flag.kind: flag for flag in find_flags(TEXT, trace.summary, trace)[0]}
    assert {kind: trace.summary[flag.start : flag.end] for kind, flag in flags.items()} == {
        "not_converged": "The old ferry ran",
        "lost_keyword": "ferry",
    }
    assert flags["lost_keyword"].message == "The keyword “harbour” was deleted."


def test_added_words_take_their_place_in_the_article(trace):
    draft = changed_draft(trace, 2, add="AGROUND zebra", drop="Old")
    assert [(token.text, token.start) for token in draft] == [
        ("ferry", 8),
        ("aground", 18),
        ("zebra", None),
    ]
    with pytest.raises(InputError, match="no word 'harbour'"):
        changed_draft(trace, 2, add="", drop="harbour")
    with pytest.raises(InputError, match="steps are 0 to 4"):
        changed_draft(trace, 5, add="ran", drop="")


@pytest.mark.parametrize(
    ("action", "text", "held", "message"),
    [
        ("added", "harbour", False, "The model deleted it in round 1, with probability 0.80."),
        ("added", "ferry", True, "in the summary. The model’s own run ends with it too."),
        ("moved", "old", False, "It is in the summary, but the words were put in another order."),
        ("dropped", "ran", False, "The model put it back in round 1, with probability 0.60."),
        ("dropped", "The", False, "A rule, not the model, put it back in round 1."),
        ("dropped", "Tugs", True, "It stayed out. The model’s own run ends without it too."),
    ],
)
def test_each_changed_word_is_told_its_fate(trace, action, text, held, message):
    word = next(word for word in split_words(TEXT) if word.text == text)
    [fate] = fates([Changed(id=-1, action=action, **word._asdict())], trace, trace, by_rule={3})
    assert (fate.held, fate.message[-len(message) :]) == (held, message)


def test_the_opening_run_is_of_todays_examples_and_rules():
    stale = "run `make examples`"
    rows = {row.id: row for row in read_run(example.RECORDING).rows}
    for name, each in recorded_examples().items():
        row = rows[name]
        assert (row.trace.steps, row.reference) == (
            each.recorded().steps,
            example.references()[name],
        ), stale
        assert row.blame.words == assign_blame(row.trace, row.reference).words, stale
        spans = summary_spans(row.trace)
        for token in row.trace.steps[-1].tokens:
            assert row.summary[slice(*spans[token.id])].lower() == token.text.lower()
    for row in rows.values():
        flags, _ = find_flags(row.trace.text, row.summary, row.trace, row.claims)
        assert row.flags == flags, stale
    assert len({flag.kind for flag in rows["spoilt"].flags}) >= 5
    assert all(row.claims for row in rows.values()), stale


def test_runs_pair_by_article_and_put_the_largest_difference_first():
    first, second = (example.recorded().rows[:4] for _ in range(2))
    second[1].scores["rouge1"] += 3
    second[2].scores["rouge1"] -= 9
    found = compare_runs(first, second[2::-1])
    assert [(p.first, p.second, p.changes["rouge1"]) for p in found.pairs] == [
        (2, 0, 9),
        (1, 1, -3),
        (0, 2, 0),
    ]
    assert (found.means["rouge1"].mean, found.unpaired) == (2, (1, 0))
    with pytest.raises(InputError, match="no article in common"):
        compare_runs(first[:1], second[1:])
    first[0].summary, second[0].summary = "A red boat sank.", "a boat sank fast."
    pair = pair_rows(first[0], second[0])
    assert (pair.only_first, pair.only_second) == ([(2, 5)], [(12, 16)])


def test_rows_of_one_article_pair_by_id_and_a_what_if_with_none():
    def rows(*marks):
        row = example.recorded().rows[0]
        return [row.model_copy(update={"id": i, "columns": {"by": by}}) for i, by in marks]

    first = rows((1, "a"), (2, "a"), (2, "b"), (3, "a"), (3, "a"))
    second = rows((3, "c"), ("2", "b"), ("2", "a"), ("1", "c"))
    first[3].what_if = True
    found = compare_runs(first, second)
    assert [(pair.first, pair.second) for pair in found.pairs] == [(0, 3), (1, 2), (2, 1), (4, 0)]
    assert found.unpaired == (0, 0)


def test_a_what_if_of_an_older_run_is_known_by_its_tag(run, tmp_path):
    record = json.loads(example.RECORDING.read_bytes())
    for row in record["rows"]:
        del row["what_if"]
    record["rows"][0]["tags"] = ["intervention"]
    (tmp_path / "old.json").write_text(json.dumps(record))
    assert f"rows, of {len(record['rows']) - 1}" in run("old.json")[1]
    assert read_run(tmp_path / "old.json").to_pandas()["model"][0].endswith("(what if)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda run: run.update(format=2), "format 2"),
        (lambda run: run.update(kind="trace"), "not a saved run"),
        (lambda run: run["rows"][0].pop("summary"), "rows.0.summary"),
        (lambda run: run["rows"][0].update(summary="x" * 999), "not its trace's"),
        (lambda run: run["rows"][-1]["flags"][0].update(end=9999), "outside its text"),
        (lambda run: run["rows"][0]["claims"][-1].update(end=9999), "outside its text"),
        (lambda run: run["rows"][0]["claims"][0].update(passages=[[9, 10**6]]), "outside its"),
        (lambda run: run["rows"][0]["claims"][0].update(score=101), "a claim's score"),
        (lambda run: run["rows"][-1]["claims"].reverse(), "claims overlap"),
        (lambda run: run["rows"][0]["trace"]["steps"].pop(0), 'must be "start"'),
    ],
)
def test_a_broken_or_later_run_is_refused(tmp_path, spoil, cause):
    record = json.loads(example.RECORDING.read_bytes())
    spoil(record)
    (tmp_path / "run.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=cause):
        read_run(tmp_path / "run.json")


def test_candidates_are_flagged_in_order_and_a_bad_row_costs_only_itself(run):
    rows = [{"id": "a", "text": TEXT, "candidate": "Tugs will come on Friday."}, {"id": "b"}]
    rows.append({"id": "c", "text": TEXT, "candidate": "", "summary": "A ferry ran aground."})
    status, (a, b, c), _ = run("rows.jsonl", "--json", "--model", "no-such-model", rows=rows)
    message = "The summary has “Friday” where the source sentence has “Monday”."
    assert {"kind": "unsupported_name", "start": 18, "end": 24, "message": message} in a["flags"]
    assert (status, set(b), c["summary"]) == (1, {"id", "error"}, "")
    assert [flag["kind"] for flag in c["flags"]] == ["empty"]
    assert "blame" not in a | c


def test_an_empty_summary_scores_0_in_means_and_differences(run, tmp_path):
    def rows(*candidates):
        return [{"text": TEXT, "summary": TEXT, "candidate": each} for each in candidates]

    run("rows.jsonl", "--save", "all.json", rows=rows(TEXT, TEXT, TEXT))
    unreferenced = [{"text": TEXT, "candidate": TEXT}]
    shown = run("rows.jsonl", "--save", "a.json", rows=rows(TEXT, "", "…") + unreferenced)[1]
    assert "Faithfulness 50.0 (n = 4), ROUGE-1 33.3 (n = 3)" in shown

    record = json.loads((tmp_path / "a.json").read_bytes())  # as the first release saved it
    record["rows"][1]["scores"] = dict.fromkeys(record["rows"][1]["scores"])
    (tmp_path / "a.json").write_text(json.dumps(record))
    shown = run("a.json", "--against", "all.json")[1]
    assert "ROUGE-1, this less the other: -66.7 (-100.0 to 0.0), n = 3" in shown


def test_a_false_sentence_is_shown_with_its_passage_or_a_note_says_why_not(run, monkeypatch):
    false = "The ferry won a prize near the harbour."
    references = ["Seals swam.", "Tugs will come on Monday."]
    rows = [{"text": TEXT, "candidate": f"Tugs will come on Monday. {false}", "by": "me"}]
    rows[0]["references"] = references
    _, [row], _ = run("rows.jsonl", "--json", rows=rows)
    assert (row["columns"], row["reference"]) == ({"by": "me"}, references[1])
    assert [claim["supported"] for claim in row["claims"]] == [True, False]
    shown = run("rows.jsonl")[1]
    assert f"): {false}\n    the article: The old ferry ran aground" in shown
    assert f"Faithfulness {row['scores']['faithfulness']:.1f}" in shown

    def missing(name):
        raise ModelUnavailable("It is missing.")

    monkeypatch.setattr(faithfulness, "load_entailment", missing)
    rows = [{"text": TEXT, "candidate": "The harbour won a prize."}] * 2
    status, (row, _), errors = run("rows.jsonl", "--json", rows=rows)
    assert (status, row["scores"]["faithfulness"], "claims" in row) == (0, None, False)
    assert f"2 of 2 rows: {row['notes'][0]}" in errors


def test_a_model_is_blamed_steered_saved_and_compared(run, tmp_path):
    rows = [
        {"id": "=p", "text": PAINTING, "summary": REFERENCE},
        {"id": "short", "text": "Too short."},
    ]
    status, (row, _), _ = run(
        *["rows.jsonl", "--json", "--save", "a.json.gz", "--csv", "a.csv", "--history", "Painting"],
        *["--add", "granddaughter noticed signature varnish"],
        rows=rows,
    )
    assert status == 1
    assert row["blame"]["oracle"]["scores"]["rouge1"] > row["scores"]["rouge1"]
    assert row["history"][0]["decisions"][0]["action"] in {"started", "inserted"}
    assert "signature" not in row["summary"]
    assert "signature" in " ".join(row["intervention"]["gained"])
    assert {fate["text"]: fate["held"] for fate in row["intervention"]["fates"]}["signature"]

    saved = read_run(tmp_path / "a.json.gz")
    [kept] = saved.rows
    assert [problem.id for problem in saved.problems] == ["short"]
    assert len(kept.step_scores) == len(kept.trace.steps)
    assert kept.step_scores[0]["rouge2"] < kept.step_scores[-1]["rouge2"] == row["scores"]["rouge2"]
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        line, problem = csv.DictReader(file)
    assert (line["id"], line["summary"], problem["id"]) == ("'=p", row["summary"], "short")

    _, [pair], _ = run(
        "rows.jsonl", "--json", "--model", "lead", "--against", "a.json.gz", rows=rows[:1]
    )
    assert pair["against"]["summary"] == row["summary"]
    assert pair["changes"]["rouge1"] == round(pair["scores"]["rouge1"] - row["scores"]["rouge1"], 2)


def test_a_history_says_when_a_rule_made_the_edit(run, tmp_path):
    row = inspect_trace(1, CHECKED, None, full=False)
    Run(name="checked", rows=[row]).save(tmp_path / "run.json")
    _, [record], _ = run("run.json", "--history", "Orla", "--json")
    assert [each["by_rule"] for each in record["history"]] == [True, False]
    assert run("run.json", "--history", "Orla")[1].count("a rule, not the model") == 1
    assert run("run.json", "--no-check")[0] == 2


def test_a_saved_run_is_read_with_its_notes_and_never_written_over(run, tmp_path):
    noted = example.recorded()
    noted.rows[0].note, noted.rows[0].tags = "Lost the 투표.", ["extractor"]
    noted.save(tmp_path / "noted.json")
    status, output, _ = run("noted.json")
    assert status == 0
    assert "#extractor Lost the 투표." in output
    assert "not_extracted" in output.partition("\nblame ")[2]
    status, records, _ = run("noted.json", "--history", "ferry", "--json")
    assert (status, [record["id"] for record in records if "error" in record]) == (1, ["spoilt"])
    for target, cause in [
        ("noted.json", "notes"),
        ("no/such.json", "Can't write"),
        ("x.txt", ".json"),
    ]:
        status, output, errors = run(example.RECORDING, "--save", target)
        assert (status, output, cause in errors) == (2, "", True)
    assert read_run(tmp_path / "noted.json") == noted
