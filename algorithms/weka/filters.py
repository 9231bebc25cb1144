"""The counterparts of Weka's filters."""

import re

from algorithms.core.options import write_value
from algorithms.weka.counterpart import (
    SEED,
    Counterpart,
    Options,
)


def _formula(expression: str) -> Options:
    """Weka calls the first attribute a1."""
    text = re.sub(r"\b[aA]([0-9]+)\b", r"#\1", expression)
    for theirs, ours in (("&", " and "), ("|", " or "), ("!", " not ")):
        text = text.replace(theirs, ours)
    return {"expression": write_value(text)}


FILTERS = {
    "MultiFilter": Counterpart("*filters", only=SEED, nested={"-F": "filters"}),
    "ReplaceMissingValues": Counterpart("Impute"),
    "supervised.attribute.Discretize": Counterpart("Discretize", only={"-R": "first-last"}),
    "unsupervised.attribute.Discretize": Counterpart(
        "Discretize",
        {"-B": "bins"},
        {"-F": {"method": '"frequency"'}},
        {"-R": "first-last", "-M": "-1"},
        start={"method": '"width"'},
    ),
    "Normalize": Counterpart("Normalize", only={"-S": "1", "-T": "0"}),
    "AddExpression": Counterpart(
        "Formula",
        start={"name": '"expression"', "expression": '"#1^2"'},
        texts={"-E": _formula, "-N": lambda name: {"name": write_value(name)}},
    ),
    "Standardize": Counterpart("Standardize"),
    "NumericToNominal": Counterpart("NumericToNominal", only={"-R": "first-last"}),
    "unsupervised.attribute.NominalToBinary": Counterpart("Indicators", only={"-R": "first-last"}),
    "unsupervised.instance.Resample": Counterpart(
        "Resample", {"-Z": "percent"}, {"-no-replacement": {"replacement": "False"}}, SEED
    ),
    "ClassBalancer": Counterpart("Balance", only={"-num-intervals": "10"}),
}
