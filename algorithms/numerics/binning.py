"""Numbers turned into intervals: what Discretize learns, and what a learner of labels uses on numbers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.core import Array, Attribute, Codes, Dataset, Field, Floats, Run, Schema, require, wording
from algorithms.core.filter import FittedFilter
from algorithms.core.schema import distinct_names
from algorithms.numerics import cut_points
from algorithms.numerics.cut_points import ValueTable

AUTOMATIC_BINS = 10


@dataclass(frozen=True, eq=False)
class Binning(FittedFilter, tag="binning"):
    """Each binned attribute keeps its name and its place."""

    indices: tuple[int, ...]
    cuts: tuple[Floats, ...]

    @staticmethod
    def automatic(data: Dataset, run: Run, indices: Sequence[int] | None = None) -> "Binning":
        """Of all numeric inputs by default: MDL cuts for a class, else ten bins of equal frequency."""
        chosen = data.schema.numeric_inputs if indices is None else tuple(indices)
        by_class = data.schema.has_target and data.schema.task == "class"

        def cuts(index: int, part: Run) -> Floats:
            table = ValueTable.of(data, index, by_class=by_class)
            return cut_points.mdl(table, part) if by_class else cut_points.equal_frequency(table, AUTOMATIC_BINS)

        return Binning(data.schema.for_model, chosen, tuple(run.for_rows(len(data)).map(cuts, chosen)))

    def check(self) -> None:
        require(
            len(self.indices) == len(self.cuts) and set(self.indices) <= set(self.schema.numeric_inputs), "a binning"
        )
        require([cuts.ndim == 1 and (cuts[1:] > cuts[:-1]).all() for cuts in self.cuts], "a list of cuts")

    def cuts_of(self, index: int) -> Floats | None:
        return self._cuts_by_index.get(index)

    @cached_property
    def _cuts_by_index(self) -> dict[int, Floats]:
        return dict(zip(self.indices, self.cuts, strict=True))

    @property
    def binned_schema(self) -> Schema:
        attributes = list(self.schema.attributes)
        for index, cuts in zip(self.indices, self.cuts, strict=True):
            attributes[index] = _binned(attributes[index], cuts)
        return Schema(tuple(attributes), self.schema.target_index)

    def apply(self, data: Dataset, run: Run) -> Dataset:
        changes = {}
        for index, cuts in zip(self.indices, self.cuts, strict=True):
            run.check()
            changes[index] = _binned(self.schema[index], cuts), bin_codes(data.columns[index], cuts)
        return data.with_fields(changes)

    def summary(self) -> str:
        uncut = [self.schema[i].name for i, cuts in zip(self.indices, self.cuts, strict=True) if not len(cuts)]
        cuts, attributes = sum(map(len, self.cuts)), len(self.cuts) - len(uncut)
        made = f"{wording.count(cuts, 'cut')} in {wording.count(attributes, 'attribute')}"
        return f"{made}; no cut found for {wording.listing(uncut, 3)}" if uncut else made

    def describe(self) -> str:
        lines = []
        for index, cuts in zip(self.indices, self.cuts, strict=True):
            attribute = self.schema[index]
            lines.append(f"{attribute.name}: {', '.join(map(attribute.brief, cuts.tolist())) or 'no cut'}")
        return "\n".join(lines)


@dataclass(frozen=True, eq=False)
class BinaryBinning(Binning, tag="binary-binning"):
    """Each cut becomes an attribute of its own, which says on which side the value lies."""

    @cached_property
    def made(self) -> dict[str, tuple[int, Floats]]:
        """By the new attribute's name: its source, and its one cut. A source without a cut gives none."""
        pairs = list(zip(self.indices, self.cuts, strict=True))
        wanted = [f"{self.schema[index].name}_{place + 1}" for index, cuts in pairs for place in range(len(cuts))]
        sources = [(index, np.array([cut])) for index, cuts in pairs for cut in cuts]
        return dict(zip(distinct_names(wanted, self.schema.names), sources, strict=True))

    def apply(self, data: Dataset, run: Run) -> Dataset:
        changes: dict[int, list[Field]] = {index: [] for index in self.indices}
        for name, (index, cut) in self.made.items():
            run.check()
            attribute = Attribute(name, "nominal", interval_labels(self.schema[index], cut))
            changes[index].append((attribute, bin_codes(data.columns[index], cut)))
        return data.spliced(changes)

    def sources(self, names: Collection[str]) -> set[str]:
        return {self.schema[self.made[name][0]].name if name in self.made else name for name in names}


def bin_codes(values: Array, cuts: Floats) -> Codes:
    return np.where(np.isnan(values), -1, np.searchsorted(cuts, values)).astype(np.int32)


def interval_labels(attribute: Attribute, cuts: Floats) -> tuple[str, ...]:
    """≤ 2.45, (2.45, 4.75], > 4.75."""
    texts = [attribute.brief(cut) for cut in cuts.tolist()]
    if len(set(texts)) < len(texts):
        texts = [wording.exact(cut) for cut in cuts.tolist()]
    if not texts:
        return ("all",)
    return (f"≤ {texts[0]}", *(f"({low}, {high}]" for low, high in pairwise(texts)), f"> {texts[-1]}")


def _binned(attribute: Attribute, cuts: Floats) -> Attribute:
    return replace(attribute, kind="nominal", values=interval_labels(attribute, cuts))
