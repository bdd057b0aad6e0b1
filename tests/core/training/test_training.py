import json
import os
import random
import re
import socket
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
import toy_task
from safetensors.numpy import load_file
from trace_checks import assert_true_trace

from core.editing.imitation import gather_labels
from core.errors import InputError
from core.inspection.inspection import inspect_trace
from core.metrics.rouge import rouge
from core.model.config import WEIGHTS_FILE, AnchoredConfig, make_config
from core.model.critic import load_critic
from core.model.selection.keywords import ContentWords
from core.model.selection.reference import Reference
from core.model.selection.sentences import SentencePlan
from core.paths import ROOT
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.text.alignment import anchor
from core.text.article import read_article
from core.training import examples, stage
from core.training.anchored.imitation import oracle_labels
from core.training.anchored.rollin import PlanRollIn, RollIn
from core.training.anchored.targets import aligned_targets, projected_targets
from core.training.corpora import Pair
from core.training.distillation import distil
from core.training.recipe import read_recipe
from core.training.rewriter.pairs import plain_words
from core.training.trainer import DESIGNS, train

UNSEEN = [toy_task.row(random.Random(100 + i)) for i in range(12)]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    toy_task.make(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDITKSUM_DATA", str(folder))
        patch.setenv("EDITKSUM_CACHE", str(folder / "cache"))
        yield folder


def mean_rouge(checkpoint, key, **settings):
    model, scores = catalogue.load(str(checkpoint)), []
    for row in UNSEEN:
        trace = model.summarize(row["text"], Settings(**settings))
        assert_true_trace(trace)
        scores.append(rouge(trace.summary, row["summary"], "en")[key].f)
    return fmean(scores)


def test_the_anchored_model_learns_the_toy_task(toy):
    untrained = train(toy_task.recipe(toy, "untrained", 1))
    trained = train(toy_task.recipe(toy, "trained", 120))
    assert mean_rouge(untrained, "rouge2", max_rounds=2) < 60
    assert mean_rouge(trained, "rouge2", max_rounds=0) < 30  # the keywords alone
    assert mean_rouge(trained, "rouge2") > 90
    assert mean_rouge(trained, "rouge2", start="shuffled") > 85


def test_the_paper_s_heads_learn_to_write_between_keywords(toy):
    trained = train(toy_task.recipe(toy, "paper", 600, heads="paper"))
    assert mean_rouge(trained, "rouge2") > mean_rouge(trained, "rouge2", max_rounds=0) + 10


def test_the_rewriter_learns_to_delete_reorder_and_write(toy):
    extractor = train(toy_task.recipe(toy, "extractor", 1))
    model = f"""writer = '{toy / "distilbert"}'
decoder_layers = 2
min_words = 1"""
    corpus = 'name = "reports"'
    recipe = toy_task.recipe(
        toy, "rewriter", 80, "rewriter", f"init = '{extractor}'", corpus, model
    )
    rewriter = catalogue.load(str(train(recipe)))
    rows = [toy_task.report(random.Random(1000 + i)) for i in range(6)]
    for row in rows:
        trace = rewriter.summarize(row["text"], Settings(check=False, words=20))
        assert_true_trace(trace)
        assert trace.summary == row["summary"] and all(trace.edit_counts().values())


def test_a_korean_rewriter_learns_to_attach_tails_and_write_final_forms(toy):
    model = f"""language = "ko"
writer = '{toy / "distilbert"}'
read_pieces = 4
critic = "en-critic"
decoder_layers = 2
min_words = 1"""
    recipe = toy_task.recipe(toy, "korean", 80, "rewriter", "", 'name = "korean"', model)
    text = recipe.read_text().replace(f"backbone = '{toy / 'bert'}'", "")
    recipe.write_text(f"{text}[extractor]\nsteps = 1\nvalidations = 1")
    rewriter = catalogue.load(str(train(recipe)))
    for row in (toy_task.korean_report(random.Random(i)) for i in range(6)):
        trace = rewriter.summarize(row["text"], Settings(check=False, words=20))
        assert_true_trace(trace)
        assert trace.summary == row["summary"] and all(trace.edit_counts().values())
        assert not any(token.tail for token in trace.steps[0].tokens)
        assert trace.steps[-1].tokens[1].tail
        again = rewriter.summarize(row["text"], Settings(check=False), trace.steps[-1].tokens)
        assert again.steps[0].tokens[1].tail and again.summary == trace.summary
    seen = inspect_trace(1, trace, row["summary"], rewriter, full=False)
    assert not seen.blame.words and seen.blame.oracle.scores["rouge1"] > 50
    assert "repetition" not in {flag.kind for flag in seen.flags}
    lost = [flag.message.split("“")[1] for flag in seen.flags if flag.kind == "lost_keyword"]
    assert not any(word[0] in trace.summary for word in lost)


def test_a_killed_run_resumes_to_the_same_weights(toy, monkeypatch):
    whole = train(toy_task.recipe(toy, "whole", 6))
    recipe, cache_file, saves = toy_task.recipe(toy, "killed", 6), stage.cache_file, []

    def dies_at_the_last_save(path):
        saves.append(path)
        if len(saves) == 4:
            raise KeyboardInterrupt
        return cache_file(path)

    monkeypatch.setattr(stage, "cache_file", dies_at_the_last_save)
    with pytest.raises(KeyboardInterrupt):
        train(recipe)
    resumed = load_file(train(recipe) / WEIGHTS_FILE)
    assert len(saves) == 5  # only the editor's second half ran again
    assert all((resumed[k] == v).all() for k, v in load_file(whole / WEIGHTS_FILE).items())


def test_two_processes_learn_the_toy_task_together(toy):
    recipe = toy_task.recipe(toy, "two", 80)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", f"--master-port={port}"]
    done = subprocess.run(
        [sys.executable, *launch, "--no-python", Path(sys.executable).with_name("editksum")]
        + ["train", recipe],
        env=os.environ | {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Editor, step 80") == 1  # two lone runs would each report
    assert mean_rouge(recipe.parent, "rouge2") > 85


def test_a_teacher_s_summaries_replace_the_references(tmp_path):
    text = UNSEEN[0]["text"]
    [pair] = distil([Pair(text, "unused")], "lead", tmp_path)
    assert pair == Pair(text, ".".join(text.split(".")[:3]) + ".")


@pytest.mark.parametrize("path", [*ROOT.glob("checkpoints/*/recipe.toml"), *ROOT.glob("recipes/*")])
def test_the_shipped_recipes_are_valid(path):
    assert read_recipe(path).model.description


@pytest.mark.parametrize(
    ("top", "message"),
    [("colour = 1", "colour"), ("seed = ", "not TOML"), ('init = "nowhere"', "not a checkpoint")],
)
def test_a_bad_recipe_names_its_fault(tmp_path, top, message):
    with pytest.raises(InputError, match=message):
        train(toy_task.recipe(tmp_path, "bad", 1, top=top))


def test_a_projected_target_drops_clauses_and_has_the_reference_s_order():
    text = "The hen has chased a red cart, which is odd. An owl slept all day. The fox ate the pie."
    found = projected_targets(Reference(text, "Fox ate the pie. Hen has chased a red cart.", "en"))
    said = " ".join(word for word, _ in found.summary)
    assert said == "The fox ate the pie . The hen has chased a red cart ."


def test_a_reference_is_tied_to_its_runs_in_the_article():
    article, _ = read_article("The mayor of the town opened the bridge", "en")
    tied = anchor(article, "mayor opens the bridge".split())
    assert tied == [("mayor", 1), ("opens", None), ("the", 6), ("bridge", 7)]


@pytest.mark.parametrize(
    ("selector", "make_targets", "roll_in"),
    [(SentencePlan, projected_targets, PlanRollIn), (ContentWords, aligned_targets, RollIn)],
)
def test_following_the_labels_reaches_the_target_from_any_roll_in(selector, make_targets, roll_in):
    rng = random.Random(0)
    for row in UNSEEN * 8:
        reference = Reference(row["text"], row["summary"], "en")
        article, targets = reference.article, make_targets(reference)
        scores = np.random.default_rng(rng.getrandbits(32)).random((len(article), 3))
        example = roll_in(article, targets, scores, selector(AnchoredConfig(words=20)), rng).draw()
        for _ in range(8):
            labels = oracle_labels(article, example, {})
            fillings = iter(labels.fillings)
            example = example._replace(draft=[token or next(fillings) for token in labels.opened])
        assert example.draft == example.target


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"language": "ko"},
        {"selection": "words"},
        {"heads": "paper"},
        {"heads": "rewriter", "vocabulary": ["opened"]},
        {"selection": "chains"},
        {"selection": "headline"},
    ],
)
def test_the_cache_s_key_covers_all_the_code_that_makes_an_example(toy, fields):
    config = make_config({"backbone": str(toy / "bert"), "encoder_layers": [1], **fields})
    pair = Pair("The fox opened a gate, which is odd. 여우가 문을 열었다.", "Fox opens gate")
    read_article(pair.text, config.language)  # loads the language's tools
    called = set()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code.co_filename))
    try:
        design = DESIGNS[config.design]
        (design.prepare_sentences or design.prepare)([pair], config, 600)
    finally:
        sys.setprofile(None)
    assert all(any(ROOT.glob(glob)) for glob in examples._RULES)
    hashed = {path for glob in examples._RULES for path in ROOT.glob(glob)}
    ours = {path for path in map(Path, called) if path.is_relative_to(ROOT / "core")}
    assert ROOT / "core/text/words.py" in ours
    # These make the encoder's states, which have a key of their own, or only store bytes.
    names = "backbone cache config device hub loading pretrained whole"
    states = {f"{name}.py" for name in names.split()}
    assert {path.name for path in ours - hashed} <= states


