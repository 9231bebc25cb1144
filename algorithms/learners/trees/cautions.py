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
        found.append(f"The sample is small, under {SMALL_SAMPLE} rows: other rows may well give another tree.")
    if _is_skewed(data):
        effect = "a tree may just answer the majority" if schema.classes else "a few extreme rows can decide a split"
        found.append(f"The target {wording.quoted(schema.target.name)} is very skewed, so {effect}.")
    counts = {schema[index].name: data.counts(index) for index in schema.nominal_inputs}
    many = [name for name, sizes in counts.items() if np.count_nonzero(sizes) > MANY_LABELS]
    rare = [name for name, sizes in counts.items() if ((sizes > 0) & (sizes < RARE_LABEL)).any() and name not in many]
    if many:
        found.append(f"More than {MANY_LABELS} labels let {wording.listing(many)} win splits by chance.")
    if rare and data.weights.sum() >= SMALL_SAMPLE:
        found.append(f"Labels with under {RARE_LABEL} rows, in {wording.listing(rare)}, are grouped largely by chance.")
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
