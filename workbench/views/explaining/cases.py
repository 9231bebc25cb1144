"""What is said of a case whose values the user sets."""

from algorithms.core import Dataset, Model, Run, wording
from algorithms.inspection.cases import MOST_CHANGES
from workbench.views.explaining.waterfall import answer_text

NO_TURN = f"No change of up to {MOST_CHANGES} values was found that turns the decision."


def prediction_text(model: Model, case: Dataset, run: Run) -> str:
    scores, (decision,) = model.answer(case, run)
    target = model.schema.target
    if not target.is_coded:
        return answer_text(target, decision)
    if decision < 0:
        return "nothing (don't know)"
    return f"{wording.quoted(target.values[decision])} ({answer_text(target, scores[0, decision])})"


def far_text(model: Model, case: Dataset, run: Run) -> str:
    """Empty unless a value lies far outside the training data."""
    far = [each.column for each in model.far_rows(case, run)]
    if not far:
        return ""
    attribute, (low, high) = case.schema[case.schema.index(far[0])], model.origin.ranges[far[0]]
    return (
        f"In training, {attribute.name} went from {attribute.brief(low)} to {attribute.brief(high)}. "
        "This value lies far outside, so the prediction can be far off."
    )
