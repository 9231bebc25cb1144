from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, Learner, Run, shares, wording
from algorithms.learners.functions.fisher_model import FisherModel
from algorithms.numerics.design import DesignMatrix, principal_axes
from algorithms.numerics.own_labels import without_own_labels

CUTOFF = 1e-10  # of the largest eigenvalue
_CONSTANT = 1e-20  # a share of a column's variance that is only rounding


@dataclass(frozen=True, kw_only=True)
class FisherDiscriminant(Learner):
    """Separate classes by straight boundaries, using their means and one shared covariance."""

    family = "Functions"
    aliases = ("LDA", "FLDA")
    reference = "Fisher (1936), The use of multiple measurements in taxonomic problems"
    accepts = Accepts("class")

    def _fit(self, data: Dataset, run: Run) -> FisherModel:
        data = without_own_labels(data, run)
        seen, labels = np.unique(data.target, return_inverse=True)
        design = DesignMatrix(data, run, null_label="shares")
        counts, total = data.class_counts()[seen], data.weights.sum()
        means = (design.sums(data.class_weights()[:, seen]) / counts).T
        roots = np.sqrt(data.weights)[:, None]

        def within(share: float) -> Iterator[Floats]:
            return ((block - means[labels[rows]]) * roots[rows] for rows, block in design.blocks(run.part(share)))

        squares = sum((np.square(block).sum(axis=0) for block in within(0.3)), np.zeros(design.width))
        varies = squares > _CONSTANT * total
        if not varies.all():
            names = dict.fromkeys(data.schema[index].name for index in design.encoder.attributes[~varies].tolist())
            run.warn(
                f"FisherDiscriminant cannot use attributes that never vary within a class: {wording.listing(names)}."
            )
        scale = varies / np.sqrt(np.where(varies, squares, 1))
        axes = principal_axes((block * scale for block in within(0.6)), design.shape, CUTOFF, run)
        # The inverse of the pooled covariance is sphering · spheringᵀ.
        sphering = scale[:, None] * axes.whitening * np.sqrt(total - len(seen) if total > len(seen) else total)
        centres, priors = means @ sphering, shares(counts)
        form = design.form(sphering @ centres.T, np.log(priors) - np.square(centres).sum(axis=1) / 2)
        return FisherModel(data.schema, form, seen, priors, _discriminant_positions(centres, priors))


def _discriminant_positions(centres: Floats, priors: Floats) -> Floats:
    """Classes by axes: the sphered class means on the axes that part them most, the best first."""
    _, strengths, directions = np.linalg.svd(centres * np.sqrt(priors)[:, None], full_matrices=False)
    positions = centres @ directions[strengths > max(1e-6 * strengths.max(initial=0), 1e-9)].T
    return np.asarray(positions * np.where(positions[0] > 0, -1, 1))  # so that the first class lies to the left
