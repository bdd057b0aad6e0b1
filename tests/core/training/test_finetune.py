import json
import re
import resource
import sys
import zipfile
from types import SimpleNamespace

import huggingface_hub
import pytest
import tiny_kobart
import torch
from safetensors.torch import load_file
from tiny_kobart import ARTICLE

from app.cli import main
from app.cli.inputs import advice
from core.errors import InputError
from core.io.rows import Row
from core.summarizers.seq2seq.files import find_model
from core.summarizers.seq2seq.model import load_model
from core.training.seq2seq import finetune as training
from core.training.seq2seq.data import read_examples
from core.training.seq2seq.hub import KOREASCIENCE, data_credit
from core.training.seq2seq.validation import in_batches, tensors

SENTENCES = ["찻집이 다시 문을 열었다.", "시는 수리비의 절반을 냈으며"]
TEXT, SUMMARY = "\n".join(SENTENCES), "찻집이 문을 열었다."
NEWS = {
    "name": "news",
    "documents": [
        {
            "id": "1",
            "text": [[{"index": i, "sentence": sentence}] for i, sentence in enumerate(SENTENCES)],
            "abstractive": [SUMMARY],
        }
    ],
}
PAIR = {"orginal_text": TEXT, "summary_text": SUMMARY}
PAPERS = {"data": [{"doc_id": "1", "summary_entire": [PAIR], "summary_section": [PAIR]}]}
DACON = {"id": "1", "article_original": SENTENCES, "abstractive": SUMMARY}
ROW = Row("1", TEXT, SUMMARY)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return str(tiny_kobart.with_small_tokenizer(tmp_path_factory.mktemp("base")))


def read(data, **chosen):
    return read_examples(data, chosen, advice, print)


def write(path, *records):
    path.write_text("\n".join(json.dumps(r, ensure_ascii=False) for r in records), encoding="utf-8")
    return str(path)


@pytest.mark.parametrize(
    ("name", "records", "rows"),
    [
        ("news.json", [NEWS], 1),
        ("papers.json", [PAPERS], 2),
        ("wrapped.json", [[PAPERS]], 2),
        ("dacon.jsonl", [DACON, DACON], 2),
        ("corpus.jsonl", [{"id": "1", "article": TEXT, "summary": SUMMARY}], 1),
    ],
)
def test_each_layout_gives_its_pairs(tmp_path, name, records, rows):
    assert read(write(tmp_path / name, *records)) == ([ROW] * rows, [])


def test_a_folder_of_archives_is_read_as_downloaded(tmp_path):
    (tmp_path / "Training").mkdir()
    with zipfile.ZipFile(tmp_path / "Training" / "법률.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("law/train_original.json", json.dumps(NEWS))
        archive.writestr("__MACOSX/._train_original.json", b"\0")
    (tmp_path / "more.csv").write_text(f'id,text,summary\n1,"{TEXT}",{SUMMARY}\n2,a,\n', "utf-8")
    good, bad = read(str(tmp_path))
    assert good == [ROW] * 2
    assert [(row.id, row.error) for row in bad] == [("2", "The row has no summary.")]


@pytest.mark.parametrize(
    ("papers", "patents", "kinds"),
    [
        ("training_논문", "training_특허전체", [{}, {}]),
        ("a", "b", [{"doc_type": "논문"}, {"doc_type": "특허"}]),
    ],
)
def test_patents_and_unpacked_copies_beside_papers_are_left_out(
    tmp_path, capsys, papers, patents, kinds
):
    folder = tmp_path / "논문과 특허"
    for name, kind, number in zip([papers, patents], kinds, "12", strict=True):
        (folder / name).mkdir(parents=True)
        documents = [{"doc_id": number, "summary_entire": [PAIR, {}], **kind}]
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            archive.write(write(folder / name / "0.json", {"data": documents}), "0.json")
    good, bad = read(str(folder))
    assert (good, len(bad)) == ([ROW], 1)
    assert re.search("patents.*4 rows.*\n.*copies.*2 rows", capsys.readouterr().out)
    for alone in (folder / patents, folder / f"{patents}.zip"):
        assert [row.id for row in read(str(alone))[0]] == ["2"]


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ("", (27, 3)),
        ("--validation-articles 2", (28, 2)),
        ("--validation-articles 0", (30, 0)),
        ("--validation other.jsonl", (25, 8)),
        ("--validation other.jsonl --validation-articles 2", (25, 2)),
    ],
)
def test_no_article_is_both_trained_and_validated_on(base, tmp_path, monkeypatch, options, counts):
    monkeypatch.chdir(tmp_path)
    seen = []
    monkeypatch.setattr(training, "finetune", lambda *given: seen.extend(given) or (1, "", None))
    records = [{"본문": f"{i} {TEXT}", "요약": SUMMARY} for i in range(33)]
    data = write(tmp_path / "a.jsonl", *records[:30])
    write(tmp_path / "other.jsonl", *records[25:])
    assert main(["finetune", "--base", base, "--data", data, "--out", "o", *options.split()]) == 0
    _, rows, held, *_ = seen
    assert (len(rows), len(held)) == counts
    assert not {row.text for row in rows} & {row.text for row in held}


