"""Cost against threshold, and what a result would cost if it decided otherwise."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.core import Column, Exhibit, Floats, Predictions, Run, Table, first_highest, wording
from algorithms.evaluation.costing import Bill, amount, row_costs
from algorithms.evaluation.policy import Policy, costs_of, plain_costs
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.thresholds import short_threshold
from workbench.views.base.charts import Axis, Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.curves.entrants import INK, Curves, Results, class_of_interest, reference, rings, stacked
from workbench.views.results.confusion import Confusion

MOST_CLASSES_COUNTED = 3  # a larger matrix has no room beside the curve
DRAWN_THRESHOLDS = 1000  # past so many distinct scores, the curve is drawn at even thresholds


@dataclass(frozen=True, eq=False)
class CostCurve:
    """The total cost of calling positive every row from each score up, and the other rows their cheapest class."""

    scores: Floats  # distinct and falling, from infinity
    totals: Floats

    @staticmethod
    def of(predictions: Predictions, costs: Floats, positive: int) -> "CostCurve":
        policy = Policy(costs)
        otherwise = row_costs(predictions, policy, policy.cheapest(predictions.scores, positive))
        called = row_costs(predictions, policy, np.full(len(predictions), positive))
        order = np.argsort(-predictions.scores[:, positive])
        falling = predictions.scores[order, positive]
        last_of_tie = np.append(falling[1:] != falling[:-1], True)
        changes = np.cumsum(((called - otherwise) * predictions.weights)[order])[last_of_tie]
        totals = np.dot(otherwise, predictions.weights) + np.append(0, changes)
        return CostCurve(np.append(np.inf, falling[last_of_tie]), totals)

    def at(self, thresholds: Floats) -> Floats:
        return self.totals[len(self.scores) - 1 - np.searchsorted(self.scores[::-1], thresholds)]

    def best_threshold(self) -> float:
        """Among those from 0 to 1, which cannot pass over a score of 1."""
        skipped = int(self.scores[1] >= 1)
        step = skipped + int(first_highest(self.totals[skipped:] / -(np.abs(self.totals).max() or 1)))
        return min(short_threshold(self.scores, step), 1.0)

    def drawn_thresholds(self) -> Floats:
        few = len(self.scores) <= DRAWN_THRESHOLDS + 1
        inner = np.clip(self.scores[1:], 0, 1) if few else np.arange(DRAWN_THRESHOLDS) / DRAWN_THRESHOLDS
        return np.unique(np.append(inner, [0, 1, self.best_threshold()]))


@dataclass(frozen=True)
class CostsOrGains:
    """Whether amounts are shown as costs or as gains."""

    noun: str
    sign: int

    def text(self, cost: float) -> str:
        return amount(self.sign * cost)

    def constant_text(self, bill: Bill) -> str:
        return f"{bill.constant_name}: {self.text(bill.constant)}"


AS_COSTS, AS_GAINS = CostsOrGains("cost", 1), CostsOrGains("gain", -1)


@dataclass(frozen=True, eq=False)
class PolicyOutcome:
    """Of deciding by a policy."""

    bill: Bill
    present: Bill  # of the decisions that the result made, at the same costs
    threshold: float | None  # picked, or implied by the costs of two classes
    best_threshold: float
    least: float  # the cost at that threshold
    confusion: Confusion
    chart: Chart
    terms: CostsOrGains

    def verdict(self) -> str:
        bill, present, terms = self.bill, self.present, self.terms
        constant = f"the best constant prediction ({terms.constant_text(bill)})"
        worse, wins = ("less", "wins") if terms == AS_GAINS else ("more", "saves")
        if bill.is_dearer:
            return f"This setting {terms.noun}s {terms.text(bill.total)}, which is {worse} than {constant}."
        if present.is_dearer:
            total = terms.text(present.total)
            return f"As it stands, this result {terms.noun}s {total}, which is {worse} than {constant}."
        if amount(bill.total) == amount(bill.constant):
            return f"This setting {wins} nothing against {constant}."
        return f"This setting {wins} {amount(bill.constant - bill.total)} against {constant}."


def starting_policy(evaluation: Evaluation) -> Policy:
    return costs_of(evaluation.model) or Policy(plain_costs(len(evaluation.model.schema.classes)))


def outcome_of(
    results: Results, name: str, policy: Policy, positive: int, run: Run, as_gains: bool = False
) -> PolicyOutcome:
    """For the named result; the others add their curves."""
    predictions, terms = results[name].predictions, AS_GAINS if as_gains else AS_COSTS
    decided = replace(predictions, decisions=policy.decide(predictions.scores))
    bill, curves = Bill.of(decided, policy), {}
    for each, evaluation in results.items():
        run.check()
        work = partial(CostCurve.of, evaluation.predictions, policy.costs, positive)
        curves[each] = evaluation.latest("cost curve", (policy.costs.tobytes(), positive), work)
    threshold = policy.implied_threshold(positive) if policy.positive is None else policy.threshold
    best = curves[name].best_threshold()
    least = float(curves[name].at(np.array([best]))[0])
    total = terms.sign * bill.total
    if threshold is None:
        chosen = reference(f"by expected {terms.noun}: {amount(total)}", (0, 1), (total, total), colour=INK)
    else:
        digits = 3 if policy.positive is None else 15
        chosen = rings(f"threshold {wording.number(threshold, digits)}: {amount(total)}", [(threshold, total)])
    chart = _chart(curves, wording.shorten(predictions.classes[positive], 24), positive, bill, chosen, terms)
    return PolicyOutcome(
        bill, Bill.of(predictions, policy), threshold, best, least, _confusion(decided, positive), chart, terms
    )


def decide_view(results: Results, viewer: Viewer) -> list[Exhibit]:
    """Under the first result's own costs."""
    name, evaluation = next(iter(results.items()))
    policy = starting_policy(evaluation)
    positive = viewer.choice("Class", evaluation.model.schema.classes, class_of_interest(evaluation))
    policy = policy if policy.positive == positive else Policy(policy.costs)
    own = (policy.implied_threshold(positive) or 0.5) if policy.positive is None else policy.threshold
    if (threshold := viewer.slider("Threshold", 0, 1, own)) != own:
        policy = Policy(policy.costs, positive, threshold)
    outcome = outcome_of(results, name, policy, positive, viewer.run)
    costs = {
        "This setting": outcome.bill.total,
        "As it stands": outcome.present.total,
        f"At the best threshold, {wording.exact(outcome.best_threshold)} (optimistic)": outcome.least,
        outcome.bill.constant_name: outcome.bill.constant,
    }
    note = f"{policy.text(evaluation.predictions.classes)} {outcome.verdict()}"
    totals = Table("Costs", [Column("Decision", list(costs)), Column("Cost", list(costs.values()), "number")], note)
    return [outcome.chart, outcome.confusion, totals]


