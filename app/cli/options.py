"""How a command declares an option, and the options that several commands take."""

import os
from typing import Any

import typer

from core.device import SETTING
from core.io.columns import COLUMNS
from core.metrics.settings import DEFAULTS


def option(default: Any, metavar: str | None, meaning: str, **checks: Any) -> Any:
    """`metavar` stands for the value in the help. A default of `...` makes the option required."""
    return typer.Option(default, metavar=metavar, help=meaning, **checks)


def argument(default: Any, metavar: str, meaning: str) -> Any:
    return typer.Argument(default, metavar=metavar, help=meaning, show_default=False)


def flag(name: str, meaning: str) -> Any:
    return typer.Option(False, name, help=meaning)


def _choose_device(name: str | None) -> None:
    if name:
        os.environ[SETTING] = name


INPUT = argument(
    ...,
    "INPUT",
    "An article (text, .pdf, .docx, .html, .md), - for standard input, "
    "or a corpus (.jsonl, .jsonl.gz, .json, .csv, .tsv, .parquet, .xlsx, a fairseq log).",
)
COLUMN = option(None, "FIELD=NAME", f"The column, or none, for one of: {', '.join(COLUMNS)}.")
JSON = flag("--json", "Print one JSON object a line.")
FORCE = flag("--force", "Replace whatever is there, even notes or another model.")
DEVICE = option(None, "D", f"cpu, cuda, cuda:N or mps, or set {SETTING}.", callback=_choose_device)

MODEL = option(None, "M", "A name from `editksum models`, a folder or a hub id; else by language.")
WORDS = option(None, "N", "The length to aim at, in words.")
START = option("keywords", None, "The starting draft.")
CHECK = option(True, None, "Refuse or finish an article model's faulty drafts.")

PHRASES = option(DEFAULTS.phrases, "N", "Keyphrases a side, for KeyBERTScore.")
NGRAMS = option(None, "A-B", "Words in a keyphrase. By default 2-3 in Korean and 1-3 in English.")
DIVERSITY = option(DEFAULTS.diversity, "D", "How unlike each other MMR's phrases are (0 to 1).")
EMBEDDER = option(None, "M", "A sentence-transformers folder or hub id. By default, a MiniLM.")