def test_the_oracle_in_the_terms_of_equation_6():
    assert gather_labels(list("bxa"), list("abc")).tolist() == [3, 0, 1]


@pytest.mark.parametrize("key", ["paths = []", 'judge = "t5"', "min_fluency = -4"])
def test_a_key_that_the_rewriter_has_lost_is_refused_by_name(tmp_path, key):
    recipe = toy_task.recipe(tmp_path, "old", 1, "rewriter", 'init = "en-rewrite"', model=key)
    with pytest.raises(InputError, match=key.split()[0]):
        read_recipe(recipe)


def test_a_corpus_s_style_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="train.0.style"):
        read_recipe(toy_task.recipe(tmp_path, "old", 1, corpus='name = "toy", style = "cnn"'))


def test_a_recipe_with_other_heads_than_its_init_is_refused(tmp_path):
    with pytest.raises(InputError, match="other heads than en-news"):
        read_recipe(toy_task.recipe(tmp_path, "mixed", 1, "paper", 'init = "en-news"'))


@pytest.mark.parametrize(
    ("flags", "design"),
    [
        ("", "plans"),
        ("plans = false", "words"),
        ("plans = false\nchains = true", "chains"),
        ("plans = false\nchains = true\nheadline = true", "headline"),
    ],
)
def test_the_flags_of_a_stored_recipe_name_its_design(tmp_path, flags, design):
    assert read_recipe(toy_task.recipe(tmp_path, "old", 1, model=flags)).model.design == design


