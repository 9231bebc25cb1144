"""What the name of a measure means. The window shows it when the pointer rests on that name."""

from algorithms.core import Column
from algorithms.evaluation.criteria import CRITERIA

_OTHERS = {
    "mean squared error": "The average of the squared errors. It is the square of the RMSE.",
    "relative absolute error": "The model's mean absolute error divided by the baseline's. Below 1 is better.",
    "root relative squared error": "The model's RMSE divided by the baseline's. Below 1 is better.",
    ".632 estimate": "A mix of the score on held-out rows (63.2%) and the score on the training rows (36.8%).",
    "cost": "The sum of the costs of all predictions, by the cost matrix. Lower is better.",
    "cost per row": "The total cost divided by the number of rows.",
    "gain per row": "The total gain divided by the number of rows.",
    "expected cost": "The cost of each possible outcome times its probability, added up.",
    "unanswered": "The share of rows for which the model makes no prediction.",
    "tp rate": "The share of the rows of this class that are predicted as this class. It is also called recall.",
    "fp rate": "The share of the rows of other classes that are predicted as this class.",
    "lift": "How many times more common the outcome is in these rows than in all rows. 1 means no difference.",
    "coverage": "The share of rows that meet the conditions.",
    "support": "The share of rows that contain all the items.",
    "confidence": "Among the rows that meet the conditions, the share for which the conclusion is true.",
    "entropy": "How mixed the classes are, in bits. It is 0 when all rows have the same class.",
    "gain ratio": "The information gain of a split, divided by the entropy of the sizes of its branches.",
    "gini gain": "How much a split lowers the Gini impurity, which measures how mixed the classes are.",
    "χ²": "How far the counts are from those expected if the attribute had no relation to the class.",
    "prior": "The probability of a class before any input is known.",
    "posterior": "The probability of a class when the inputs are known.",
    "odds ratio": "The factor by which the odds of the class change when the input rises by 1.",
    "standard error": "How much this estimate would typically vary from one sample of rows to another.",
}
_SPELT_OUT = {"root mean squared error": "rmse", "mean absolute error": "mae", "mean absolute percentage error": "mape"}
_MEANINGS = {
    **{criterion.name.casefold(): criterion.meaning for criterion in CRITERIA.values()},
    **{name: CRITERIA[key].meaning for name, key in _SPELT_OUT.items()},
    **_OTHERS,
}


def meaning_of(name: str) -> str:
    """Empty if it is no measure. What follows a comma or a bracket is ignored, as in "cost, against 700"."""
    return _MEANINGS.get(name.partition(",")[0].partition("(")[0].strip().casefold(), "")


def heading_help(column: Column) -> str:
    """A column of the user's data may have the name of a measure, and is none."""
    is_data = column.style in ("text", "exact", "amount")
    return column.help or ("" if is_data else meaning_of(column.title))
