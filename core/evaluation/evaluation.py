"""Systems on a corpus: mean figures, and each one's gain over a baseline on the same rows."""

from collections.abc import Iterator, Sequence
from functools import cache
from statistics import fmean
from typing import Any

from core.editing.trace import Trace, balance
from core.errors import InputError
from core.evaluation.comparison import CANDIDATE, REFERENCE
from core.evaluation.figures import overlap, summary_figures
from core.evaluation.probes import probe
from core.evaluation.systems import EXTRACT, FIRST_WORDS, KEYWORDS, System, is_loadable
from core.io.rows import Row
from core.metrics.bootstrap import estimate
from core.metrics.scorer import counted_scores, scorer_for
from core.metrics.settings import DEFAULTS
from core.model.base import Source
from core.summarizers import catalogue
from core.summarizers.base import Settings, check_text
from core.summarizers.editor import EditSummarizer
from core.text.language import detect_language

Figures = dict[str, float]


class Evaluation:
    """Runs each system on each row that is added. The first system is the baseline."""

    def __init__(
        self, systems: Sequence[System], metrics: Sequence[str], probes: bool, unedited: bool
    ) -> None:
        """With `unedited`, each editor is followed by what it would give without editing."""
        self.metrics, self.probes = metrics, probes
        self.models = {s.model: catalogue.load(s.model) for s in systems if is_loadable(s.model)}
        self.rows: dict[System, list[Figures]] = {}
        for system in systems:
            self.rows[system], model = [], self.models.get(system.model)
            if not isinstance(model, EditSummarizer):
                system.settings.refuse_editing(system.model)
            elif unedited:
                plain = System(system.model, Settings(words=system.settings.words))
                kinds = [KEYWORDS] if model.config.heads == "paper" else [EXTRACT, KEYWORDS]
                self.rows |= {plain._replace(unedited=kind): [] for kind in kinds}

    def add(self, row: Row) -> None:
        """A row that any system refuses raises `InputError`, and counts for none."""
        check_text(row.text)
        if not row.summary:
            raise InputError('The row has no reference: give it a "summary".')
        scorer = scorer_for(row.text, DEFAULTS)
        language = detect_language(row.text)
        shared = {"overlap": 100 * fmean(overlap(r, row.text, language) for r in row.references)}

        @cache
        def source(editor: EditSummarizer) -> Source:
            return editor.read(row.text)

        found = []
        for system in self.rows:
            model, probed = self.models.get(system.model), {}
            if isinstance(model, EditSummarizer) and system.unedited:
                summary = _unedited(model, source(model), system)
                trace = Trace(model=system.model, text=row.text, summary=summary)
            elif isinstance(model, EditSummarizer):
                trace = model.edit(source(model), system.settings)
                if self.probes and not system.chosen:
                    probed = probe(model, source(model), trace)
            elif model:
                trace = model.summarize(row.text, system.settings)
            else:
                trace = Trace(model=system.model, text=row.text, summary=_given(system.model, row))
            scored = scorer.score(trace.summary, row.references, self.metrics)
            counted = counted_scores(scored.scores, scored.words)
            scores = {name: value for name, value in counted.items() if value is not None}
            for metric, parts in scored.details.items():
                scores |= {f"{metric}_{part}": parts[part] for part in ("precision", "recall")}
            found.append(scores | summary_figures(trace) | probed | shared)
        for rows, figures in zip(self.rows.values(), found, strict=True):
            rows.append(figures)

    def results(self) -> Iterator[dict[str, Any]]:
        """A record a system. Scores and gains have 95% bootstrap intervals."""
        baseline = next(iter(self.rows))
        for system, rows in self.rows.items():
            names = dict.fromkeys(name for row in rows for name in row)
            columns = {name: [row[name] for row in rows if name in row] for name in names}
            means = {name: round(fmean(values), 2) for name, values in columns.items()}
            edits = [means.get(edit, 0) for edit in ("deleted", "moved", "inserted")]
            pairs = [] if system == baseline else list(zip(rows, self.rows[baseline], strict=True))
            gains = {m: [a[m] - b[m] for a, b in pairs if m in a and m in b] for m in self.metrics}
            yield {
                "system": system.name,
                "model": system.model,
                "settings": system.chosen,
                "unedited": system.unedited,
                "rows": len(rows),
                "baseline": baseline.name,
                "scores": {m: _interval(columns[m]) for m in self.metrics if m in columns},
                "gains": {m: _interval(values) for m, values in gains.items() if values},
                "means": {name: mean for name, mean in means.items() if name not in self.metrics},
                "balance": balance(*edits),
            }


def _unedited(editor: EditSummarizer, source: Source, system: System) -> str:
    """The search's own choice at the length asked for, or the keywords in the article's order."""
    if system.unedited == KEYWORDS:
        return editor.edit(source, system.settings.model_copy(update={"max_rounds": 0})).summary
    words = system.settings.words or editor.config.aim(source.article.length)
    return editor.extract(source, words)


def _given(name: str, row: Row) -> str:
    if first := FIRST_WORDS.fullmatch(name):
        return " ".join(row.text.split()[: int(first[1])])
    text = {REFERENCE: row.summary, CANDIDATE: row.candidate}[name]
    if text is None:
        raise InputError(f'The row has no "{name}".')
    return text


def _interval(values: Sequence[float]) -> dict[str, float | None]:
    return {k: None if v is None else round(v, 2) for k, v in estimate(values)._asdict().items()}
