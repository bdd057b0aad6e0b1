"""A mean over articles, and how far it might move with another sample of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from core.errors import InputError

RESAMPLES = 1000


class Estimate(NamedTuple):
    """`low` to `high` is the 95% percentile bootstrap interval. One value has none."""

    mean: float
    low: float | None
    high: float | None
    size: int

    def __str__(self) -> str:
        interval = "" if self.low is None else f" ({self.low:.1f} to {self.high:.1f})"
        return f"{self.mean:.1f}{interval}"


def estimate(values: Sequence[float]) -> Estimate:
    """The same values always give the same interval. There must be at least one."""
    from scipy.stats import bootstrap

    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean, None, None, 1)
    found = bootstrap(
        [values], np.mean, n_resamples=RESAMPLES, batch=50, method="percentile", rng=0
    )
    low, high = map(float, found.confidence_interval)
    return Estimate(mean, low, high, len(values))


def mean_table(table: Any, figures: Sequence[str], by: str | Sequence[str]) -> Any:
    """Of a DataFrame, an estimate for each group of its rows and each figure that the group has."""
    import pandas

    by = [by] if isinstance(by, str) else list(by)
    if not by or not set(by) <= set(table.columns):
        raise InputError(f"Group by columns of to_pandas(), and not by {by!r}.")
    lines = [
        (*group, figure, *estimate(rows[figure].dropna().tolist()))
        for group, rows in table.groupby(by, sort=False, dropna=False)
        for figure in figures
        if rows[figure].notna().any()
    ]
    means = pandas.DataFrame(lines, columns=[*by, "figure", "mean", "low", "high", "n"])
    return means.astype({"low": float, "high": float}).set_index([*by, "figure"])
