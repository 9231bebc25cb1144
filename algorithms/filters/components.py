"""Principal components: the directions in which the rows differ most."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.core import (
    Attribute,
    Dataset,
    Floats,
    KauriError,
    Option,
    Run,
    require,
    require_amounts,
    require_shape,
    shares,
    wording,
)
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.schema import distinct_names
from algorithms.numerics.row_encoder import RowEncoder

MOST_COLUMNS = 5_000
BLOCK_PRODUCTS = 100_000_000  # multiplications between two checks for a stop
ROUNDING = 1e-10  # of the whole variance
DESCRIBED_TERMS = 5


@dataclass(frozen=True, kw_only=True)
class PrincipalComponents(Filter):
    """Replace the inputs by a few uncorrelated combinations that keep most of their variance.

    A nominal attribute counts as one 0/1 attribute for each label. A missing value counts as the mean or the most
    common label. The target is not read.
    """

    aliases = ("PCA",)
    reference = "Pearson (1901); Hotelling (1933)"

    variance: Annotated[
        float, Option("Keep enough components to hold this share of the variance.", above=0, high=1)
    ] = 0.95
    most: Annotated[int | None, Option("Keep at most this many components.", low=1)] = None
    standardize: Annotated[
        bool, Option("Give every input the same variance first, so that its unit does not matter.")
    ] = True

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Projection":
        others = {*data.schema.inputs} - {*indices}
        rows = data.with_fields({i: (replace(data.schema[i], identifier=True), data.columns[i]) for i in others})
        rows = rows.take(rows.weights > 0)
        encoder = RowEncoder.of(rows, run.part(0, quiet=True), "standard" if self.standardize else "none")
        if encoder.width > MOST_COLUMNS:
            raise KauriError(
                f"PrincipalComponents got {encoder.width:,} numbers and labels, and the limit is {MOST_COLUMNS:,}."
            )
        # Through `map`, since there the last digits do not depend on the number of threads.
        ((means, variances, axes),) = run.map(lambda _, part: _principal_axes(encoder, rows, part), [0])
        if len(axes):
            too_few = np.count_nonzero(np.cumsum(shares(variances)) < self.variance - ROUNDING)
            axes = axes[: too_few + 1]
        return Projection(data.schema.for_model, indices, encoder, means, variances, axes[: self.most].copy())


def _principal_axes(encoder: RowEncoder, data: Dataset, run: Run) -> tuple[Floats, Floats, Floats]:
    """The columns' means, and then the variance and the axis of each component, largest first."""
    width, portions = encoder.width, shares(data.weights)
    means, covariance, size = np.zeros(width), np.zeros((width, width)), _block_rows(width * width)
    if not width:
        return means, np.zeros(0), covariance
    for block in run.part(0.2).blocks(len(data), size):
        means += portions[block] @ encoder.matrix(data, block)
    for block in run.part(0.6).blocks(len(data), size):
        centred = encoder.matrix(data, block) - means
        with np.errstate(over="ignore", invalid="ignore"):
            covariance += centred.T @ (centred * portions[block, None])
    if not np.isfinite(covariance).all():
        raise KauriError("The numbers are too large for PrincipalComponents. Use standardize=True.")
    variances, columns = run.wait_for(lambda: np.linalg.eigh(covariance))
    variances, axes = np.maximum(variances[::-1], 0), columns.T[::-1]
    largest = axes[np.arange(width), np.abs(axes).round(9).argmax(axis=1)]
    return means, variances, axes * np.sign(largest)[:, None]


def _block_rows(products_per_row: int) -> int:
    return min(max(BLOCK_PRODUCTS // max(products_per_row, 1), 64), 16_384)


@dataclass(frozen=True, eq=False)
class Projection(FittedFilter, tag="projection"):
    indices: tuple[int, ...]  # the attributes that are replaced
    encoder: RowEncoder
    means: Floats  # of the encoded columns
    variances: Floats  # of all the components, also those that are not kept
    loadings: Floats  # the kept components by the encoded columns

    def check(self) -> None:
        self.encoder.check_against(self.schema)
        require({*self.encoder.attributes.tolist()} <= {*self.indices} <= {*self.schema.inputs}, "the components")
        require_shape(self.means, (self.encoder.width,), "the components")
        require_shape(self.variances, (self.encoder.width,), "the components")
        require(self.loadings.shape[1:] == self.means.shape and len(self.loadings) <= len(self.means), "the loadings")
        require_amounts(self.variances, "a variance")
        require(np.isfinite(self.loadings).all() and np.isfinite(self.means).all(), "the loadings")

    @cached_property
    def names(self) -> list[str]:
        replaced = set(self.indices)
        staying = [name for index, name in enumerate(self.schema.names) if index not in replaced]
        return distinct_names((f"PC{place + 1}" for place in range(len(self.loadings))), staying)

    @property
    def kept_share(self) -> float:
        return float(shares(self.variances)[: len(self.loadings)].sum()) if len(self.loadings) else 0.0

    def apply(self, data: Dataset, run: Run) -> Dataset:
        if not len(self.loadings):
            return data.without(self.indices)
        scores = np.empty((len(self.loadings), len(data)))
        for block in run.blocks(len(data), _block_rows(self.loadings.size)):
            # Unlike a matrix product, this rounds a row alike wherever it stands.
            scores[:, block] = np.einsum("ce,re->cr", self.loadings, self.encoder.matrix(data, block) - self.means)
        scores[~np.isfinite(scores)] = np.nan
        fields = list(zip(map(Attribute, self.names), scores, strict=True))
        return data.spliced({index: [] for index in self.indices} | {min(self.indices): fields})

    def sources(self, names: Collection[str]) -> set[str]:
        if set(self.names).isdisjoint(names):
            return set(names)
        return (set(names) - set(self.names)) | {self.schema[index].name for index in self.encoder.attributes.tolist()}

    def summary(self) -> str:
        if not len(self.loadings):
            return "no input varies, so there is no component"
        return (
            f"{wording.count(len(self.indices), 'attribute')} replaced by "
            f"{wording.count(len(self.loadings), 'component')}, with {wording.percent(self.kept_share)} of the variance"
        )

    def describe(self) -> str:
        columns, lines = self.encoder.names(self.schema), []
        for name, loadings in zip(self.names, self.loadings, strict=True):
            largest = np.argsort(-np.abs(loadings), kind="stable")[:DESCRIBED_TERMS]
            terms = [f"{loadings[place]:+.3f} × {columns[place]}" for place in largest]
            if len(columns) > DESCRIBED_TERMS:
                terms.append("…")
            lines.append(f"{name}: {' '.join(terms)}")
        return "\n".join(lines)
