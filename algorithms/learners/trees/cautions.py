"""What makes segments hard to trust."""

import numpy as np

from algorithms.core import Dataset, Run, shares, wording
from algorithms.numerics.own_labels import MANY_LABELS, RARE_LABEL

SMALL_SAMPLE = 100  # rows
RARE_CLASS = 0.05  # of the rows outside the majority
SKEWNESS = 3.0


def cautions(data: Dataset) -> list[str]:
    """Without counts, so that the folds of one evaluation say the same."""
    schema, found = data.schema, []
    if data.weights.sum() < SMALL_SAMPLE:
        found.append(f"The data has fewer than {SMALL_SAMPLE} rows, so other rows could easily give a different tree.")
    if _is_skewed(data):
        effect = (
            "a tree may always predict the most common class"
            if schema.classes
            else "a few extreme rows can decide a split"
        )
        found.append(f"The target {wording.quoted(schema.target.name)} is very skewed, so {effect}.")
    counts = {schema[index].name: data.counts(index) for index in schema.nominal_inputs}
    many = [name for name, sizes in counts.items() if np.count_nonzero(sizes) > MANY_LABELS]
    rare = [name for name, sizes in counts.items() if ((sizes > 0) & (sizes < RARE_LABEL)).any() and name not in many]
    if many:
        found.append(
            f"With more than {MANY_LABELS} labels, {wording.listing(many)} can be chosen for a split just by chance."
        )
    if rare and data.weights.sum() >= SMALL_SAMPLE:
        found.append(
            f"Labels with fewer than {RARE_LABEL} rows, in {wording.listing(rare)}, are grouped mostly by chance."
        )
    return found


def warn_of(data: Dataset, run: Run) -> None:
    for caution in cautions(data):
        run.warn(caution)


def _is_skewed(data: Dataset) -> bool:
    if data.schema.classes:
        return bool(0 < 1 - shares(data.class_counts()).max() < RARE_CLASS)
    values, weights = data.target / (np.abs(data.target).max() or 1), shares(data.weights)
    distances = values - weights @ values
    squares = np.square(distances)
    return bool(abs(weights @ (squares * distances)) > SKEWNESS * (weights @ squares) ** 1.5 > 1e-40)
