"""The rule learners: time on two small hard sets, memory on a large one, growth, and a table of 80,000 rules."""

from functools import partial

import numpy as np
from common import generated, peak_gigabytes, quiet, report, seconds

from algorithms import (
    AQ,
    CAREN,
    CBA,
    CMAR,
    CN2,
    PART,
    RBA,
    RIPPER,
    AprioriC,
    PostBagging,
    SequentialCovering,
    TreeRules,
)
from algorithms.core import Attribute, Dataset, Field, Learner
from algorithms.learners.rules.model import RuleModel
from kauri_io import read
from workbench.views.base.table_order import rows_with, sorted_rows
from workbench.views.rules.table import model_table

COVERING = [TreeRules(), SequentialCovering(), CN2(), CN2(ordered=False), AQ(), RIPPER(), PART()]
ASSOCIATIVE = [CBA(), CMAR(), AprioriC(), CAREN(), PostBagging()]


def dense(rows: int, columns: int = 20, *, numeric: bool = False) -> Dataset:
    """Yes-or-no columns that mostly agree with each other, so that nearly every itemset is frequent."""
    random, labels = np.random.default_rng(0), ("no", "yes")
    hidden = random.random(rows) < 0.5
    *inputs, last = hidden ^ (random.random((columns + 1, rows)) < 0.15)
    fields: list[Field] = [(Attribute(f"x{i}", "nominal", labels), column) for i, column in enumerate(inputs)]
    target = (Attribute("y"), last + random.normal(size=rows)) if numeric else (Attribute("y", "nominal", labels), last)
    return Dataset.of([*fields, target], name="dense")


def timed(learner: Learner, data: Dataset, runs: int = 2) -> float:
    learner.fit(data.take(slice(200)), quiet())
    return seconds(partial(learner.fit, data, quiet()), runs)


def train_large(learner: Learner) -> None:
    numeric = isinstance(learner, RBA)
    for data in (generated(100_000, classes=0 if numeric else 4, nominal=10), dense(100_000, numeric=numeric)):
        learner.fit(data, quiet())


def large_table() -> None:
    model = CAREN(min_support=0.005).fit(read("sample:soybean"), quiet())
    assert isinstance(model, RuleModel)
    table = model_table(model, all_metrics=True)
    rows, size = np.arange(len(table)), f"{len(table) - 1:,} rules"
    report(f"{size}: make the table", seconds(partial(model.table, all_metrics=True)))
    report("  the cells of one screen", seconds(lambda: [c.cell(row) for c in table.columns for row in range(40)]))
    report("  sort by lift", seconds(partial(sorted_rows, table.columns[7], rows, True)))
    report("  find a word", seconds(partial(rows_with, table, "fruit", quiet()), runs=1))


def main() -> None:
    for name in ("soybean", "credit-g"):
        data = read(f"sample:{name}")
        for learner in COVERING + ASSOCIATIVE:
            report(f"{learner} on {name}", timed(learner, data), goal="about 3 or less")
    amounts = read("sample:credit-g").with_target("credit_amount")
    report("RBA() on credit-g, for the amount", timed(RBA(), amounts), goal="about 3 or less")
    for learner in [*ASSOCIATIVE, RBA(), CAREN(min_support=0, max_length=20)]:
        report(f"{learner}, 100,000 x 20: peak memory", peak_gigabytes(train_large, learner), "GB", "under 1")
    for learner in COVERING + ASSOCIATIVE:
        rows = 10_000 if learner in ASSOCIATIVE else 3000
        small, large = (timed(learner, generated(n, classes=4, nominal=10, nulls=0.03), 1) for n in (rows, 10 * rows))
        report(f"{learner}, {10 * rows:,} x 20", large)
        report("  against a tenth of the rows", large / small, "x")
    large_table()


if __name__ == "__main__":
    main()
