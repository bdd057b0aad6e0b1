"""What a person adds to a run, and no rerun can make again: notes, tags and "What if?" rows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.inspection.inspection import Inspection

WHAT_IF = " (what if)"  # after the model's name in a table, so that a mean by model omits the row

Remarks = Counter[tuple[str, str, str]]  # each is its row's id, its kind and its text


def remark_cells(row: Inspection) -> dict[str, Any]:
    """The cells of a run's table that `remarks_in` reads."""
    model, tags = row.model + WHAT_IF if row.what_if else row.model, ", ".join(row.tags)
    return {"id": row.id, "model": model, "summary": row.summary, "tags": tags, "note": row.note}


def remarks_in(lines: Iterable[Mapping[str, Any]]) -> Remarks:
    found = Remarks()
    for line in lines:
        texts = [("note", line["note"]), *(("tag", tag) for tag in line["tags"].split(","))]
        if line["model"].endswith(WHAT_IF):
            texts.append(("“What if?”", line["summary"] or "(empty)"))
        found.update((_plain(line["id"]), kind, _plain(t)) for kind, t in texts if _plain(t))
    return found


@dataclass
class Known:
    """The remarks that a run was loaded or saved with. Its owner may change or delete those."""

    remarks: Remarks = field(default_factory=Remarks, compare=False)

    def add(self, rows: Iterable[Inspection]) -> None:
        self.remarks |= remarks_in(map(remark_cells, rows))

    def loss(self, old: Remarks, rows: list[Inspection]) -> str | None:
        """What would be lost if these rows replaced a file with the `old` remarks."""
        ids = {_plain(row.id) for row in rows}
        changed = Counter({remark: n for remark, n in self.remarks.items() if remark[0] in ids})
        for row_id, kind, _ in old - (remarks_in(map(remark_cells, rows)) | changed):
            return f"notes, tags or kept rows would be lost, such as the {kind} of row {row_id}"
        return None


def _plain(cell: object) -> str:
    """The text without what a CSV file may change in it: its line ends and a leading `'`."""
    return " ".join(str(cell).split()).lstrip("' ")