@pytest.mark.parametrize("all_weights", [False, True])
def test_the_best_step_is_kept_even_across_a_kill(base, tmp_path, monkeypatch, all_weights):
    measure = training.Validation._measure

    def worse_but_for_step_4(validation, step):
        found = measure(validation, step)
        return found._replace(loss=found.loss + 100 * (step != 4))

    monkeypatch.setattr(training.Validation, "_measure", worse_but_for_step_4)
    held, out = [Row(2, TEXT, "찻집이 월요일에 손님 이백 명이")], tmp_path / "out"
    plan, said = training.Plan(8, 1, 0.02, all_weights=all_weights), []

    def interrupt(message):
        said.append(message)
        if message.startswith("Step 7"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.finetune(base, [ROW], held, out, plan, interrupt)
    steps, device, best = training.finetune(base, [ROW], held, out, plan, said.append)
    report = "\n".join(said)
    assert "Before training: validation loss" in report and f"weights on {device}." in report
    assert (steps, best.step) == (8, 4) and "Resuming after step 6." in said
    assert f"step {best.step}, the best" in (out / "README.md").read_text(encoding="utf-8")

    files = find_model(str(out))
    saved = load_model(files)
    loss = saved.network(**tensors(saved, in_batches(saved, held, 1)[0][0], "cpu")).loss
    assert loss.item() == pytest.approx(best.loss, abs=1e-3)
    assert (files.adapter is None) == all_weights


def test_all_weights_change_and_the_result_summarises(base, tmp_path, capsys):
    out, data = tmp_path / "my model", write(tmp_path / "news.json", NEWS)
    other = write(tmp_path / "other.jsonl", {"text": SENTENCES[0], "summary": SUMMARY})
    options = ["--validation", other, "--all-weights", "--learning-rate", "0.03", "--epochs", "40"]
    assert main(["finetune", "--base", base, "--data", data, "--out", str(out), *options]) == 0
    said = capsys.readouterr().out
    assert re.search(r"Kept step \d+: validation loss \S+, ROUGE-1 100.0", said), said
    before, after = (load_file(f"{folder}/model.safetensors") for folder in (base, out))
    same = [name for name in before if torch.equal(before[name], after[name])]
    assert set(same) <= {"final_logits_bias"}  # a buffer
    (tmp_path / "article.txt").write_text(TEXT, encoding="utf-8")
    assert main(["summarize", f"{tmp_path}/article.txt", "--model", str(out), "--words", "3"]) == 0
    assert capsys.readouterr().out.strip() == SUMMARY


@pytest.mark.parametrize(
    "named", ["--columns story gist", "--column text=story --column summary=gist"]
)
def test_either_option_names_the_columns(base, tmp_path, monkeypatch, named):
    seen = []
    monkeypatch.setattr(
        training, "finetune", lambda _, rows, *a: seen.extend(rows) or (1, "", None)
    )
    data = write(tmp_path / "a.jsonl", {"id": "1", "story": TEXT, "gist": SUMMARY, "keywords": 7})
    assert main(["finetune", "--base", base, "--data", data, "--out", "o", *named.split()]) == 0
    assert seen == [ROW]


def test_damaged_documents_cost_only_themselves(tmp_path):
    damaged = [7, {"abstractive": [SUMMARY], "text": 7}, {"summary_entire": [None]}]
    data = write(tmp_path / "a.json", {"documents": damaged + NEWS["documents"]})
    good, bad = read(data)
    assert (good, len(bad)) == ([ROW], 3)


def test_a_hub_table_is_read_by_its_columns(monkeypatch):
    datasets = pytest.importorskip("datasets", reason="needs the train extra")
    asked = []

    def load_dataset(repo, config, split):
        asked.append((repo, config, split))
        return datasets.Dataset.from_dict({"precedent": [TEXT, TEXT], "summary": [SUMMARY, None]})

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    good, bad = read("someone/law:short", text="precedent")
    assert (good, len(bad)) == ([Row(1, TEXT, SUMMARY)], 1)
    assert asked == [("someone/law", "short", "train")]
    with pytest.raises(InputError, match="'precedent', 'summary'.*--column text=NAME"):
        read("someone/law")


def test_a_hub_table_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(InputError, match=r"editksum\[train\]"):
        read("someone/law")


def test_koreascience_joins_abstracts_to_their_papers(tmp_path, monkeypatch):
    write(tmp_path / "train.txt", {"id": "1", "abstract": SUMMARY}, {"id": "2", "abstract": "x"})
    with zipfile.ZipFile(tmp_path / "train.zip", "w") as archive:
        archive.writestr(
            "train/1.txt", "".join(f"{w}\t1\t2\t3\t4\t9\t9\t1\n" for w in TEXT.split())
        )
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, name, **k: tmp_path / name)
    good, bad = read(KOREASCIENCE)
    assert (good, len(bad)) == ([Row("1", " ".join(SENTENCES), SUMMARY)], 1)


