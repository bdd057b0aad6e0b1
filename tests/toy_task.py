"""A corpus, a backbone and recipes small enough to train within a test.

An article is eight sentences about animals. Its summary is the two about a fox, without
their trailing clauses. In the second corpus, a report is rewritten: shortened, turned round, and
put in the present.
"""

import gzip
import json
import random

import torch
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizer,
    DistilBertConfig,
    DistilBertForMaskedLM,
)

ANIMALS = "cat dog hen owl pig cow bee ram".split()
COLOURS = "red grey brown white black golden".split()
DEEDS = "chased watched followed visited".split()
THINGS = "cart kite boat drum ball lamp sled vase".split()
PLACES = "barn river hill gate pond wood".split()


def row(chance):
    animals = chance.sample(ANIMALS, 6) + ["fox", "fox"]
    chance.shuffle(animals)
    text, summary = [], []
    for animal, thing in zip(animals, chance.sample(THINGS, 8), strict=True):
        colour, deed, place = (chance.choice(words) for words in (COLOURS, DEEDS, PLACES))
        core = f"The {colour} {animal} has {deed} a {thing} near the {place}"
        text.append(core + chance.choice([".", ", which is odd."]))
        summary += [f"{core}."] if animal == "fox" else []
    return {"text": " ".join(text), "summary": " ".join(summary)}


def report(chance):
    classes = COLOURS, ANIMALS, DEEDS, THINGS, PLACES
    colour, animal, deed, thing, place = map(chance.choice, classes)
    return {
        "text": f"The {colour} {animal} has {deed} a {thing} near the {place}, police said.",
        "summary": f"Police say the {animal} has {deed} a {thing}.",
    }


def korean_report(chance):
    who, what = (
        chance.choice(["시는", "군은", "정부는"]),
        chance.choice(["다리를", "공원을", "학교를"]),
    )
    said, written = chance.choice([("확대한다고", "확대한다"), ("짓겠다고", "짓는다")])
    text = f"내년부터 {who} 새 {what} {said} 15일 밝혔다."
    return {"text": text, "summary": f"{who} 내년부터 {what} {written}.", "context": []}


def make(folder):
    chance = random.Random(0)
    for split, count in (("train", 120), ("validation", 8)):
        with gzip.open(folder / f"toy.{split}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(row(chance)) + "\n" for _ in range(count))
        with gzip.open(folder / f"reports.{split}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(report(random.Random(i))) + "\n" for i in range(count))
        with gzip.open(folder / f"korean.{split}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(korean_report(chance)) + "\n" for _ in range(count))
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] the fox has a near which is odd . ,".split()
    words += ANIMALS + COLOURS + DEEDS + THINGS + PLACES
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder / "bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(words), intermediate_size=32, **sizes)
    BertModel(config).save_pretrained(folder / "bert")

    syllables = "".join(korean_report(random.Random(i))["text"] for i in range(40))
    syllables = sorted(set(syllables + "한국사람그리고") - set(" ."))
    words += ["police", "said", "say", *syllables, *(f"##{each}" for each in syllables)]
    vocabulary = {word: i for i, word in enumerate(words)}
    BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder / "distilbert")
    config = DistilBertConfig(vocab_size=len(vocabulary), dim=32, n_layers=2, n_heads=2)
    DistilBertForMaskedLM(config).save_pretrained(folder / "distilbert")


def recipe(folder, name, steps, heads="anchored", top="", corpus='name = "toy"', model=""):
    stage = f"steps = {steps}\nbatch = 6\nlearning_rate = 6e-3\nvalidations = 2\n"
    path = folder / name / "recipe.toml"
    path.parent.mkdir()
    path.write_text(
        f"""{top}
train = [{{ {corpus} }}]
validation = [{{ {corpus} }}]
vocabulary = 50
[model]
heads = "{heads}"
backbone = '{folder / "bert"}'
encoder_layers = [1, 2]
window = 64
width = 32
{"feed_forward = 32" if heads != "rewriter" else ""}
extractor_width = 32
words = 20
{model}
[editor]
{stage}"""
        + (f"[extractor]\n{stage}" if heads == "anchored" else "")
    )
    return path
