"""What `finetune --data` takes: a corpus, an archive, a folder of those, or a hub data set."""

import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from core.errors import InputError
from core.io.columns import Chosen, ColumnError, find_columns, listed
from core.io.corpus import Advice, Corpus, is_corpus, is_json, json_corpus, load_corpus
from core.io.files import check_size, read_stream
from core.io.rows import BadRow, Row
from core.training.corpora import MAX_BYTES, MAX_ROWS, UNUSED, at_home
from core.training.seq2seq.hub import hub_corpus

Files = Sequence[tuple[str, Corpus]]  # each under its path within the data
Warn = Callable[[str], object]


def read_examples(
    data: str, chosen: Chosen, advice: Advice, warn: Warn
) -> tuple[list[Row], list[BadRow]]:
    """The rows that have a text and a summary, and the others."""
    files = list(_corpora(data, {**UNUSED, **chosen}))
    taken = _without_copies(_without_patents(files, warn), warn)
    if files[1:]:
        warn(f"Taking {_named(taken)}.")
    for note in (n for _, c in taken if "text" in c.columns for n in c.notes(advice)):
        warn(note)
    rows = [row for _, corpus in taken for row in corpus.rows]
    good = [row for row in rows if isinstance(row, Row) and row.summary]
    bad = [
        row if isinstance(row, BadRow) else BadRow(row.id, "The row has no summary.")
        for row in rows
        if isinstance(row, BadRow) or not row.summary
    ]
    names = taken[-1][1].names if taken else []
    if not good:
        for field in ("text", "summary"):
            if names and field not in find_columns(names, chosen):
                raise ColumnError(f"{data} has no {field} column.", names, field)
        example = f" Row {bad[0].id}: {bad[0].error}" if bad else ""
        raise InputError(f"{data} has no row with both a text and a summary.{example}")
    return good, bad


def _without_patents(files: Files, warn: Warn) -> Files:
    """Leave out AI Hub's patents, which come with its papers, unless there are no papers."""
    in_layout = [file for file in files if "summary_text" in file[1].names]
    patents = dict(file for file in in_layout if _is_patents(*file))
    if len(patents) in (0, len(in_layout)):
        return files
    warn(f"Left out the patents beside the papers: {_named(list(patents.items()))}.")
    return [file for file in files if file[0] not in patents]


def _is_patents(name: str, corpus: Corpus) -> bool:
    """Whether the rows' `doc_type` says so or, where they have none, the file's path."""
    kinds = {str(record["doc_type"]) for record in corpus.sample if record.get("doc_type")}
    said = (unicodedata.normalize("NFC", kind).lower() for kind in kinds or [name])
    return all("특허" in kind or "patent" in kind for kind in said)


def _without_copies(files: Files, warn: Warn) -> Files:
    """Files with the same rows count once, as do an archive and what was unpacked from it."""
    seen, first, copies = set(), list[tuple[str, Corpus]](), list[tuple[str, Corpus]]()
    for name, corpus in files:
        rows = tuple((r.id, r.text, r.summary) if isinstance(r, Row) else r.id for r in corpus.rows)
        (copies if rows in seen else first).append((name, corpus))
        seen.add(rows)
    if copies:
        warn(f"Left out copies of other files: {_named(copies)}.")
    return first


def _named(files: Files) -> str:
    rows = sum(len(corpus.rows) for _, corpus in files)
    return f"{rows:,} rows of {listed(corpus.name for _, corpus in files)}"


def _corpora(data: str, chosen: Chosen) -> Iterator[tuple[str, Corpus]]:
    path = at_home(data)
    if not path.exists():
        yield data, hub_corpus(data, chosen)
        return
    files = sorted(filter(_is_data, path.rglob("*"))) if path.is_dir() else [path]
    for file in files:
        name = file.relative_to(path)
        if file.suffix.lower() == ".zip":
            for text, inner in _unzipped(file):
                yield str(name / inner), json_corpus(text, inner.name, chosen, MAX_ROWS)
        else:
            yield str(name), load_corpus(file, chosen, MAX_ROWS, MAX_BYTES)


def _is_data(path: Path) -> bool:
    """Whether it is a corpus or an archive, and no hidden file or Excel's lock file."""
    known = is_corpus(path) or path.suffix.lower() == ".zip"
    return known and path.is_file() and not path.name.startswith((".", "~$"))


def _unzipped(path: Path) -> Iterator[tuple[str, Path]]:
    """The text and the path of each JSON file in an archive."""
    try:
        with zipfile.ZipFile(path) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                inner = Path(member.filename)
                if is_json(inner) and not inner.name.startswith(".") and not member.is_dir():
                    check_size(member.file_size, inner.name, MAX_BYTES)
                    with archive.open(member) as stream:
                        yield read_stream(stream, inner.name, MAX_BYTES), inner
    except InputError:
        raise
    except Exception as error:  # zipfile lets out whatever its decoders raise
        raise InputError(f"{path.name} can't be unpacked: {error}.") from None