def test_finetune_learns_from_ai_hubs_layout_and_the_result_loads(base, tmp_path, capsys):
    out, article = str(tmp_path / "out"), tmp_path / "article.txt"
    article.write_text(TEXT, encoding="utf-8")
    data = write(tmp_path / "news.json", {"documents": NEWS["documents"] * 20})
    options = "--epochs 20 --max-steps 300 --batch-size 1 --learning-rate 0.02 --json".split()
    assert main(["finetune", "--base", base, "--data", data, "--out", out, *options]) == 0
    said = json.loads(capsys.readouterr().out)
    assert said.items() >= {"out": out, "examples": 20, "steps": 300, "best": None}.items()
    assert "Its data is `news.json`." in (tmp_path / "out" / "README.md").read_text("utf-8")
    summaries = []
    for model in (base, out):
        assert main(["summarize", str(article), "--model", model, "--words", "3"]) == 0
        summaries.append(capsys.readouterr().out.strip())
    assert summaries[0] != SUMMARY == summaries[1]


@pytest.mark.parametrize("all_weights", [False, True])
@pytest.mark.parametrize("make", tiny_kobart.KOBARTS)
def test_the_real_config_and_tokenizer_train(tmp_path, make, all_weights):
    real = str(make(tmp_path / "real"))
    said, rows = [], [ROW, Row(2, ARTICLE * 30, SUMMARY)]
    plan = training.Plan(2, 8, 0.01, all_weights=all_weights)
    assert training.finetune(real, rows, [ROW], tmp_path / "out", plan, said.append).steps == 2
    assert load_model(find_model(str(tmp_path / "out"))).is_kobart
    assert said[0] == "Examples: 2. Articles cut to 1,026 tokens: 1. Summaries cut to 256: 0."


def test_a_resumed_run_equals_an_unbroken_one(base, tmp_path):
    words = ARTICLE.split()
    rows = [Row(i, " ".join(words[i : 3 * i + 4]), words[i]) for i in range(5)]
    plan = training.Plan(epochs=3, batch_size=2, learning_rate=0.01)
    training.finetune(base, rows, [], tmp_path / "whole", plan, print)

    def interrupt(message):
        if "epoch 2" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.finetune(base, rows, [], tmp_path / "broken", plan, interrupt)
    assert [file.name for file in (tmp_path / "broken").iterdir()] == [training.STATE]
    [last] = tmp_path.glob("broken/*/*/checkpoint-3")
    last.with_name("checkpoint-6").mkdir()
    (last.with_name("checkpoint-6") / "trainer_state.json").touch()  # killed as it began this file
    said = []
    assert training.finetune(base, rows, [], tmp_path / "broken", plan, said.append).steps == 9
    assert "Resuming after step 3." in said
    whole, resumed = (load_file(f) for f in sorted(tmp_path.glob("*/adapter_model.safetensors")))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)

    assert (
        training.finetune(base, rows, [], tmp_path / "whole", plan, print).steps == 9
    )  # nothing is left
    with pytest.raises(InputError, match="another base, data or settings"):
        training.finetune(base, rows[1:], [], tmp_path / "whole", plan, print)


