"""A run: a corpus's inspections with their notes, as one versioned file and as CSV."""

import csv
import gzip
import io
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError

from core.errors import InputError, first_problem
from core.inspection.blame import STAGES
from core.inspection.flags.kinds import flag_counts
from core.inspection.inspection import EDITS, METRICS, SETTINGS, Inspection
from core.inspection.remarks import Known, remark_cells, remarks_in
from core.io.files import read_text, suffix
from core.io.rows import BadRow, Row
from core.io.run_file import MAX_RUN_BYTES, read_record, run_lines
from core.io.saved import RUN_KIND, check_numbers, is_run, load_saved
from core.io.spreadsheet import Sheet
from core.io.trace_file import check_trace
from core.io.whole import check_writable, write_whole
from core.metrics.bootstrap import mean_table

KIND: Final = RUN_KIND
FORMAT: Final = 1
NOT_RUN = "Not run yet."
PARTIAL = "This run is partial: it was stopped before the end of its corpus."

_TEXTS = ["flags", "tags", "note", "summary", "reference", "error", "notes", *SETTINGS]


class Run(BaseModel):
    """The inspected `rows` of a corpus, and its `problems`: the rows that gave no summary."""

    model_config = ConfigDict(allow_inf_nan=False)

    kind: Literal["editksum-run"] = KIND
    format: Literal[1] = FORMAT
    name: str = ""
    rows: list[Inspection] = Field(fail_fast=True)
    problems: list[BadRow] = Field(default=[], fail_fast=True)
    waiting: list[Row] = Field(default=[], fail_fast=True)  # the rows that the tab has yet to run
    partial: str | None = None  # if it was cut short, a digest of its corpus and settings
    _known: Known = PrivateAttr(default_factory=Known)

    @property
    def counted(self) -> list[Inspection]:
        """The rows that means and totals are of."""
        return [row for row in self.rows if not row.what_if]

    @property
    def notes(self) -> list[str]:
        """Each warning on its rows, such as a model for another language, the commonest first."""
        rows = self.counted
        counts = Counter(note for row in rows for note in dict.fromkeys(row.all_notes))
        return [f"{n:,} of {len(rows):,} rows: {note}" for note, n in counts.most_common()]

    def to_pandas(self) -> Any:
        """A DataFrame with a line for each row of the corpus, in its order, bad rows too."""
        return _sheet(self, [*_TEXTS, "text"]).to_pandas(_figures(self))

    def means(self, by: str | Sequence[str] = "model") -> Any:
        """A DataFrame of each figure's mean and 95% interval, by columns of `to_pandas()`."""
        counted = Run(rows=self.counted)
        return mean_table(counted.to_pandas(), _figures(counted), by)

    def to_csv(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """The same without the articles, as a file that a spreadsheet can open safely."""
        RunOutput(csv=Path(path), force=force).write(self)

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """As .json or .json.gz. Only `force` replaces another kind of file, or loses its notes."""
        for row in self.rows:  # the caller may have set a field to what can't be read back
            try:
                _check_row(Inspection.model_validate_json(row.model_dump_json(warnings=False)))
            except ValueError as error:
                problem = first_problem(error) if isinstance(error, ValidationError) else error
                raise InputError(f"Row {row.id} can't be saved: {problem}.") from None
        RunOutput(Path(path), force=force).write(self)

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {len(self.rows):,} rows, {len(self.problems):,} problems>"

    __str__ = __repr__


@dataclass
class RunOutput:
    """Where a run is saved, and where its table goes."""

    save: Path | None = None
    csv: Path | None = None
    force: bool = False

    def __post_init__(self) -> None:
        if self.save and suffix(self.save) != ".json":
            raise InputError(f"Name the saved run .json or .json.gz, not {self.save.name}.")
        self.paths = [path for path in (self.save, self.csv) if path]
        for path in self.paths:
            check_writable(path)

    def check(self, run: Run) -> None:
        """Refuse now what `write` would refuse."""
        for path in self.paths:
            check_writable(path, partial(self.loss, run))

    def write(self, run: Run) -> None:
        write_whole(
            {path: self._content(run, path) for path in self.paths}, partial(self.loss, run)
        )
        run._known.add(run.rows)

    def loss(self, run: Run, path: Path) -> str | None:
        """Why the run must not replace what is at one of the two paths."""
        if self.force:
            return None
        with suppress(InputError, csv.Error):
            if path == self.save:
                old = _loaded(read_record(path), path.name, trace=None, step_scores=[])
                if old.partial and len(old.rows) > len(run.rows):
                    return "it is a partial run, whose finished rows would be lost"
                return run._known.loss(old._known.remarks, run.rows)
            text = read_text(path, MAX_RUN_BYTES + path.stat().st_size)
            table = csv.DictReader(io.StringIO(text), restval="")
            if {"id", "model", "rounds", "summary", "tags", "note"} <= {*(table.fieldnames or ())}:
                return run._known.loss(remarks_in(table), run.rows)
        return "it is not a readable run" if path == self.save else "it is not the table of a run"

    def _content(self, run: Run, path: Path) -> bytes:
        if path == self.save:
            rows = (row.model_dump_json() for row in run.rows)
            data = run_lines(run.model_dump_json(exclude={"rows"}), rows)
        else:
            data = run_csv(run).encode("utf-8-sig")  # the mark tells Excel that it is UTF-8
        return gzip.compress(data, 6) if path.suffix.lower() == ".gz" else data


def read_run(path: Path) -> Run:
    return _loaded(read_record(path), path.name)


def run_in(path: Path) -> Run | None:
    """The saved run in a file, or None if the file is something else."""
    try:
        record = read_record(path) if suffix(path) == ".json" else None
    except InputError:  # it may be a corpus of JSON Lines
        return None
    return _loaded(record, path.name) if is_run(record) else None


def checked_run(record: Any, name: str) -> Run:
    if not is_run(record):
        raise InputError(f'{name} is not a saved run: it has no "kind": "{KIND}".')
    return load_saved(record, name, Run, _check_rows)


def _loaded(record: Any, name: str, **unread: object) -> Run:
    """The checked run. `unread` replaces fields of each row that the caller doesn't need."""
    if is_run(record) and isinstance(rows := record.get("rows"), list):
        rows.reverse()  # each is let go once it is checked, so a large run isn't held twice
        taken = (rows.pop() for _ in range(len(rows)))
        record["rows"] = (row | unread if isinstance(row, dict) else row for row in taken)
    run = checked_run(record, name)
    run._known.add(run.rows)
    return run


def run_csv(run: Run) -> str:
    """A line for each row and each problem. What a row lacks is an empty cell."""
    return _sheet(run, _TEXTS).csv()


def _figures(run: Run) -> list[str]:
    return [
        *("words", "rounds", *METRICS),
        *(f"oracle_{name}" for name in METRICS if name != "faithfulness"),
        *flag_counts([flag for row in run.rows for flag in row.flags]),
        *(f"blame_{stage}" for stage in STAGES),
        *("flag_count", *EDITS),
    ]


def _sheet(run: Run, texts: list[str]) -> Sheet:
    none = dict.fromkeys(flag_counts([flag for row in run.rows for flag in row.flags]), 0)
    lines = [(none | _cells(row), row.columns) for row in run.rows]
    for bad in sorted(run.problems, key=lambda bad: (bad.place is None, bad.place)):
        cells = {"id": bad.id, "error": bad.error, "text": bad.row and bad.row.text}
        lines.insert(len(lines) if bad.place is None else bad.place - 1, (cells, bad.columns))
    lines += [({"id": row.id, "error": NOT_RUN}, row.columns) for row in run.waiting]
    if run.partial:
        lines.append(({"id": "", "error": PARTIAL}, {}))
    return Sheet(["id", "model", *_figures(run), *texts], lines)


def _cells(row: Inspection) -> dict[str, Any]:
    cells = row.made_cells() | dict(row) | remark_cells(row) | {"flag_count": len(row.flags)}
    cells["flags"] = " ".join(flag.message for flag in row.flags)
    cells["notes"] = " ".join(row.all_notes)
    cells["text"] = row.trace and row.trace.text
    cells |= {name: row.scores.get(name) for name in METRICS}
    cells |= flag_counts(row.flags)
    if row.blame:
        cells |= {f"blame_{stage}": count for stage, count in row.blame.counts.items()}
    if row.blame and row.blame.oracle:
        cells |= {f"oracle_{name}": row.blame.oracle.scores.get(name) for name in METRICS}
    return cells


def _check_rows(run: Run) -> None:
    check_numbers("a problem's place", (bad.place for bad in run.problems), low=1)
    for number, row in enumerate(run.rows, 1):
        try:
            _check_row(row)
        except ValueError as error:
            raise ValueError(f"in its row {number}, {error}") from None


def _check_row(row: Inspection) -> None:
    counts = [row.words, row.rounds, row.place, *row.edits.values()]
    scores = [row.scores, *row.step_scores]
    spans = [(flag.start, flag.end, row.summary) for flag in row.flags]
    spans += [(claim.start, claim.end, row.summary) for claim in row.claims]
    if row.trace:
        spans += [(*passage, row.trace.text) for claim in row.claims for passage in claim.passages]
    check_numbers("a claim's score", (claim.score for claim in row.claims), 0, 100)
    if any(claim.end > after.start for claim, after in pairwise(row.claims)):
        raise ValueError("two claims overlap")
    if blame := row.blame:
        counts += [blame.matched, *blame.counts.values()]
        scores += [blame.oracle.scores] if blame.oracle else []
        spans += [(word.start, word.end, getattr(row, word.side) or "") for word in blame.words]
    check_numbers("a count", counts, low=0)
    check_numbers("a score", (score for each in scores for score in each.values()))
    if not all(0 <= start <= end <= len(text) for start, end, text in spans):
        raise ValueError("a span lies outside its text")
    if row.trace:
        check_trace(row.trace)
        if row.trace.summary != row.summary:
            raise ValueError("the summary is not its trace's")
