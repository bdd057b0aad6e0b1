"""What assets/results/results.js asks of the server. It needs no model."""

from app.tabs.results.records import WORDS, measured, shortfall
from app.tabs.results.tables import TABLES, make_table
from app.tabs.widgets import Json


def opening(asked: Json) -> Json:
    figures = {  # that the caveats quote
        "speedup": next(r["ratio"] for r in measured("speed") if r["model"].endswith("small:int8")),
        "shortfall": {name: shortfall(name) for name in ("news", "rewrite", "headline")},
    }
    tables = {name: make_table(name)._asdict() for name in TABLES}
    for table in tables.values():
        table |= {part: table[part].format(**figures) for part in ("claim", "reason")}
    return {"opening": WORDS["opening"], "tables": tables}
