"""Draw or reweigh training rows. Test rows and new rows pass through untouched."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from algorithms.core import Dataset, Floats, Ints, KauriError, Option, OptionError, Run, Task, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.kinds import MOST_CELLS
from algorithms.filters.skewing import Skewing
from algorithms.filters.smote import with_new_rows

MOST_PERCENT = 10_000

Method = Literal["with", "without", "weights", "under", "over", "smote"]


@dataclass(frozen=True, kw_only=True)
class _OnRows(Filter):
    works_on_columns = False

    attributes: Annotated[Sequence[str], Option("Not used, because this step works on whole rows.", advanced=True)] = ()

    def _check_options(self) -> None:
        if self.attributes:
            raise OptionError(f"{self.name} works on whole rows, so it takes no attributes.", "attributes")


@dataclass(frozen=True, kw_only=True)
class Resample(_OnRows):
    """Train on a random sample of the rows."""

    percent: Annotated[
        float, Option("The size of the sample, as a percentage of the rows.", above=0, high=MOST_PERCENT)
    ] = 100
    replacement: Annotated[bool, Option("Allow the same row to be drawn more than once.")] = True

    def _check_options(self) -> None:
        super()._check_options()
        if self.percent > 100 and not self.replacement:
            raise OptionError("Resample: more than 100 percent needs replacement=True.", "percent")

    @property
    def leak(self) -> str:
        return (
            "repeats rows, so the same row could later be both a training row and a test row"
            if self.replacement
            else ""
        )

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "FittedResample":
        size = max(round(len(data) * self.percent / 100), 1) if len(data) else 0
        return FittedResample.of(data, "with" if self.replacement else "without", size, run)


@dataclass(frozen=True, kw_only=True)
class Balance(_OnRows, Skewing):
    """Give every class the same weight, or the same number of rows, in training.

    The model then predicts the rare classes more often. Its probabilities are corrected to match the real class
    shares.
    """

    aliases = ("ClassBalancer", "SpreadSubsample", "SMOTE")
    reference = "Chawla, Bowyer, Hall and Kegelmeyer (2002) for smote"

    method: Annotated[
        Literal["weights", "under", "over", "smote"],
        Option(
            "How to balance: change the weights of the rows, take fewer rows of the larger classes, repeat rows of "
            'the smaller classes, or make new rows between similar rows of the smaller classes ("smote").'
        ),
    ] = "weights"
    neighbours: Annotated[
        int,
        Option(
            'For "smote": a new row lies between a row and one of this many nearest neighbours.',
            low=1,
            high=100,
            only_for=("method", "smote"),
        ),
    ] = 5
    percent: Annotated[
        float | None,
        Option(
            'For "smote": only the smallest class grows, by this percentage. With None, all grow to the size of the '
            "largest.",
            above=0,
            high=MOST_PERCENT,
            advanced=True,
            only_for=("method", "smote"),
        ),
    ] = None
    restore: Annotated[
        bool,
        Option(
            "Correct the probabilities to match the real class shares, by an inner cross-validation. Without this, "
            "training is about five times faster, but the probability of a rare class is much too high.",
            advanced=True,
        ),
    ] = True

    @property
    def restores(self) -> bool:
        return self.restore

    @property
    def supervised(self) -> bool:
        return True

    def tasks(self) -> frozenset[Task]:
        return frozenset(["class"])

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "FittedResample":
        if self.method == "smote":
            fitted = FittedResample.of(data, "smote", len(data) + int(_lacking_rows(data, self.percent).sum()), run)
            return replace(fitted, neighbours=self.neighbours, percent=self.percent)
        sizes = np.bincount(data.target[data.usable()])
        sizes = sizes[sizes > 0] if sizes.any() else np.zeros(1, np.int64)
        each = int(sizes.min() if self.method == "under" else sizes.max())
        return FittedResample.of(data, self.method, len(data) if self.method == "weights" else each * len(sizes), run)


@dataclass(frozen=True, eq=False)
class FittedResample(FittedFilter, tag="row-sampling"):
    method: Method
    before: int
    after: int
    seed: int
    neighbours: int = 5  # this and the next are for "smote"
    percent: float | None = None

    @staticmethod
    def of(data: Dataset, method: Method, size: int, run: Run) -> "FittedResample":
        if size * len(data.schema) > MOST_CELLS:
            raise KauriError(f"The sample would have {size:,} rows, which is above the limit of {MOST_CELLS:,} cells.")
        return FittedResample(data.schema.for_model, method, len(data), size, run.seed)

    def check(self) -> None:
        most = self.before * {"with": MOST_PERCENT // 100, "over": len(self.schema.classes)}.get(self.method, 1)
        if self.method == "smote":
            most = self.before * max(1 + MOST_PERCENT // 100, len(self.schema.classes))
            require(self.neighbours >= 1 and 0 <= (self.percent or 0) <= MOST_PERCENT, "a balancing")
        require(0 <= self.after <= most, "a sample's size")
        require(self.method in ("with", "without") or self.schema.task == "class", "a balancing")

    def apply(self, data: Dataset, run: Run) -> Dataset:
        return data

    def apply_to_training(self, data: Dataset, run: Run) -> Dataset:
        if self.method == "weights":
            return data.with_weights(_balanced_weights(data))
        if self.method == "smote":
            return with_new_rows(data, _lacking_rows(data, self.percent), self.neighbours, run.part(seed=self.seed))
        random, usable = run.part(0, seed=self.seed).random(), data.usable()
        if self.method in ("with", "without"):
            # Drawn apart, so that a view, which is given only the usable rows, arrives at the same sample of them.
            size, again = round(usable.sum() * self.after / max(self.before, 1)), self.method == "with"
            drawn = [random.choice(np.flatnonzero(usable), size, replace=again)]
            if not usable.all():
                drawn.append(random.choice(np.flatnonzero(~usable), self.after - size, replace=again))
        else:
            groups = [np.flatnonzero(usable & (data.target == label)) for label in np.unique(data.target[usable])]
            sizes = [len(rows) for rows in groups]
            each = min(sizes, default=0) if self.method == "under" else max(sizes, default=0)
            # Whole copies first, so that no row is repeated more than it must be.
            drawn = [np.resize(random.permutation(rows), each) for rows in groups]
        return data.take(np.sort(np.concatenate([np.empty(0, np.intp), *drawn])))

    def summary(self) -> str:
        if self.method == "weights":
            return "every class given the same weight"
        if self.method == "smote":
            return f"{wording.count(self.after - self.before, 'new training row')} added to {self.before:,}"
        return f"{wording.count(self.after, 'training row')} drawn from {self.before:,}"


def _lacking_rows(data: Dataset, percent: float | None) -> Ints:
    """By class: how many rows SMOTE adds."""
    sizes = np.bincount(data.target[data.usable()], minlength=1)
    if percent is None:
        return np.where(sizes > 0, sizes.max() - sizes, 0)
    lacking, smallest = np.zeros(len(sizes), np.int64), np.where(sizes > 0, sizes, np.inf).argmin()
    lacking[smallest] = round(sizes[smallest] * percent / 100)
    return lacking


def _balanced_weights(data: Dataset) -> Floats:
    """The total stays, and so does the weight of a row without a class."""
    counts = data.class_counts()
    each = counts.sum() / max(np.count_nonzero(counts), 1)
    factors = np.divide(each, counts, out=np.ones(len(counts)), where=counts > 0)
    return np.where(data.labelled(), data.weights * factors[data.target], data.weights) if each else data.weights
