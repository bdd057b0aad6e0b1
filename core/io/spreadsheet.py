"""Results as a table, with the user's own columns after ours: as CSV, or as a DataFrame."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from core.io.cells import Columns

OWN = "own_"  # before the name of a user's column that one of ours has too

# Korean and Japanese spreadsheets take the full-width signs too.
_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*[-=+@－＝＋＠]")
_NUMBER = re.compile(r" *[-+]\.?[0-9][0-9.,]*([eE][-+]?[0-9]+)?%? *")


class Sheet:
    def __init__(
        self, names: Sequence[str], lines: Iterable[tuple[Mapping[str, Any], Columns]]
    ) -> None:
        """Each line is a pair: our cells, of which `names` are taken, and the user's columns."""
        lines = list(lines)
        own = list(dict.fromkeys(name for _, columns in lines for name in columns))
        self.names = list(names)
        for name in own:
            shown = name
            while shown in self.names or (shown != name and shown in own):
                shown = OWN + shown
            self.names.append(shown)
        self.rows = [[*map(ours.get, names), *map(theirs.get, own)] for ours, theirs in lines]

    def csv(self) -> str:
        file = io.StringIO()
        rows: list[list[Any]] = [self.names, *self.rows]
        csv.writer(file).writerows(map(_inert, row) for row in rows)
        return file.getvalue()

    def to_pandas(self, numbers: Iterable[str]) -> Any:
        """A DataFrame, in which the columns in `numbers` are floats even if all are empty."""
        import pandas

        return pandas.DataFrame(self.rows, columns=self.names).astype(dict.fromkeys(numbers, float))


def _inert(cell: object) -> object:
    """The cell as CSV, with a `'` before any text that a spreadsheet would run as a formula."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
