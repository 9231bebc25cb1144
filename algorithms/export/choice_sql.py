"""From a score for each class to the class that Kauri would choose."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Floats
from algorithms.evaluation.policy import Policy
from algorithms.export import syntax
from algorithms.export.query import Query
from algorithms.export.syntax import Lines
from algorithms.meta.wrappers.calibration import Calibration

TIE = "1e-12"  # as in `first_highest`


def choice(
    query: Query,
    scores: Sequence[Lines],
    labels: Sequence[str],
    policy: Policy | None,
    calibrations: Sequence[Calibration],
    default: str | None = None,
) -> Lines:
    """With a `default`, the scores are votes: their shares count, and a row with no vote gets the default."""
    codes = range(len(labels))
    names = [f"score_{code}" for code in codes]
    for calibration in calibrations:
        scores = calibrated(query, scores, calibration)
    query.add_stage(dict(zip(names, scores, strict=True)))
    derived, branches, tie = {}, [], TIE
    if default is not None:
        derived["total"] = _mixture(np.ones(len(labels)))
        branches.append(("total <= 0", default))
        tie = f"{TIE} * total"
    rivals = list(codes)
    if policy is not None:
        savings = policy.costs / -(np.abs(policy.costs).max() or 1)
        names = [f"saving_{code}" for code in codes]
        derived |= {names[code]: _mixture(savings[:, code]) for code in codes}
        if policy.positive is not None:
            chance = f"score_{policy.positive}" if default is None else f"score_{policy.positive} / total"
            branches.append((f"{chance} >= {syntax.real(policy.threshold)}", labels[policy.positive]))
            rivals = [code for code in codes if code != policy.positive] or rivals
    query.add_stage(derived)
    for place, code in enumerate(rivals[:-1], 1):
        leads = syntax.all_of(f"{names[code]} >= {names[other]} - {tie}" for other in rivals[place:])
        branches.append((leads, labels[code]))
    return syntax.case(branches, labels[rivals[-1]])


def calibrated(query: Query, scores: Sequence[Lines], calibration: Calibration) -> list[Lines]:
    """As `Calibration.apply` on the scores' shares. Scores that are all 0 stay so."""
    floor, power = syntax.real(calibration.floor), syntax.real(calibration.power)
    before = query.named("uncalibrated", scores)
    (total,) = query.named("all_uncalibrated", [syntax.total(before)])
    raised = [
        [f"{syntax.real(factor)} * POWER({name} / NULLIF({total}, 0) + {floor}, {power})"]
        for name, factor in zip(before, calibration.factors.tolist(), strict=True)
    ]
    after = query.named("calibrated", raised)
    (new_total,) = query.named("all_calibrated", [syntax.total(after)])
    return [[syntax.either(f"{total} > 0", f"{name} / {new_total}")] for name in after]


def _mixture(factors: Floats) -> Lines:
    parts = [f"{syntax.real(factors[code])} * score_{code}" for code in np.flatnonzero(factors).tolist()]
    return [" ".join(syntax.total(parts))]
