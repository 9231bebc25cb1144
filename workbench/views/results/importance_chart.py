"""Importance as a table, a chart and plain sentences."""

import numpy as np

from algorithms.core import Column, Floats, Table, wording
from algorithms.inspection.importance import CONFIDENCE, Importance
from workbench.views.base.charts import Axis, Chart, Guide, Series

MOST_DRAWN = 12
MATTERS, UNCLEAR, UNUSED, UNMEASURED = "matters", "no clear effect", "not used", "not measured"
INTERVAL_HELP = (
    f"One end of the {CONFIDENCE:.0%} confidence interval, which is corrected for testing all the attributes together."
)


def verdicts(found: Importance) -> list[str]:
    cases = [~found.used, np.isnan(found.rises), found.matters]
    words: list[str] = np.select(cases, [UNUSED, UNMEASURED, MATTERS], UNCLEAR).tolist()
    return words


def method_text(found: Importance) -> str:
    return (
        f"How much the {found.loss_name} ({wording.amount(found.loss, 3)}, lower is better) rises on "
        f"{wording.count(found.rows, 'held-out row')} when an attribute's values are shuffled."
    )


def verdict_text(found: Importance, most_names: int) -> str:
    words = verdicts(found)
    sentences = [] if MATTERS in words else ["No attribute clearly matters on these rows."]
    if (found.matters & ~(found.lows > 0)).any():
        sentences.append("A few large errors make the intervals wide, so the verdicts also use the absolute errors.")
    openings = {
        UNCLEAR: "No clear effect",
        UNUSED: "Not used",
        UNMEASURED: "Not measured, because there are too many attributes",
    }
    for verdict, opening in openings.items():
        names = [name for name, word in zip(found.names, words, strict=True) if word == verdict]
        if names:
            sentences.append(f"{opening}: {wording.listing(names, most_names)}.")
    return " ".join(sentences)


def clear_first(found: Importance) -> list[int]:
    """So that a large rise by luck does not stand above a smaller one that is sure."""
    words, ranks = verdicts(found), (MATTERS, UNCLEAR, UNUSED, UNMEASURED)
    return sorted(range(len(words)), key=lambda place: ranks.index(words[place]))


def importance_table(found: Importance, caution: str) -> Table:
    order, words = clear_first(found), verdicts(found)
    columns = [
        Column("Attribute", [found.names[place] for place in order]),
        Column(
            "Rise",
            _rounded(found, found.rises)[order],
            "number",
            f"How much the {found.loss_name} rises when the attribute's values are shuffled.",
        ),
        Column("From", _rounded(found, found.lows)[order], "number", INTERVAL_HELP),
        Column("To", _rounded(found, found.highs)[order], "number", INTERVAL_HELP),
        Column(
            "Verdict",
            [words[place] for place in order],
            help="An attribute matters if its rise is too large to be due to chance.",
        ),
    ]
    note = " ".join(filter(None, [caution, method_text(found), verdict_text(found, 3)]))
    return Table("Drivers", columns, note)


def importance_chart(found: Importance) -> Chart | None:
    """A point with its interval for each attribute. None if the model uses none."""
    drawn = np.array([p for p in clear_first(found) if found.used[p] and not np.isnan(found.rises[p])][:MOST_DRAWN])
    if not len(drawn):
        return None
    heights, series = np.arange(len(drawn))[::-1], []
    for name, colour, chosen in ((MATTERS, 0, found.matters[drawn]), (UNCLEAR, None, ~found.matters[drawn])):
        places, y = drawn[chosen], heights[chosen]
        if len(places):
            ends = np.column_stack([found.lows[places], found.highs[places], np.full(len(places), np.nan)])
            series.append(Series("", ends.ravel(), y.repeat(3), colour=colour))
            series.append(Series(name, found.rises[places], y, "points", colour))
    names = Axis("", [found.names[place] for place in drawn[::-1]])
    return Chart("The most important", Axis(f"Rise in {found.loss_name}"), names, series, [Guide(x=0)])


def _rounded(found: Importance, figures: Floats) -> Floats:
    """To four digits of the loss or of the largest rise, so that a tiny figure is no row of zeros."""
    size = float(np.nanmax(np.append(found.rises, found.loss)))
    if not 1e-200 < size < 1e200:
        return figures
    return figures.round(3 - int(np.floor(np.log10(size)))) + 0.0
