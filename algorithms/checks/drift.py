"""A target that drifts with a date."""

import numpy as np

from algorithms.checks.association import SURE, Target, drawn, rank_correlation, ranks
from algorithms.checks.finding import Finding
from algorithms.core import Dataset, Floats, Ints, Run, wording
from algorithms.core.column_names import hint_of, words_of

FEWEST_ROWS = 30
FEWEST_MOMENTS = 5
MOST_ROWS = 20_000
MOST_EXAMINED = 20
MOST_UNDATED = 0.05  # of the rows; a test by time leaves them out
STRETCHES = 10
DRIFT_BY_DATE = 0.1  # of the target's spread
DRIFT_BY_NUMBER = 0.2  # a year is less surely the time of the observation
NEIGHBOURS_AGREE = 0.3
ONLY_GROWS = 0.98  # rank correlation with time
SAME_STEPS = 0.85

_CALENDAR = frozenset({"year", "yr", "month", "quarter", "date", "time", "period", "week", "day", "yearmonth"})
_OF_THE_ROW = frozenset({"fiscal", "calendar", "survey", "sale", "sold", "order", "report", "decimal", "obs"})
_OF_A_LIFE = frozenset({"birth", "born", "dob", "birthdate", "birthday", "built", "founded", "bdate"})


def drift(data: Dataset, rows: Ints, run: Run) -> list[Finding]:
    """At most one finding, for the column that the target follows best."""
    if len(rows) < FEWEST_ROWS:
        return []
    columns = [i for i in range(len(data.schema)) if i != data.schema.target_index and _tells_the_time(data, i)]
    if not columns or data.schema.target.kind == "date" or _tells_the_time(data, data.schema.require_target()):
        return []
    rows = drawn(rows, MOST_ROWS)
    strengths = {}
    for index in columns[:MOST_EXAMINED]:
        run.check()
        strengths[index] = _strength(data, index, rows)
    best = max(strengths, key=strengths.__getitem__)
    if not strengths[best]:
        return []
    name, target = data.schema[best].name, wording.quoted(data.schema.target.name)
    text = f"The target {target} changes with {wording.quoted(name)}: rows that are close in time are similar."
    return [Finding("time", name, text)]


def beyond_the_trend(data: Dataset, time: str, rows: Ints, suspects: list[int]) -> list[int]:
    """Whatever grows with time seems to give away a target that only grows. A leak shares its small steps too."""
    if data.schema.target.is_coded or not suspects:
        return suspects
    times = data.columns[data.schema.index(time)]
    rows = drawn(rows[~np.isnan(times[rows])], MOST_ROWS)
    rows = rows[np.argsort(times[rows], kind="stable")]
    if abs(rank_correlation(times[rows], data.target[rows])) < ONLY_GROWS:
        return suspects

    def shares_steps(index: int) -> bool:
        known = rows[data.known(index)[rows]]
        if len(known) < FEWEST_ROWS:
            return False
        steps = np.diff(data.columns[index][known]), np.diff(data.target[known])
        # How the steps change, since their size also grows with time.
        return abs(rank_correlation(*map(np.diff, steps))) >= SAME_STEPS

    return list(filter(shares_steps, suspects[:MOST_EXAMINED]))


def _tells_the_time(data: Dataset, index: int) -> bool:
    attribute = data.schema[index]
    if attribute.kind == "date":
        return _OF_A_LIFE.isdisjoint(words_of(attribute.name))
    if attribute.is_coded or (hint_of(attribute.name) != "measure" and attribute.name.lower() not in _CALENDAR):
        return False
    words = set(words_of(attribute.name)) - _OF_THE_ROW
    if not words or not words <= _CALENDAR:
        return False
    values = data.columns[index][data.known(index)]
    return len(values) > 0 and (_are_years(values, words) or _count_periods(values))


def _are_years(values: Floats, words: set[str]) -> bool:
    """Such as 1998, 1998.25, 199803 or 19980331. A time of 1900 seconds is no year, unless the times rise."""
    if words == {"time"} and (np.diff(values) < 0).any():
        return False
    return any(values.min() >= 1500 * unit and values.max() < 2101 * unit for unit in (1, 100, 10_000))


def _count_periods(values: Floats) -> bool:
    """One row for each month or day, in even steps."""
    steps = np.diff(values)
    return len(steps) > 0 and steps[0] > 0 and bool(np.allclose(steps, steps[0], rtol=0.01))


def _strength(data: Dataset, index: int, rows: Ints) -> float:
    """0 unless the drift is both sure and large."""
    dated = rows[~np.isnan(data.columns[index][rows])]
    times, target = data.columns[index][dated], Target.of(data, dated)
    if len(dated) < (1 - MOST_UNDATED) * len(rows) or len(np.unique(times)) < FEWEST_MOMENTS or not target.spread:
        return 0.0
    slow = target.explained((ranks(times) * STRETCHES / len(times)).astype(np.int64))
    if slow < (DRIFT_BY_DATE if data.schema[index].kind == "date" else DRIFT_BY_NUMBER):
        slow = 0.0
    quick = float(target.agreement(np.argsort(times, kind="stable")))
    if quick < max(NEIGHBOURS_AGREE, SURE / np.sqrt(len(times))):
        quick = 0.0
    return max(slow, quick)