def _confusion(decided: Predictions, positive: int) -> Confusion:
    if len(decided.classes) <= MOST_CLASSES_COUNTED:
        return Confusion.of(decided)
    both = Confusion.of(replace(decided, actual=decided.actual != positive, decisions=decided.decisions != positive))
    return replace(both, classes=(decided.classes[positive], "the rest"), counts=both.counts[:2, :2])


def _chart(
    curves: dict[str, CostCurve], label: str, positive: int, bill: Bill, chosen: Series, terms: CostsOrGains
) -> Chart:
    series, parts, title = [], [], terms.noun.capitalize()
    for place, (name, curve) in enumerate(curves.items()):
        thresholds = curve.drawn_thresholds()
        totals, look = terms.sign * curve.at(thresholds), place if len(curves) > 1 else 0
        x, y = np.repeat(thresholds, 2)[:-1], np.repeat(totals, 2)[1:]
        series.append(Series(name, x, y, colour=place if len(curves) > 1 else positive, stroke=look))
        parts.append([Column("Threshold", thresholds, "number"), Column(title, totals, "number")])
    level = terms.sign * bill.constant
    return Curves(
        f"{title} against threshold",
        Axis(f"Threshold on the probability of {label}", limits=(0, 1)),
        Axis(f"Total {terms.noun}"),
        [*series, reference(terms.constant_text(bill), (0, 1), (level, level), stroke=1, colour=INK), chosen],
        numbers=lambda: stacked(list(curves), parts),
    )
