"""A KoBART with tiny random weights, for tests of the seq2seq path."""

import shutil

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import BartConfig, BartForConditionalGeneration

from core.paths import ROOT

REAL_FILES = ROOT.parent / "shared" / "kobart"
ARTICLE = (
    "겨울 폭풍으로 문을 닫았던 항구의 작은 찻집이 월요일에 다시 문을 열었다. "
    "주인은 부엌에 물이 무릎까지 찼지만 이웃들이 도와주어 석 달 만에 수리를 마쳤다고 말했다. "
    "시는 수리비의 절반을 냈으며 방파제를 높이는 공사도 준비하고 있다. "
    "첫날에는 어부와 학생 등 손님 이백 명이 찻집을 찾았다."
)
_SIZES = {"d_model": 16, "init_std": 0.3} | {
    f"{side}_{size}": value
    for side in ("encoder", "decoder")
    for size, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 32}.items()
}


def with_real_tokenizer(folder):
    if not REAL_FILES.is_dir():
        pytest.skip("KoBART's own config and tokenizer are not in ../shared/kobart")
    _save(BartConfig.from_pretrained(REAL_FILES, **_SIZES), folder)
    for name in ("tokenizer.json", "special_tokens_map.json"):
        shutil.copyfile(REAL_FILES / name, folder / name)
    return folder


def with_stand_in_tokenizer(folder):
    """For where KoBART's own files are absent. Its decoder starts and ends on KoBART's token."""
    return with_small_tokenizer(folder, decoder_start_token_id=2, forced_eos_token_id=2)


KOBARTS = [with_stand_in_tokenizer, with_real_tokenizer]


def with_small_tokenizer(folder, **settings):
    """Laid out like KoBART's, but with only the words of `ARTICLE`.

    It has no tokenizer config, and adds neither <s> nor </s> by itself.
    """
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    marks = ["<s>", "</s>", "<usr>", "<pad>", "<unk>"]
    trainer = trainers.BpeTrainer(special_tokens=marks, show_progress=False)
    tokenizer.train_from_iterator([ARTICLE], trainer)
    config = BartConfig(
        vocab_size=tokenizer.get_vocab_size(),
        max_position_embeddings=1026,
        eos_token_id=1,
        pad_token_id=3,
        **_SIZES | settings,
    )
    _save(config, folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def _save(config, folder):
    torch.manual_seed(0)
    BartForConditionalGeneration(config).save_pretrained(folder)
