"""Which of a corpus's columns holds which field, and when that is in doubt."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from core.errors import InputError
from core.text.words import fold

# Where a file has two names for one field, the earlier one here is taken.
USUAL_TEXT = ("text", "article", "document", "content", "body", "본문", "원문")
COLUMNS = {
    "text": (*USUAL_TEXT, "article_original", "dialogue", "news"),
    "summary": ("summary", "reference", "highlights", "abstract", "요약", "요약문", "abstractive"),
    "references": ("references",),
    "candidate": ("candidate", "prediction"),
    "drafts": ("drafts",),
    "keywords": (),  # only by choice, as a column of that name nearly always holds topic tags
    "id": ("id",),
}
MUCH_LONGER = 1.5
LISTED_NAMES = 12

Chosen = Mapping[str, str]  # the user's own column for a field, or "" for none
Record = Mapping[str, object]  # a row as the file has it, by column


class ColumnError(InputError):
    """A column is missing or in doubt. A front end without `--column` adds a remedy to `cause`."""

    def __init__(self, cause: str, names: Iterable[str], field: str = "text") -> None:
        self.field = field
        self.names = [name for name in names if name.strip()]
        self.cause = f"{cause} Its columns: {listed(self.names)}."
        super().__init__(f"{self.cause} Name one with --column {field}=NAME.")


def check_chosen(chosen: Chosen) -> Chosen:
    if not isinstance(chosen, Mapping) or not all(isinstance(n, str) for n in chosen.values()):
        raise InputError("The columns must be a dict of names, such as {'text': 'story'}.")
    for field in chosen:
        if field not in COLUMNS:
            raise InputError(f"{field!r} is not a field: use one of {', '.join(COLUMNS)}.")
    if chosen.get("text") == "":
        raise InputError("The field text needs a column.")
    return chosen


def check_found(chosen: Chosen, names: Sequence[str], source: str) -> None:
    found = find_columns(names, chosen)
    for field, name in chosen.items():
        if name and field not in found:
            raise ColumnError(f"{source} has no column {name!r}.", names, field)


def column_name(written: str) -> str:
    return fold(written).strip(" \t\ufeff")


def find_columns(names: Iterable[str], chosen: Chosen) -> dict[str, str]:
    """For each field that is there, its column as written. A chosen column is no other field's."""
    names = list(names)
    written = {column_name(name): name for name in names}
    taken = {column_name(name) for name in chosen.values()}
    found = {}
    for field, aliases in COLUMNS.items():
        if (name := chosen.get(field)) is None:
            name = next((written[a] for a in aliases if a in written and a not in taken), None)
        elif name and name not in names:
            name = written.get(column_name(name))
        if name:
            found[field] = name
    return found


def surely_has_text(names: Iterable[str], chosen: Chosen) -> bool:
    """Whether a column has the chosen or a usual name for text. "news" may be a category."""
    text = find_columns(names, chosen).get("text")
    return text is not None and ("text" in chosen or column_name(text) in USUAL_TEXT)


def check_rivals(sample: Sequence[Record], text: str, names: Iterable[str], source: str) -> None:
    """Refuse to guess, where another column is likelier to hold the articles than `text`."""
    lengths: dict[str, list[int]] = {}
    for record in sample:
        for name, value in record.items():
            several = column_name(name) in (*COLUMNS["references"], *COLUMNS["drafts"])
            if name.strip() and not several and (words := _count_words(value)):
                lengths.setdefault(name, []).append(words)
    means = {name: round(fmean(counts)) for name, counts in lengths.items()}
    own = means.pop(text, 0)
    rivals = [
        name
        for name, words in means.items()
        if words > (own if column_name(name) in COLUMNS["text"] else own * MUCH_LONGER + 5)
    ]
    if rival := max(rivals, key=means.__getitem__, default=None):
        raise ColumnError(
            f"The articles of {source} may be in the column {text!r} (about {own:,} words a row) "
            f"or in {rival!r} (about {means[rival]:,}).",
            names,
        )


def _count_words(value: object) -> int:
    parts = value if isinstance(value, list) else [value]
    return sum(len(part.split()) for part in parts if isinstance(part, str))


def listed(names: Iterable[str]) -> str:
    shown = [repr(name if len(name) <= 30 else f"{name[:30]}…") for name in names]
    more = f" and {len(shown) - LISTED_NAMES:,} more" if len(shown) > LISTED_NAMES else ""
    return ", ".join(shown[:LISTED_NAMES]) + more or "none"
