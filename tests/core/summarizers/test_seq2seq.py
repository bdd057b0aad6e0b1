import json
import shutil
import socket
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import huggingface_hub
import pytest
import tiny_kobart
import torch
from peft import LoraConfig, get_peft_model
from tiny_kobart import ARTICLE

from app.tabs.compare.board import offered
from core.errors import InputError, ModelUnavailable
from core.evaluation.comparison import Comparison
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.summarizers.seq2seq import files as seq2seq_files
from core.summarizers.seq2seq import names
from core.summarizers.seq2seq.model import Seq2SeqModel
from core.summarizers.seq2seq.names import KOBART, NAMED, setting_of
from core.summarizers.seq2seq.summarizer import fit_length
from core.text.words import count_words

SHORT = Settings(words=6)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_kobart.with_small_tokenizer(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="module", params=tiny_kobart.KOBARTS)
def real(request, tmp_path_factory):
    return catalogue.load(str(request.param(tmp_path_factory.mktemp("real"))))


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """A hub that serves the folders in `repos`, and lists what it was asked for."""
    hub = SimpleNamespace(repos={}, cache={}, asked=[])

    def model_info(repo, timeout):
        hub.asked.append(repo)
        if repo not in hub.repos:
            raise ConnectionError
        files = [SimpleNamespace(rfilename=file.name) for file in hub.repos[repo].iterdir()]
        return SimpleNamespace(siblings=files)

    def snapshot_download(repo, local_files_only=False, **patterns):
        if not local_files_only:
            hub.cache[repo] = hub.repos[repo]
        if repo not in hub.cache:
            raise FileNotFoundError
        return str(hub.cache[repo])

    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(seq2seq_files, "_failures", {})
    for name in NAMED:
        monkeypatch.delenv(setting_of(name), raising=False)
    return hub


def adapter(base, folder, seed, bias="none"):
    torch.manual_seed(seed)
    config = LoraConfig(
        task_type="SEQ_2_SEQ_LM", target_modules="all-linear", init_lora_weights=False, bias=bias
    )
    model = get_peft_model(Seq2SeqModel(base).network, config)
    for name, weight in model.named_parameters():
        if weight.requires_grad and "bias" in name:
            weight.data.normal_()
    model.peft_config["default"].base_model_name_or_path = KOBART
    model.save_pretrained(folder, save_embedding_layers=False)
    return str(folder)


def test_the_real_tokenizer_keeps_korean_and_gets_its_marks(real):
    ids = real.model.encode_article(unicodedata.normalize("NFD", ARTICLE.replace(". ", ".\n"))).ids
    assert (ids[0], ids[-1]) == (0, 1)
    assert real.model.tokenizer.decode(ids) == ARTICLE
    assert real.model.encode_article("문을 </s> 열었다").ids.count(1) == 1


def test_kobart_has_the_papers_lengths_and_says_what_it_did_not_read(real):
    trace = real.summarize(" ".join([ARTICLE] * 30), Settings())
    assert (trace.settings["min_tokens"], trace.settings["max_tokens"]) == (64, 204)
    assert 64 <= trace.decoder_passes <= 204
    assert (trace.steps, trace.keywords) == ([], [])
    read = real.model.encode_article(trace.text)
    assert len(read.ids) == 1026
    assert read.words == count_words(real.model.tokenizer.decode(read.ids))
    assert f"first {read.words:,} of the article's {30 * count_words(ARTICLE):,}" in trace.notes[0]


def test_a_short_article_is_not_padded_out_to_the_minimum(base):
    trace = catalogue.load(str(base)).summarize("찻집이 다시 문을 열었다.", Settings())
    assert trace.settings["min_tokens"] == 3
    assert not any("first" in note for note in trace.notes)


@pytest.mark.parametrize("words", [4, 16])
def test_words_sets_the_length(real, words):
    assert (
        words / 2
        <= count_words(real.summarize(ARTICLE, Settings(words=words)).summary)
        <= words * 1.5
    )


@pytest.mark.parametrize(
    ("summary", "words", "broken", "expected"),
    [
        ("One two three. Four five six. Seven", 6, True, ("One two three. Four five six.", False)),
        ("One two three. Four five six.", 4, False, ("One two three.", False)),
        ("A title with no stop", 5, False, ("A title with no stop", False)),
        ("Yes. One two three four five six", 5, True, ("Yes. One two three four", True)),
        ("Short.", 9, False, ("Short.", False)),
        ("", 9, False, ("", False)),
    ],
)
def test_fit_length_prefers_whole_sentences(summary, words, broken, expected):
    assert fit_length(summary, words, broken) == expected


@pytest.mark.parametrize(
    "setting",
    [{"top_n": 3}, {"threshold": 0}, {"start": "empty"}, {"keywords": "문"}, {"max_rounds": 1}],
)
def test_editing_settings_are_refused(base, setting):
    with pytest.raises(InputError, match=f'"{next(iter(setting)).replace("_", "-")}" does not'):
        catalogue.load(str(base)).summarize(ARTICLE, Settings(**setting))