def test_only_force_writes_over_a_file_that_appears_meanwhile(base, tmp_path):
    card = tmp_path / "README.md"
    with pytest.raises(InputError, match="appeared"):
        training.finetune(
            base, [ROW], [], tmp_path, training.Plan(1, 1, 0.01), lambda _: card.write_text("Mine.")
        )
    assert card.read_text() == "Mine."
    training.finetune(base, [ROW], [], tmp_path, training.Plan(1, 1, 0.02, force=True), print)
    assert "LoRA" in card.read_text()


def test_a_run_killed_within_an_epoch_resumes_exactly(base, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SAVE_EVERY", 1)
    rows = [Row(i, " ".join(ARTICLE.split()[: i + 4]), SUMMARY) for i in range(4)]
    plan = training.Plan(epochs=2, batch_size=1, learning_rate=0.01)

    def interrupt(message):
        if message.startswith("Step 7"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.finetune(base, rows, [], tmp_path / "broken", plan, interrupt)
    for name in ("broken", "whole"):
        training.finetune(base, rows, [], tmp_path / name, plan, print)
    resumed, whole = (load_file(f) for f in sorted(tmp_path.glob("*/adapter_model.safetensors")))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


@pytest.mark.parametrize("room", [10_000, 70_000], ids=["for the weights", "for the optimiser"])
def test_a_full_disk_ends_in_one_line_and_the_run_resumes(base, tmp_path, capsys, room):
    """A limit on the size of a file makes a write fail part-way, as a full disk does."""
    data, out = write(tmp_path / "news.json", NEWS), str(tmp_path / "out")
    command = ["finetune", "--base", base, "--data", data, "--out", out, "--epochs", "1"]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        status = main(command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 2 and "disk may be full" in capsys.readouterr().err.splitlines()[-1]
    assert main(command) == 0


@pytest.mark.parametrize(
    ("listed", "said"),
    [
        ("cc-by-nc-4.0", "is cc-by-nc-4.0. That allows no commercial use."),
        (["apache-2.0"], "is apache-2.0."),
        (None, "is not stated on its page."),
    ],
)
def test_the_card_names_a_hub_data_set_s_licence(monkeypatch, listed, said):
    found = SimpleNamespace(card_data=huggingface_hub.DatasetCardData(license=listed))
    monkeypatch.setattr(huggingface_hub, "dataset_info", lambda repo, timeout: found)
    credit = data_credit("someone/law:short")
    assert "(https://huggingface.co/datasets/someone/law)" in credit and credit.endswith(said)


def test_a_diverged_run_is_stopped_and_leaves_no_adapter(base, tmp_path):
    with pytest.raises(InputError, match="diverged"):
        training.finetune(base, [ROW], [], tmp_path, training.Plan(9, 1, 1e30), print)
    assert [file.name for file in tmp_path.iterdir()] == [training.STATE]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--data", "none.jsonl", "no such file"),
        ("--data", "corpora/none.jsonl", "no such file"),
        ("--data", "bare.jsonl", "has no summary"),
        ("--data", "broken.zip", "can't be unpacked"),
        ("--validation", "a.json", "none is left to train on"),
        ("--base", "nobody", "no model"),
        ("--out", ".", "not empty"),
        ("--learning-rate", "nan", "--learning-rate"),
    ],
)
def test_bad_input_exits_with_2(base, tmp_path, monkeypatch, capsys, option, value, cause):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "bare.jsonl", {"text": TEXT})
    write(tmp_path / "broken.zip", {})
    options = {"--base": base, "--data": write(tmp_path / "a.json", NEWS), "--out": "out"}
    status = main(["finetune", *(part for o in (options | {option: value}).items() for part in o)])
    errors = capsys.readouterr().err
    assert (status, errors.count("\n")) == (2, 1)
    assert cause in errors