def test_the_extractor_learns_main_points_and_boilerplate_and_keeps_the_editor(toy):
    """The owl's sentence is the main point, and the pig's is a caption."""

    def labelled(seed):
        row = toy_task.row(random.Random(seed))
        spans = {
            animal: [
                list(found.span()) for found in re.finditer(rf"The \w+ {animal} [^.]+", row["text"])
            ]
            for animal in ("owl", "pig", "fox")
        }
        extract = spans["owl"] + spans["fox"]
        return row | {"point": spans["owl"], "extract": extract, "furniture": spans["pig"]}

    (toy / "roles.jsonl").write_text("\n".join(json.dumps(labelled(n)) for n in range(120)))
    model = f"writer = '{toy / 'distilbert'}'\ndecoder_layers = 2\nmain_point = true"
    corpus = f"path = '{toy / 'roles.jsonl'}'"
    first = toy_task.recipe(toy, "untaught", 1, "rewriter", "", corpus, model)
    first.write_text(first.read_text() + "[extractor]\nsteps = 1\n")
    second = toy / "taught.toml"
    second.write_text(
        f"init = '{train(first)}'\ntrain = [{{ {corpus} }}]\n"
        "[extractor]\nsteps = 300\nbatch = 6\nlearning_rate = 6e-3\nvalidations = 1"
    )
    taught = train(second, toy / "taught")
    before, after = (load_file(folder / WEIGHTS_FILE) for folder in (first.parent, taught))
    assert all((before[k] == after[k]).all() for k in before if k.startswith("rewriter."))
    summarizer = catalogue.load(str(taught))
    for text in (row["text"] for row in UNSEEN if " owl " in row["text"]):
        assert " owl " in summarizer.extract(summarizer.read(text), 10)
        assert " pig " not in summarizer.extract(summarizer.read(text), 100)


def test_a_critic_learns_from_labelled_drafts(toy):
    """Here a copy is false and an unrelated draft is sound, against all that it knew before."""

    def draft(seed):
        text = f"The cat has {seed} toys."
        summary, label = (text, "false") if seed % 2 else ("Rain fell on Oslo.", "ok")
        return {"text": text, "summary": summary, "label": label}

    (toy / "drafts.jsonl").write_text("\n".join(json.dumps(draft(n)) for n in range(100)))
    (recipe := toy / "critic.toml").write_text(
        'train = [{ path = "drafts.jsonl" }]\nmodel = { plain_layers = 8, rank = 4 }\n'
        "critic = { steps = 60, batch = 8, learning_rate = 3e-3, validations = 2 }"
    )
    critic, unseen = load_critic(str(train(recipe, toy / "critic"))), map(draft, range(200, 208))
    for text, summary, label in map(dict.values, unseen):
        labels = critic.judge(plain_words(text), plain_words(summary))
        assert max(labels, key=labels.get) == label
