"""Comparisons, their tables, and the commands `score` and `compare`."""

import csv
import io
import json

import numpy as np
import pytest

from app.cli import main
from app.tabs.compare.corpus import export_csv, report_csv
from core.evaluation import agreement
from core.evaluation.compared import Compared, Line
from core.evaluation.comparison import Comparison
from core.io.rows import BadRow, Row
from core.metrics.bootstrap import estimate
from core.metrics.settings import METRICS, REFERENCE_FREE
from core.paths import ASSETS

BEES = (ASSETS / "summarize" / "bees.txt").read_text(encoding="utf-8").strip()
FIRST = BEES.split("\n")[0]
REFERENCE = "City bumblebees outlive those on farms, a study finds."


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EDITKSUM_KOBART_LAW", str(tmp_path / "nowhere"))
    rows = [
        {"id": "a", "text": BEES, "summary": REFERENCE, "candidate": FIRST},
        {"id": "b", "text": ""},
        {"id": "c", "text": BEES, "summary": FIRST, "candidate": "It is so."},
    ]
    files = {"bees.txt": BEES, "first.txt": FIRST, "rows.jsonl": "\n".join(map(json.dumps, rows))}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(command):
        status = main(command.split())
        output, errors = capsys.readouterr()
        if "--json" in command:
            output = [json.loads(line) for line in output.splitlines()]
        return status, output, errors

    return run


def compared(*entries, row_id=1):
    rows = [Line.of(Row(row_id, BEES, place=n), entry) for n, entry in enumerate(entries, 1)]
    return Compared(rows=rows)


def test_score_takes_files(run):
    status, [record], _ = run("score --article bees.txt --candidate first.txt --json")
    assert (status, record["id"], tuple(record["scores"])) == (0, "bees", REFERENCE_FREE)
    for method in ("mss", "mmr"):
        assert [len(record["keyphrases"][method][side]) for side in ("text", "candidate")] == [3, 3]
    _, shown, _ = run("score --article bees.txt --candidate first.txt --reference first.txt")
    assert "precision 100.0, recall 100.0" in shown
    assert "has: " in shown and record["signature"] in shown


