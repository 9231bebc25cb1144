"""What is said of a case whose values the user sets."""

import math

from algorithms.core import Dataset, Floats, Model, Predictions, Run, wording
from algorithms.inspection.cases import MOST_CHANGES
from workbench.views.explaining.waterfall import answer_text

NO_TURN = f"No change of up to {MOST_CHANGES} values was found that changes the decision."


def prediction_text(model: Model, case: Dataset, run: Run) -> str:
    scores, (decision,) = model.answer(case, run)
    target = model.schema.target
    if not target.is_coded:
        return answer_text(target, decision)
    if decision < 0:
        return "nothing (don't know)"
    return f"{wording.quoted(target.values[decision])} ({answer_text(target, scores[0, decision])})"


def range_text(model: Model, case: Dataset, predicted: Floats, run: Run) -> str:
    """Empty for a model that gives no ranges."""
    ends = model.range_ends(case, predicted, run)
    if ends is None:
        return ""
    low, high = (answer_text(model.schema.target, end[0]) for end in ends)
    return f"The range of this prediction goes from {low} to {high}."


def answer_with_range(predictions: Predictions, place: int) -> str:
    answer = predictions.answer_text(place)
    if predictions.low is None or predictions.high is None or math.isnan(predictions.low[place]):
        return answer
    low, high = (answer_text(predictions.target, end[place]) for end in (predictions.low, predictions.high))
    return f"{answer} (range {low} to {high})"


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
