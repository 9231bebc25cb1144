"""Numbers that count how often something occurs, such as the words of a text: the multinomial model."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import (
    Array,
    Attribute,
    Dataset,
    Floats,
    Run,
    Schema,
    require,
    require_amounts,
    require_shape,
    shares,
    wording,
)
from algorithms.learners.bayes.densities import Density


@dataclass(frozen=True, eq=False)
class Occurrences(Density, tag="occurrences"):
    counts: Floats  # by class: the sum of this attribute, without the prior count
    chances: Floats  # by class: its share of all that is counted, with the prior count

    def check_against(self, schema: Schema) -> None:
        require(self.attribute in schema.numeric_inputs, "a counted attribute")
        for figures in (self.counts, self.chances):
            require_shape(figures, (len(schema.classes),), "a count")
            require_amounts(figures, "a count")

    def is_evidence(self, case: Dataset) -> bool:
        return bool(case.columns[self.attribute][0] > 0)

    def logs(self, column: Array) -> Floats:
        logs, occurs = np.zeros((len(self.chances), len(column))), column > 0
        with np.errstate(divide="ignore", over="ignore"):
            logs[:, occurs] = np.log(self.chances)[:, None] * column[occurs]
        return logs

    def factor_texts(self, column: Array) -> list[str]:
        power = "" if column[0] == 1 else f" ^ {wording.number(column[0])}"
        return [f"{wording.number(chance)}{power}" for chance in self.chances]

    def figures(self, attribute: Attribute) -> list[list[str]]:
        return [["count", *map(wording.amount, self.counts)], ["probability", *map(wording.number, self.chances)]]


def occurrences(data: Dataset, prior_count: float, run: Run) -> dict[int, Occurrences]:
    """For each input that is a count."""
    indices, classes = _counted_inputs(data, run), len(data.schema.classes)
    counts = np.zeros((classes, len(indices)))
    for place, index in enumerate(indices):
        run.check()
        counts[:, place] = np.bincount(data.target, np.nan_to_num(data.columns[index]) * data.weights, classes)
    chances = shares(counts + prior_count) if indices else counts
    return {i: Occurrences(i, counts[:, place].copy(), chances[:, place].copy()) for place, i in enumerate(indices)}


def _counted_inputs(data: Dataset, run: Run) -> list[int]:
    """Beside words, a year or a price would count as thousands of one word, and drown the real ones."""
    schema = data.schema
    numbers = [index for index in schema.numeric_inputs if schema[index].kind == "numeric"]
    offered = [index for index in numbers if schema[index].word] or numbers
    negative = {index for index in offered if (data.columns[index] < 0).any()}
    if negative:
        names = wording.listing(schema[index].name for index in sorted(negative))
        run.warn(f"Counts cannot be negative, so NaiveBayes uses a normal distribution for {names}.")
    return [index for index in offered if index not in negative]
