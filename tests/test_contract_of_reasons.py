"""Every learner's reasons lead from the base to its prediction. A new learner is tested without a line being added."""

import pytest

from algorithms.inspection.reasons.choice import exact_split
from algorithms.inspection.reasons.rows import reasons
from algorithms.inspection.reasons.sampling import sampled_split
from tests.support import mixed, quiet
from tests.test_contract import defaults, trained


@defaults
def test_reasons_add_up_to_the_prediction(learner, task):
    model, new = trained(learner, task), mixed(task, rows=4, seed=2, nulls=0.25)
    label = model.schema.classes[0] if task == "class" else None
    found, scores = reasons(model, new, quiet(jobs=1), label=label), model.predict(new, quiet()).scores
    assert found.prediction == pytest.approx(scores[:, 0])
    assert found.base + found.amounts.sum(axis=1) == pytest.approx(scores[:, 0], abs=1e-9)
    assert set(found.attributes) <= set(new.schema.names[:-1])


@defaults
def test_the_amounts_add_up_before_any_gap_is_closed(learner, task):
    model = trained(learner, task)
    rows, background = (
        model.conformed(data, quiet(), ()) for data in (mixed(task, rows=3, seed=2, nulls=0), model.origin.background)
    )
    split = exact_split(model, background, quiet()) or sampled_split(model, background, quiet())
    assert split.totals(split.amounts(rows, quiet())) == pytest.approx(model.score(rows, quiet()), abs=1e-6)
