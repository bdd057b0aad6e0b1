"""The records in a JSON corpus: as they stand, inside a wrapper, or in AI Hub's layouts."""

from collections.abc import Iterator
from typing import Any

from core.errors import InputError
from core.io.columns import Chosen, Record, find_columns, surely_has_text
from core.io.rows import Broken

_WRAPPERS = ("documents", "data")
_PAPER_PARTS = ("summary_entire", "summary_section")


def flat_records(outer: object, chosen: Chosen) -> Iterator[Record | Broken]:
    for value in _unwrapped(outer, chosen):
        if isinstance(value, InputError):
            yield Broken(str(value))
        elif not isinstance(value, dict):
            yield Broken('The row is not a JSON object such as {"text": "..."}.')
        elif any(part in value for part in _PAPER_PARTS) and not surely_has_text(value, {}):
            yield from _paper_records(value)
        elif isinstance(value.get("text"), list):
            yield value | {"text": _sentences(value["text"])}
        else:
            yield value


def _unwrapped(value: object, chosen: Chosen) -> list[object]:
    """The rows inside a wrapper such as `{"data": [...]}`, or else the value itself."""
    if not isinstance(value, dict) or surely_has_text(value, chosen):
        return [value]
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    inner = [rows for rows in lists if surely_has_text(rows[0], chosen)]
    if len(inner) != 1:
        if "text" in find_columns(value, chosen):
            return [value]
        inner = [rows for rows in lists if "text" in find_columns(rows[0], chosen)]
    if len(inner) == 1:
        return inner[0]
    wrapped = (_listed(value.get(key)) for key in _WRAPPERS)
    return next((rows for rows in wrapped if any(isinstance(r, dict) for r in rows)), [value])


def _paper_records(paper: dict[str, Any]) -> Iterator[Record]:
    """An AI Hub paper's records: one for the whole, and one for each section."""
    about = {name: value for name, value in paper.items() if name not in _PAPER_PARTS}
    for part in _PAPER_PARTS:
        for pair in _listed(paper.get(part) or []):
            pair = pair if isinstance(pair, dict) else {}
            text = pair.get("orginal_text", pair.get("original_text"))  # AI Hub's spelling
            own = {"id": paper.get("doc_id"), "text": text, "summary": pair.get("summary_text")}
            yield about | pair | own


def _sentences(text: list[Any]) -> list[object]:
    """The sentences of AI Hub's news and law, whose paragraphs are lists of objects."""
    parts = (part for paragraph in text for part in _listed(paragraph))
    return [part.get("sentence") if isinstance(part, dict) else part for part in parts]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
