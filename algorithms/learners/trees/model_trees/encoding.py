"""Inputs as plain numbers: nulls are filled, and a label becomes its rank by mean target."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Array, Codes, Dataset, Floats, Run, Schema, Stored, require, require_shape, shares, stats
from algorithms.core.arrays import read_only

UNSEEN = -1
MOST_LABELS_NAMED = 6
ROWS_PER_RANK = 25
FEWEST_RANKS, MOST_RANKS = 12, 100  # the bounds on how many ranks the labels are pooled into


@dataclass(frozen=True, eq=False)
class Encoding(Stored, tag="ranked-labels"):
    """Both fields go by position in the schema."""

    fills: Floats  # the mean, or the commonest label; 0 where there is neither
    ranks: tuple[Codes, ...]  # by label, or UNSEEN, which counts as a null; empty unless the attribute is nominal

    @staticmethod
    def of(data: Dataset, target: Floats, run: Run) -> "Encoding":
        fills, ranks = np.zeros(len(data.schema)), [np.empty(0, np.int32)] * len(data.schema)
        for index in data.schema.inputs:
            run.check()
            if not data.schema[index].is_nominal:
                fills[index] = np.nan_to_num(stats.mean_and_deviation(data.columns[index], data.weights)[0])
            elif data.schema[index].values:
                counts = data.counts(index)
                fills[index] = counts.argmax()
                codes = np.where(data.known(index), data.columns[index], counts.argmax())
                ranks[index] = _ranks(*(np.bincount(codes, data.weights * by, len(counts)) for by in (1, target)))
        return Encoding(fills, tuple(ranks))

    def check_against(self, schema: Schema) -> None:
        require_shape(self.fills, (len(schema),), "the fill values")
        require(np.isfinite(self.fills).all() and len(self.ranks) == len(schema), "the encoding")
        for index in schema.inputs:
            labels = len(schema[index].values)
            require_shape(self.ranks[index], (labels,), "the labels' ranks")
            require(not labels or self.fills[index] in range(labels), "a fill value")

    def filled_column(self, data: Dataset, index: int) -> Array:
        column = data.columns[index]
        if data.schema[index].is_nominal:
            usable = np.append(self.ranks[index], UNSEEN)[column] != UNSEEN
        else:
            usable = ~np.isnan(column)
        return column if usable.all() else read_only(np.where(usable, column, column.dtype.type(self.fills[index])))

    def filled(self, data: Dataset, indices: Collection[int]) -> Dataset:
        columns = (self.filled_column(data, i) if i in indices else column for i, column in enumerate(data.columns))
        return replace(data, columns=tuple(columns))

    def numbers(self, data: Dataset, index: int) -> Floats:
        column = self.filled_column(data, index)
        return np.append(self.ranks[index], 0.0)[column] if data.schema[index].is_nominal else column

    def labels(self, schema: Schema, index: int, above: int = UNSEEN) -> list[str]:
        """The labels that rank above this, from the lowest mean to the highest."""
        ranks = self.ranks[index]
        return [schema[index].values[code] for code in np.argsort(ranks, kind="stable") if ranks[code] > above]

    def indicator_name(self, schema: Schema, index: int, above: int) -> str:
        name, every, labels = schema[index].name, self.labels(schema, index), self.labels(schema, index, above)
        signs = "=", "in"
        if len(labels) > MOST_LABELS_NAMED:
            if len(every) - len(labels) > MOST_LABELS_NAMED:
                return f"[{name} ranked at or above {labels[0]}]"
            labels, signs = every[: -len(labels)], ("!=", "not in")
        test = f"{signs[0]} {labels[0]}" if len(labels) == 1 else f"{signs[1]} {{{', '.join(labels)}}}"
        return f"[{name} {test}]"

    def filling(self, case: Dataset, indices: Iterable[int]) -> str:
        """A sentence for each of these attributes whose value in the one row is replaced."""
        return "".join(
            f" The row's {case.schema[index].name} is missing, so it counts as {self.fill_text(case.schema, index)}."
            for index in indices
            if self.filled_column(case, index)[0] != case.columns[index][0]
        )

    def fill_text(self, schema: Schema, index: int) -> str:
        attribute, fill = schema[index], self.fills[index]
        return attribute.brief(fill if attribute.kind != "numeric" or abs(fill) >= 1e4 else float(f"{fill:.4g}"))


def _ranks(weights: Array, sums: Array) -> Codes:
    """Where labels are many for the rows, neighbours in the order share a rank."""
    seen = np.flatnonzero(weights)
    means = (sums[seen] / weights[seen]).round(12)
    order = np.argsort(means, kind="stable")
    seen, means = seen[order], means[order]
    most = int(np.clip(weights.sum() / ROWS_PER_RANK, FEWEST_RANKS, MOST_RANKS))
    steps = np.arange(len(seen))
    if len(seen) > most:
        # Half by weight and half by mean, so that neither the crowded middle nor the extremes are lumped together.
        portions = shares(weights[seen])
        positions = (np.cumsum(portions) - portions / 2 + (means - means[0]) / (np.ptp(means) or 1)) / 2
        steps = np.unique(np.floor(positions * most), return_inverse=True)[1]
    ranks = np.full(len(weights), UNSEEN, dtype=np.int32)
    ranks[seen] = steps
    return ranks
