"""Writes the figures of docs/results.md and the model cards from assets/results.

Each generated part stands between `<!-- NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Sequence

from app.tabs.results.records import CORPORA, measured, score
from app.tabs.results.tables import TABLES, make_table
from core.paths import CHECKPOINTS, ROOT

PAGES = [ROOT / "docs" / "results.md", *sorted(CHECKPOINTS.glob("*/README.md"))]

_ROUGE = (
    "On {corpus}, `make result-{name}` gives ROUGE-1 {rouge1:.2f} and ROUGE-2 {rouge2:.2f}."
    " [The results](../../docs/results.md) have the method and the baselines."
)
_EDITS = (
    " From its own {keywords:.1f} keywords it deletes {deleted:.2f} tokens a summary (some in"
    " {any_deleted:.0f}% of summaries), moves {moved:.2f} ({any_moved:.0f}%) and inserts"
    " {inserted:.1f} ({any_inserted:.0f}%), in {rounds:.1f} rounds."
)
_FINISHED = " A rule makes edits in {finished:.0f}% of its summaries."
_PROBES = (
    " Given those keywords and three stray words, it deletes {strays_deleted:.0f}% of the strays"
    " and keeps {keywords_kept:.0f}% of the rest. Given the content words of two other sentences,"
    " it keeps {others_kept:.0f}%. Of its words, {copied_whole:.0f}% lie in runs that copy nine"
    " tenths or more of a sentence."
)


def with_figures(page: str) -> str:
    def filled(match: re.Match[str]) -> str:
        name = match[1]
        return f"<!-- {name} -->\n{_section(name) if name in TABLES else _card(name)}\n<!-- end -->"

    return re.sub(r"(?s)<!-- ([\w-]+) -->.*?<!-- end -->", filled, page)


def _section(name: str) -> str:
    table = make_table(name)
    return f"## {table.title}\n\n{table.method}\n\n{_grid([table.columns, *table.rows])}"


def _card(model: str) -> str:
    name = next(name for name, (_, own) in CORPORA.items() if own == model)
    record = next(record for record in measured(name) if record["model"] == model)
    means = record["means"] | {metric: score(record, metric) for metric in ("rouge1", "rouge2")}
    edits = _EDITS + (_FINISHED if means["finished"] else "")
    edits += _PROBES if "strays_deleted" in means else ""
    return (_ROUGE + edits).format(corpus=CORPORA[name][0], name=name, **means)


def _grid(rows: Sequence[Sequence[str]]) -> str:
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(with_figures(path.read_text("utf-8")), "utf-8")
