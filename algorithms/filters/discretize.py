"""Turn numbers into intervals."""

from dataclasses import dataclass
from typing import Annotated, Literal

from algorithms.core import Attribute, Dataset, Floats, KauriError, Option, Run, Task
from algorithms.core.filter import Filter
from algorithms.core.kinds import MOST_CELLS, MOST_LABELS, require_few_labels
from algorithms.numerics import cut_points
from algorithms.numerics.binning import BinaryBinning, Binning
from algorithms.numerics.cut_points import ValueTable

MOST_BINARY_ATTRIBUTES = 20_000


@dataclass(frozen=True, kw_only=True)
class Discretize(Filter):
    """Turn numbers into intervals, chosen by the class, or of equal width or frequency.

    An interval includes its upper end. The first and the last interval have no outer limit. Missing values stay
    missing.
    """

    works_on = "numbers and dates"
    reference = "Fayyad and Irani (1993) for mdl; Kerber (1992) for chimerge"

    method: Annotated[
        Literal["mdl", "chimerge", "width", "frequency", "class_runs", "binary"],
        Option(
            'How to choose the cuts. "mdl" cuts while the information gain is large enough. "chimerge" merges '
            'neighbouring intervals with similar classes. "width" makes intervals of equal width, and "frequency" '
            'of equal numbers of rows. "class_runs" cuts wherever the class changes. "binary" makes only the best '
            "cut."
        ),
    ] = "mdl"
    bins: Annotated[
        int,
        Option(
            'For "width" and "frequency": how many intervals.',
            low=1,
            high=MOST_LABELS,
            only_for=("method", "width", "frequency"),
        ),
    ] = 10
    alpha: Annotated[
        float,
        Option(
            'For "chimerge": the significance level. Intervals whose classes differ significantly are not merged.',
            above=0,
            below=1,
            only_for=("method", "chimerge"),
        ),
    ] = 0.05
    threshold: Annotated[
        float | None,
        Option(
            'For "chimerge": stop merging at this value of χ². It is used instead of alpha.',
            low=0,
            advanced=True,
            only_for=("method", "chimerge"),
        ),
    ] = None
    binary_attributes: Annotated[
        bool, Option("Make one attribute of two labels for each cut, so that the order of the intervals is kept.")
    ] = False

    @property
    def supervised(self) -> bool:
        return self.method not in ("width", "frequency")

    def tasks(self) -> frozenset[Task]:
        return frozenset(["class"]) if self.supervised else super().tasks()

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_learnable and not attribute.is_coded

    def cuts(self, data: Dataset, index: int, run: Run) -> Floats:
        if self.method == "width":
            return cut_points.equal_width(data.columns[index][data.weights > 0], self.bins)
        table = ValueTable.of(data, index, by_class=self.supervised)
        if self.method == "frequency":
            return cut_points.equal_frequency(table, self.bins)
        if self.method == "chimerge":
            return cut_points.chimerge(table, self.alpha, self.threshold, run)
        if self.method == "mdl":
            return cut_points.mdl(table, run)
        return cut_points.binary(table) if self.method == "binary" else cut_points.class_runs(table)

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> Binning:
        cuts = run.map(lambda index, part: self.cuts(data, index, part), indices)
        for index, made in zip(indices, cuts, strict=True):
            require_few_labels(data.schema[index].name, len(made))
        if not self.binary_attributes:
            return Binning(data.schema.for_model, indices, tuple(cuts))
        count = sum(map(len, cuts))
        if count > MOST_BINARY_ATTRIBUTES or count * len(data) > MOST_CELLS:
            raise KauriError(
                f"Discretize would make {count:,} attributes. The limits are {MOST_BINARY_ATTRIBUTES:,} attributes "
                f"and {MOST_CELLS:,} cells. Use fewer cuts."
            )
        return BinaryBinning(data.schema.for_model, indices, tuple(cuts))