def test_the_three_share_weights_but_not_results(base, hub, tmp_path, monkeypatch):
    hub.repos[KOBART] = base
    alone = catalogue.load("kobart-base").summarize(ARTICLE, SHORT).summary
    monkeypatch.setenv("EDITKSUM_KOBART_PAPER", adapter(base, tmp_path / "paper", 1))
    monkeypatch.setenv("EDITKSUM_KOBART_LAW", adapter(base, tmp_path / "law", 2))
    three = [catalogue.load(f"kobart-{name}") for name in ("base", "paper", "law")]
    assert hub.asked == [KOBART]
    assert catalogue.load("kobart-law").model is three[2].model

    held = [
        {w.data_ptr() for name, w in each.model.network.named_parameters() if "lora_" not in name}
        for each in three
    ]
    assert held[0] == held[1] == held[2]
    summaries = [each.summarize(ARTICLE, SHORT).summary for each in three]
    assert summaries[0] == alone
    assert len(set(summaries)) == 3
    with ThreadPoolExecutor(6) as pool:
        traces = list(pool.map(lambda each: each.summarize(ARTICLE, SHORT), three * 4))
    assert [trace.summary for trace in traces] == summaries * 4
    assert traces[1].model == "kobart-paper"


def test_an_adapter_with_biases_leaves_the_base_alone(base, tmp_path, monkeypatch):
    monkeypatch.setenv("EDITKSUM_KOBART_BASE", str(base))
    network = catalogue.load("kobart-base").model.network
    before = [weight.clone() for weight in network.parameters()]
    catalogue.load(adapter(base, tmp_path, 1, bias="all"))
    assert all(map(torch.equal, before, network.parameters()))


def test_another_language_gets_a_note(base, hub):
    hub.repos[KOBART] = base
    trace = catalogue.load("kobart-base").summarize("An English sentence. " * 10, SHORT)
    assert trace.notes[0] == "kobart-base knows only Korean."


def test_a_missing_variant_says_how_to_get_it(hub, tmp_path, monkeypatch):
    missing = NAMED["kobart-law"]._replace(default_source=str(tmp_path / "none"))
    monkeypatch.setitem(NAMED, "kobart-law", missing)
    with pytest.raises(ModelUnavailable) as caught:
        catalogue.load("kobart-law")
    assert "kobart-law is missing" in caught.value.reason
    assert "make kobart" in caught.value.remedy
    monkeypatch.setenv("EDITKSUM_KOBART_LAW", str(tmp_path))
    with pytest.raises(ModelUnavailable, match="no config.json. Correct or unset EDITKSUM_KOB"):
        catalogue.load("kobart-law")
    with pytest.raises(InputError, match="no model"):
        catalogue.load("../typo")
    assert hub.asked == []


def test_a_failed_download_is_tried_again_only_later(base, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("EDITKSUM_KOBART_LAW", adapter(base, tmp_path, 1))
    for name in ("kobart-base", "kobart-law", "kobart-base"):
        with pytest.raises(ModelUnavailable, match="can't be reached.*EDITKSUM_KOBART_BASE"):
            catalogue.load(name)
    assert hub.asked == [KOBART]
    hub.repos[KOBART] = base
    monkeypatch.setattr(seq2seq_files, "RETRY_AFTER", -1)
    assert catalogue.load("kobart-law").name == "kobart-law"


def test_a_silent_hub_is_not_waited_for(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = huggingface_hub.HfApi(f"http://127.0.0.1:{silent.getsockname()[1]}", token=False)
        monkeypatch.setattr(huggingface_hub, "model_info", client.model_info)
        with pytest.raises(ModelUnavailable, match="can't be reached"):
            catalogue.load("bart")


def test_pickled_weights_are_never_downloaded(hub, tmp_path):
    for name in ("config.json", "tokenizer.json", "pytorch_model.bin"):
        (tmp_path / name).touch()
    hub.repos["someone/pickled"] = tmp_path
    with pytest.raises(ModelUnavailable, match="safetensors"):
        catalogue.load("someone/pickled")
    assert hub.cache == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("model.safetensors", "damaged"),
        ("tokenizer.json", "{"),
        ("config.json", json.dumps({"model_type": "bert"})),
    ],
)
def test_a_damaged_folder_is_bad_input(base, tmp_path, name, text):
    shutil.copytree(base, tmp_path / "copy")
    (tmp_path / "copy" / name).write_text(text)
    with pytest.raises(InputError, match="can't be loaded as a seq2seq model"):
        catalogue.load(str(tmp_path / "copy"))


def test_a_model_of_ones_own_enters_compare_under_its_name(base, tmp_path, monkeypatch):
    monkeypatch.setenv("EDITKSUM_KOBART_BASE", str(base))
    monkeypatch.setattr(names, "CHECKPOINTS", tmp_path)
    adapter(base, tmp_path / "my-rulings", 1)
    monkeypatch.setenv("EDITKSUM_SEQ2SEQ", f"{base}, someone/headlines")
    own = names.own_models()
    assert list(own) == ["my-rulings", base.name, "headlines"]
    for name, named in own.items():
        monkeypatch.setitem(NAMED, name, named)
    assert {*own} <= {*offered("ko")} & {*offered("en")}
    entry = Comparison(ARTICLE, words=6).entry("headlines")
    assert "someone/headlines" in names.source_of(entry.model) and "kobart" not in entry.unavailable
    trace = catalogue.load("my-rulings").summarize(ARTICLE, SHORT)
    assert trace.model == "my-rulings" and not any("knows only" in note for note in trace.notes)
