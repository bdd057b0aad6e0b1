"""Arguments and options that several commands take."""

import os
from pathlib import Path
from typing import Annotated

import typer

from core.device import SETTING

INPUT_HELP = (
    "An article (text, .pdf, .docx, .html, .md), - for standard input, "
    "or a corpus (.jsonl, .jsonl.gz, .json, .csv, .tsv, .parquet, .xlsx)."
)

Input = Annotated[Path, typer.Argument(metavar="INPUT", help=INPUT_HELP, show_default=False)]
Column = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD=NAME",
        help="The corpus's column for text, summary, references, candidate, keywords or id. "
        "Repeat it for each; an empty NAME means none.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="M",
        help="A name from `editksum models`, a folder or a hub id. "
        "By default, the model for the article's language.",
    ),
]
Words = Annotated[int | None, typer.Option(metavar="N", help="The length to aim at, in words.")]
Check = Annotated[bool, typer.Option(help="Refuse or finish an article model's faulty drafts.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace whatever is there, even notes or another model.")
]


def _choose_device(name: str | None) -> None:
    if name:
        os.environ[SETTING] = name


Device = Annotated[
    str | None,
    typer.Option(
        metavar="D",
        callback=_choose_device,
        help=f"cpu, cuda, cuda:N or mps, for every model. By default {SETTING}, CUDA or the CPU.",
    ),
]

# The metrics' settings, which `score` and `compare` both take.
Phrases = Annotated[int, typer.Option(metavar="N", help="Keyphrases a side, for KeyBERTScore.")]
Ngrams = Annotated[
    str | None,
    typer.Option(
        metavar="A-B", help="Words in a keyphrase. By default 2-3 in Korean and 1-3 in English."
    ),
]
Diversity = Annotated[
    float, typer.Option(metavar="D", help="How unlike each other MMR's phrases are (0 to 1).")
]
Embedder = Annotated[
    str | None,
    typer.Option(
        metavar="M",
        help="A sentence-transformers folder or hub id. By default, a MiniLM for the language.",
    ),
]
