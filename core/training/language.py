"""Refusing a recipe whose articles, language and backbone don't go together."""

from collections import Counter
from collections.abc import Sequence

from core.errors import InputError
from core.model.backbone import Backbone
from core.model.config import BACKBONES, ModelConfig
from core.text.language import RULES, detect_language
from core.training.corpora import Pair

SAMPLE = 200  # articles, about
_COMMON_KOREAN = ("한국", "사람", "그리고")


def check_articles(pairs: Sequence[Pair], config: ModelConfig) -> None:
    sample = pairs[:: max(1, len(pairs) // SAMPLE)]
    [(found, _)] = Counter(detect_language(pair.text) for pair in sample).most_common(1)
    if found != config.language:
        raise InputError(
            f"Most of the articles are in {RULES[found].name}, but the recipe's model is for "
            f'{RULES[config.language].name}. Set language = "{found}" under [model], '
            f"or give init a model of {RULES[found].name}."
        )


def check_backbone(config: ModelConfig) -> None:
    """An English tokenizer breaks a Korean syllable into letters or bytes, or doesn't know it."""
    if config.language != "ko":
        return
    backbone = Backbone(config.backbone, config.depth)
    for word, pieces in zip(_COMMON_KOREAN, backbone.pieces(_COMMON_KOREAN), strict=True):
        if len(pieces) > len(word) or backbone.special["unk"] in pieces:
            raise InputError(
                f"The backbone {config.backbone} does not know Korean. Set "
                f'init = "ko-base", or leave out init and backbone to get {BACKBONES["ko"]}.'
            )