def test_score_goes_on_past_a_bad_row(run):
    status, (good, bad, undefined), _ = run("score rows.jsonl --json")
    assert (status, tuple(good["scores"]), set(bad)) == (1, METRICS, {"id", "error"})
    assert undefined["scores"]["keybertscore_mss"] is None
    assert "keybertscore_mss" in undefined["notes"][0]
    _, (good, *_), _ = run("score rows.jsonl --metrics bleu,Coverage --json")
    assert list(good["scores"]) == ["coverage", "bleu"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("score", "--article and --candidate"),
        ("score bees.txt", "--article and --candidate"),
        ("score rows.jsonl --candidate first.txt", "not both"),
        ("score rows.jsonl --metrics meteor", "no metric 'meteor'"),
        ("score --article - --candidate -", "standard input"),
        ("score rows.jsonl --phrases 50", "phrases"),
        ("compare rows.jsonl --models lead,nonsense", 'no model "nonsense"'),
        ("compare bees.txt --models ,", "No model is named"),
        ("compare bees.txt --models reference", "no reference"),
        ("compare rows.jsonl --words 0", "words"),
        ("compare bees.txt --words 9 --own-lengths", "not both"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    status, output, errors = run(command)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_compare_says_how_to_get_a_missing_model(run):
    status, (missing, lead), _ = run("compare bees.txt --models kobart-law,lead --words 20 --json")
    assert (status, set(missing)) == (0, {"id", "model", "unavailable"})
    assert "does not exist" in missing["unavailable"]
    assert "EDITKSUM_KOBART_LAW" in missing["unavailable"]
    assert (lead["summary"], tuple(lead["scores"])) == (FIRST, REFERENCE_FREE)


def test_compare_ends_a_corpus_with_the_papers_tables(run):
    status, shown, errors = run("compare rows.jsonl --models lead,candidate")
    assert (status, "row b" in errors) == (1, True)
    assert all(f"Table {number}:" in shown for number in ("I", "II", "III"))
    assert "candidate (n=2)" in shown and " n=1" in shown


def test_every_command_takes_the_best_of_several_references(run, tmp_path):
    row = {"text": BEES, "references": [REFERENCE, FIRST], "candidate": FIRST}
    (tmp_path / "several.json").write_text(json.dumps([row]))
    (tmp_path / "other.txt").write_text(REFERENCE)
    for command in (
        "score several.json",
        "score bees.txt --candidate first.txt --reference other.txt --reference first.txt",
        "compare several.json --models candidate",
        "inspect several.json",
    ):
        _, [record], _ = run(f"{command} --json")
        assert record["scores"]["rouge2"] == record["scores"]["faithfulness"] == 100, command
    _, (_, given), _ = run(
        "evaluate several.json --models candidate --metrics bleu,faithfulness --json"
    )
    assert [score["mean"] for score in given["scores"].values()] == [100, 100]


def test_score_quotes_the_evidence(run, tmp_path):
    (tmp_path / "false.txt").write_text(f"{FIRST} Bumblebees were banned from gardens.")
    command = "score bees.txt --candidate false.txt --metrics faithfulness"
    _, [record], _ = run(f"{command} --json")
    *_, false = record["claims"]
    assert false["evidence"] == [BEES[start:end] for start, end in false["passages"]] != []
    assert f"not supported ({false['score']:.1f}): Bumblebees were banned" in run(command)[1]


def test_the_tables_warn_of_another_language_and_do_without_faithfulness(run, tmp_path):
    french = "Les abeilles des villes vivent plus longtemps que celles des champs voisins. " * 4
    (tmp_path / "french.json").write_text(json.dumps([{"text": french}]))
    assert "1 summary (en-rewrite): This model knows only" in run("compare french.json")[2]

    entry = Comparison(BEES).entry("lead")
    del entry.scored.scores["faithfulness"]
    [table] = compared(entry).tables()
    assert table.rows["lead"][table.columns.index("Faithfulness")] is None


def test_one_length_or_each_models_own():
    def words(**length):
        return Comparison(BEES, **length).entry("lead").scored.words

    assert words(words=20) < words() < words(own_lengths=True)


def test_the_reference_is_a_row_but_is_not_scored_against_itself():
    comparison = Comparison(BEES, REFERENCE, FIRST)
    assert comparison.names() == ["en-rewrite", "lead", "reference", "candidate"]
    assert tuple(comparison.entry("reference").scored.scores) == REFERENCE_FREE
    assert tuple(comparison.entry("candidate").scored.scores) == METRICS


def test_the_interval_is_repeatable_and_as_wide_as_theory_says():
    values = np.random.default_rng(0).normal(40, 10, 400).tolist()
    found = estimate(values)
    assert found == estimate(values) and found.low < found.mean < found.high
    assert found.high - found.low == pytest.approx(2 * 1.96 * 10 / 20, rel=0.12)
    assert estimate([7, 7]) == (7, 7, 7, 2)
    assert estimate([7]) == (7, None, None, 1)


def test_undefined_scores_stay_out_of_means_and_formulas_out_of_the_csv():
    given = (Comparison(BEES, None, s).entry("candidate") for s in ["=bees+gardens", "It is so."])
    found = compared(*given, row_id="@id")
    found.problems = [BadRow("-x", "Empty.")]
    [table] = found.tables()
    max_sum, *_, words = table.rows["candidate"]
    assert (max_sum.size, words.size) == (1, 2)
    assert max_sum.mean == found.rows[0].scored.scores["keybertscore_mss"]

    first, second, bad = csv.DictReader(io.StringIO(report_csv(found)))
    assert (first["id"], first["summary"], bad["id"]) == ("'@id", "'=bees+gardens", "'-x")
    assert (second["coverage"], "undefined" in second["notes"]) == ("", True)


def test_an_empty_summary_counts_as_0_in_every_table():
    given = (Comparison(BEES, FIRST, summary).entry("candidate") for summary in [FIRST, ""])
    tables = [table.rows["candidate"] for table in compared(*given).tables()]
    assert {cell.size for cells in tables for cell in cells} == {2}
    assert {round(cell.mean) for cell in tables[0] + tables[1]} == {50}


def test_a_cancelled_comparison_lists_what_was_not_run():
    line = Line.of(Row("a", BEES), Comparison(BEES).entry("lead")).model_dump()
    waiting = [{"id": "b", "text": "", "columns": {"change": "-5.2"}}]
    asked = {"rows": [line], "waiting": waiting}
    _, left = csv.DictReader(io.StringIO(export_csv(asked)))
    assert (left["id"], left["notes"], left["change"]) == ("b", "Not run yet.", "-5.2")


def test_agreement_is_a_mean_of_rank_correlations(tmp_path, capsys):
    def row(*judged):
        summaries = ["It is so, as it was and is to be.", "Rain fell.", "Bumblebees in gardens."]
        systems = [
            {"summary": s, "scores": {"x": n}} for s, n in zip(summaries, judged, strict=True)
        ]
        return json.dumps({"text": BEES, "systems": systems})

    (path := tmp_path / "judged.jsonl").write_text(f"{row(1, 2, 3)}\n{row(2, 1, 3)}")
    agreement.main(path, "x", "coverage")
    shown = capsys.readouterr().out
    assert "| coverage | 1.000 | 0.500 | 0.750 |" in shown
    assert "| length | -0.500 | 0.500 | 0.000 |" in shown
