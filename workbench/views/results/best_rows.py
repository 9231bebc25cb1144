"""The return against the number of rows that are chosen."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Run, Table, wording
from algorithms.core.budget import Budget
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.returns import BudgetOutcome, ReturnCurve
from algorithms.inspection.ranking import RankedRows
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import INK, Curves, Results, class_of_interest, reference, rings, stacked

DRAWN_STEPS = 500
RANK = "rank"  # the key of its column


@dataclass(frozen=True, eq=False)
class BestRows:
    """How a budget does on the tested rows."""

    budget: Budget
    outcome: BudgetOutcome
    tested: float  # rows
    best_rows: int
    best_total: float
    chart: Chart

    @staticmethod
    def of(results: Results, name: str, budget: Budget, run: Run) -> "BestRows":
        """For the named result; the others add their curves."""
        model = results[name].model
        budget = budget.settled(model.schema, model.origin.prior)
        curves = {each: _curve(evaluation, budget, run) for each, evaluation in results.items()}
        own = curves[name]
        outcome = own.at(budget.rows)
        chart = _chart(curves, name, budget, outcome, model.schema.classes.index(budget.positive))
        return BestRows(budget, outcome, float(own.rows[-1]), own.best_rows, float(own.total.max()), chart)

    def figures(self) -> list[tuple[str, str]]:
        """Each with its caption."""
        outcome, label = self.outcome, wording.shorten(self.budget.positive or "", 18)
        figures = [
            (_rows(outcome.found), f"of the best {_rows(outcome.rows)} are {label}"),
            (_rows(outcome.found_at_random), "if chosen at random"),
        ]
        if self.budget.only_counts:
            return [*figures, (wording.percent(outcome.found / outcome.rows), f"of the chosen are {label}")]
        return [
            (wording.amount(outcome.total), "return"),
            (wording.amount(outcome.total_at_random), "return at random"),
            figures[0],
        ]

    def verdict(self) -> str:
        outcome, label = self.outcome, wording.quoted(self.budget.positive or "")
        text = (
            f"Of {_rows(self.tested)} tested rows, the best {_rows(outcome.rows)} include {_rows(outcome.found)} that "
            f"are {label}. A random choice would include {_rows(outcome.found_at_random)}."
        )
        if not self.budget.only_counts:
            text += f" They return {wording.amount(outcome.total)}."
        if not self.budget.cost:
            return text
        if not self.best_rows:
            return f"{text} For any number of chosen rows, the gain is not higher than the cost."
        return f"{text} The best {self.best_rows:,} return the most: {wording.amount(self.best_total)} (optimistic)."


def starting_budget(evaluation: Evaluation) -> Budget:
    """The model's own, or else a tenth of the rows."""
    tenth = max(int(float(f"{len(evaluation.tested) / 10:.1g}")), 1)
    label = evaluation.predictions.classes[class_of_interest(evaluation)]
    return evaluation.model.origin.budget or Budget(tenth, label)


def best_rows_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    """Under the first result's own budget."""
    name, evaluation = next(iter(results.items()))
    budget, classes = starting_budget(evaluation), evaluation.model.schema.classes
    positive = viewer.choice("Class", classes, classes.index(budget.positive))
    rows = viewer.step("Rows", 1, max(len(evaluation.tested), budget.rows), budget.rows)
    best = BestRows.of(results, name, replace(budget, rows=rows, positive=classes[positive]), viewer.run)
    outcome = best.outcome
    columns = [
        Column("Chosen", ["by the model", "at random"]),
        Column("Rows", [outcome.rows, outcome.rows], "number"),
        Column("Found", [outcome.found, outcome.found_at_random], "number"),
        Column("Return", [outcome.total, outcome.total_at_random], "number"),
    ]
    return [best.chart, Table("The best rows", columns, f"{best.budget.text()} {best.verdict()}")]


def with_ranks(table: Table, ranked: RankedRows | None) -> Table:
    """A table of predictions, with the ranking's columns in front."""
    if ranked is None or ranked.budget is None:
        return table
    ranks = ranked.ranks
    columns = [
        Column("Rank", ranks, "whole", ranked.budget.text(), key=RANK),
        Column("Chosen", (ranks <= ranked.budget.rows).astype(np.int32), labels=("no", "yes")),
    ]
    if ranked.expected is not None:
        columns.append(Column("Expected return", ranked.expected, "number", "Probability times gain, minus cost."))
    return replace(table, columns=[*columns, *table.columns])


def _curve(evaluation: Evaluation, budget: Budget, run: Run) -> ReturnCurve:
    run.check()
    return evaluation.latest("return curve", replace(budget, rows=1), lambda: ReturnCurve.of(evaluation, budget, run))


def _rows(weight: float) -> str:
    return wording.amount(round(weight) if weight >= 10 else round(weight, 1))


def _drawn_rows(curve: ReturnCurve, budget: Budget) -> Floats:
    if len(curve.rows) <= DRAWN_STEPS:
        return curve.rows
    even = np.linspace(0, curve.rows[-1], DRAWN_STEPS).round()
    return np.unique(np.append(even, [curve.best_rows, budget.rows]).clip(0, curve.rows[-1]))


def _chart(curves: dict[str, ReturnCurve], lead: str, budget: Budget, outcome: BudgetOutcome, positive: int) -> Chart:
    series, parts = [], []
    for place, (name, curve) in enumerate(curves.items()):
        rows = _drawn_rows(curve, budget)
        sums = {"Found": curve.found, "Return": curve.total, "Expected return": curve.expected}
        drawn = {title: np.interp(rows, curve.rows, values) for title, values in sums.items()}
        parts.append([Column(title, values, "number") for title, values in {"Rows": rows, **drawn}.items()])
        if len(curves) > 1:
            series.append(Series(name, rows, drawn["Return"], colour=place, stroke=place))
            continue
        series.append(Series("on the tested rows", rows, drawn["Return"], colour=positive))
        series.append(Series("expected by the model", rows, drawn["Expected return"], colour=positive, dashed=True))
    own, label = curves[lead], wording.shorten(budget.positive or "", 24)
    at_random = reference("at random", (0, own.rows[-1]), (0, own.total[-1]), stroke=2, colour=INK)
    return Curves(
        "Return against rows chosen",
        Axis("Rows chosen, from the best down", style="whole"),
        Axis(f"Rows of {label} found" if budget.only_counts else "Return"),
        [*series, at_random, rings(f"the best {_rows(outcome.rows)}", [(outcome.rows, outcome.total)])],
        numbers=lambda: stacked(list(curves), parts),
    )
