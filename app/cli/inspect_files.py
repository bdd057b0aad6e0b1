"""The files of `editksum inspect`: the saved run, its CSV, and the partial run on the way."""

import hashlib
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import typer

from app.cli.output import warn
from core.errors import InputError
from core.inspection.inspection import Inspection
from core.inspection.runs import Run, RunOutput, read_run
from core.io.rows import BadRow, Row, RowId
from core.io.run_file import append_row
from core.io.whole import is_stream

_ENDING = re.compile(r"(?i)(\.[^.]*)?(\.gz)?$")


class RunFiles:
    def __init__(self, run: Run, output: RunOutput, inputs: Sequence[Path | None]) -> None:
        self.run, self.output = run, output
        taken = [path.resolve() for path in [*inputs, *output.paths] if path]
        for path in output.paths:
            if taken.count(path.resolve()) > 1:
                raise InputError(f"Won't write over {path}: this command uses it already.")
        self.job = ""  # a digest of the corpus and the settings
        self.partial = RunOutput()
        self.finished: dict[tuple[int | None, RowId], Inspection] = {}  # by place and id

    def take_up(self, rows: Sequence[Row | BadRow], *settings: object) -> None:
        """Start from the rows that the same command left in a partial run, if it left any."""
        if all(map(is_stream, self.output.paths)):
            return
        self.job = hashlib.sha256(repr((rows, settings)).encode()).hexdigest()[:16]
        if found := self._find_partial():
            warn(f"Continuing the partial run in {self.partial.save}.")
            self.run.rows += found.rows
            self.finished = {(row.place, row.id): row for row in reversed(found.counted)}

    def add(self, row: Inspection) -> Inspection:
        """Put a new row in the run, and on the disk."""
        try:
            if self.job and not self.run.rows:
                self._find_partial()  # another command may have taken the name by now
            path = self.partial.save
            if path and not (path.exists() and append_row(path, row.model_dump_json())):
                left = read_run(path) if path.exists() else self.run
                given = {"rows": [*left.rows, row], "problems": left.problems, "partial": self.job}
                RunOutput(path).write(Run.model_validate({"name": left.name, **given}))
        except InputError as error:
            raise OSError(str(error)) from None  # it ends the command, and is no fault of the row
        self.run.rows.append(row)
        return row

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Write the files if the block runs to its end. If it is stopped, keep the partial run."""
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            yield
        except BaseException as stop:
            # `Exit` means that some rows were bad. With no job, there is nothing to continue.
            if isinstance(stop, typer.Exit) or not self.job:
                self._finish()
            elif self.run.rows:
                with suppress(InputError):  # the partial run already holds these rows
                    RunOutput(csv=self.partial.csv).write(self.run)
            raise
        else:
            self._finish()
        finally:
            signal.signal(signal.SIGTERM, before)
            if self.partial.save and self.partial.save.exists():
                kept = " and ".join(map(str, filter(Path.exists, self.partial.paths)))
                warn(f"The run is partial. Its rows are in {kept}. The same command continues it.")

    def _finish(self) -> None:
        # Two of the same command, run at once, append each row twice.
        appended = self.run.model_copy()
        self.run.rows = [
            row
            for row in self.run.rows
            if row.what_if
            or row.note
            or row.tags
            or self.finished.get((row.place, row.id), row) is row
        ]
        if self.run.rows:
            self.output.write(self.run)
            for path in filter(Path.exists, self.partial.paths):
                if not self.partial.loss(appended, path):  # it may have gained notes meanwhile
                    path.unlink()

    def _find_partial(self) -> Run | None:
        """Choose names that no other job's partial run has. Gives this job's, if there is one."""
        first = next(path for path in self.output.paths if not is_stream(path))
        table = self.output.csv if self.output.csv and not is_stream(self.output.csv) else None
        names = [
            RunOutput(_named(first, f"{mark}.json"), table and _named(table, f"{mark}.csv"))
            for mark in (".partial", f".partial-{self.job[:8]}")
        ]
        for each in names:
            with suppress(InputError):
                if (found := read_run(each.paths[0])).partial == self.job:
                    self.partial = each
                    return found
        if not (free := [each for each in names if not each.paths[0].exists()]):
            raise InputError(f"{names[-1].save} is not this command's partial run. Move it.")
        self.partial = free[0]
        return None


def _named(path: Path, ending: str) -> Path:
    """The path with another ending in place of one such as `.csv` or `.json.gz`."""
    return path.with_name(_ENDING.sub(ending, path.name, count=1))
