"""The key to the indicators in a model's text."""

from collections.abc import Sequence

from algorithms.core import Schema
from algorithms.learners.trees.model_trees.encoding import MOST_LABELS_NAMED
from algorithms.learners.trees.model_trees.equations import Terms
from algorithms.numerics.equation_text import wrapped

MOST_LABELS_PRINTED = 60


def indicator_lines(in_use: Sequence[Terms], schema: Schema) -> list[str]:
    """For the model's text: what brackets mean, and the order behind each `ranked at or above`."""
    nominal = sorted({index for terms in in_use for index in terms.read if schema[index].is_nominal})
    if not nominal:
        return []
    lines = ["A term in square brackets is 1 if it is true, and 0 if it is false."]
    for index in nominal:
        labels = in_use[0].encoding.labels(schema, index)
        if len(labels) > 2 * MOST_LABELS_NAMED + 1:
            shown = [f"{label}," for label in labels[:-1][:MOST_LABELS_PRINTED]]
            if len(labels) > MOST_LABELS_PRINTED + 1:
                shown.append("…,")
            lines.append(wrapped(f"{schema[index].name}, sorted by the mean of the target:", [*shown, labels[-1]]))
    return ["\n".join(lines)]
