"""Rows from a data set on the hub."""

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import HTTPError

from core.errors import InputError
from core.hub import HUB_ERRORS, hub_problem
from core.io.columns import Chosen, Record
from core.io.corpus import Corpus, gather, is_corpus
from core.io.data import hub_table
from core.io.files import MEGABYTE, read_text
from core.io.json_text import json_records
from core.io.rows import Broken
from core.summarizers.seq2seq.files import is_hub_id
from core.training.corpora import MAX_ROWS, at_home

KOREASCIENCE = "nglaura/koreascience-summarization"
PAPER_WORDS = 1500  # kept of each paper: more than fits KoBART's window


def hub_corpus(data: str, chosen: Chosen) -> Corpus:
    """The train split of `owner/name` or `owner/name:config`."""
    repo, _, config = data.partition(":")
    if not is_hub_id(repo) or is_corpus(Path(repo)) or repo.lower().endswith(".zip"):
        raise InputError(f"Can't read {data}: no such file or directory.")
    try:
        records = (
            _koreascience() if repo == KOREASCIENCE else hub_table(repo, config or None, "train")
        )
        return gather(records, repo, chosen, MAX_ROWS)
    except (OSError, HTTPError) as error:
        problem = hub_problem(repo, error)
        raise InputError(f"{data} is no file, and can't be downloaded: {problem}.") from error


def data_credit(data: str) -> str:
    """For a model's card: what it was trained on, and the licence that the hub lists for that."""
    if (path := at_home(data)).exists():
        return f"Its data is `{path.resolve().name}`. Add its licence here before you share it."
    repo = data.partition(":")[0]
    try:
        card = huggingface_hub.dataset_info(repo, timeout=constants.HF_HUB_ETAG_TIMEOUT).card_data
        listed = (card and card.get("license")) or "not stated on its page"
    except HUB_ERRORS as error:
        listed = f"unknown here, as {hub_problem(repo, error)}: see its page"
    licence = listed if isinstance(listed, str) else ", ".join(listed)
    limit = " That allows no commercial use." if "-nc" in licence else ""
    link = f"[{data}](https://huggingface.co/datasets/{repo})"
    return f"Its data is {link}, whose licence is {licence}.{limit}"


def _koreascience() -> Iterator[Record | Broken]:
    """This data set has a layout of its own. Its abstracts are JSON Lines. Its papers are `ID.txt`
    files in an archive, with one word a line, and that word's place on the page after a tab.
    """
    abstracts, papers = (
        Path(huggingface_hub.hf_hub_download(KOREASCIENCE, name, repo_type="dataset"))
        for name in ("train.txt", "train.zip")
    )
    with zipfile.ZipFile(papers) as archive:
        members = {PurePosixPath(name).stem: name for name in archive.namelist()}
        records = json_records(read_text(abstracts, 500 * MEGABYTE), abstracts.name)
        for record in records:
            if not isinstance(record, dict) or record.get("id") not in members:
                yield Broken("The abstract has no paper.")
                continue
            lines = archive.read(members[record["id"]]).decode(errors="replace").splitlines()
            text = " ".join(line.partition("\t")[0] for line in lines[:PAPER_WORDS])
            yield {"id": record["id"], "text": text, "summary": record.get("abstract")}
