"""Which rows train and which are scored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from algorithms.checks.finding import CROSS_VALIDATING, SHUFFLING
from algorithms.core import Array, Dataset, Ints, KauriError, Lazy, Remedy, Run, Stored, wording
from algorithms.core.blocking import blocked, inner_blocks
from algorithms.core.blocks import NO_TIME, Blocks, Fold
from algorithms.evaluation import shuffling

MOST_BOOTSTRAP_ROUNDS = 10_000

Mode = Literal["training", "test", "split", "cv", "loo", "bootstrap"]


@dataclass(frozen=True)
class Protocol(Stored, tag="protocol"):
    mode: Mode = "cv"
    amount: float = 10  # folds, the percentage that trains, or bootstrap rounds
    filters_on_all: bool = False  # Weka's way: a Filtered learner's filters see the test rows too
    group: str = ""  # the rows with one value in this column stay in one fold
    time: str = ""  # each fold tests on rows that are later in this column than those it trains on
    duplicates: bool = False  # the copies of a row stay in one fold
    automatic: bool = False  # one of those three may still be chosen, if the data needs it

    def __post_init__(self) -> None:
        amount = self.amount
        if self.mode == "cv" and not (amount >= 2 and amount % 1 == 0):
            raise KauriError(f"Cross-validation needs a whole number of folds, at least 2, not {amount}.")
        if self.mode == "split" and not 0 < amount < 100:
            raise KauriError(f"The training percentage of a split must be above 0 and below 100, not {amount}.")
        if self.mode == "bootstrap" and not (1 <= amount <= MOST_BOOTSTRAP_ROUNDS and amount % 1 == 0):
            raise KauriError(
                f"The number of bootstrap rounds must be from 1 to {MOST_BOOTSTRAP_ROUNDS:,}, not {amount}."
            )
        if self.time and not self.keeps_order:
            raise KauriError("A test by time is a cross-validation or a split, since it must keep the rows in order.")

    @staticmethod
    def chosen(
        cv: int | None, split: float | None, test: bool, training: bool, loo: bool, bootstrap: int | None
    ) -> "Protocol":
        amounts: dict[Mode, float | None] = {"cv": cv, "split": split, "bootstrap": bootstrap}
        switches: dict[Mode, bool] = {"test": test, "training": training, "loo": loo}
        asked = [Protocol(mode, amount) for mode, amount in amounts.items() if amount is not None]
        asked += [Protocol(mode, 0) for mode, on in switches.items() if on]
        if len(asked) > 1:
            raise KauriError(f"Choose one way of testing, not {wording.listing(p.mode for p in asked)}.")
        return asked[0] if asked else Protocol(automatic=True)

    def by(self, group: str | None = None, time: str | None = None, duplicates: bool = False) -> "Protocol":
        if not (group or time or duplicates):
            return self
        return replace(self, group=group or "", time=time or "", duplicates=duplicates, automatic=False)

    def at_random(self) -> "Protocol":
        return replace(self, group="", time="", duplicates=False, automatic=False)

    def needed_for(self, kind: str, column: str, data: Dataset | None) -> "Protocol":
        """By "group", by "time" or with "duplicates" together, and with no more folds than the data can fill."""
        if kind == "time" and not self.keeps_order:
            return self
        group, time = (column if kind == each else "" for each in ("group", "time"))
        protocol = replace(self, group=group, time=time, duplicates=kind == "duplicates")
        if self.mode != "cv" or data is None:
            return protocol
        blocks = protocol.blocked(data).blocks
        assert blocks is not None
        most = blocks.take(data.usable()).most_folds()
        return replace(protocol, amount=min(self.amount, most)) if most >= 2 else self

    def mended(self, remedy: Remedy) -> "Protocol":
        """As the remedy of a finding or an error asks."""
        if remedy == SHUFFLING:  # a split stays a split, and five folds stay five
            return self.at_random()
        if remedy == CROSS_VALIDATING:
            return Protocol(filters_on_all=self.filters_on_all, automatic=True)
        value: Any = remedy.value
        if remedy.option in ("group", "time", "duplicates"):
            possible = self if remedy.option != "time" or self.keeps_order else Protocol()
            return possible.by(**{remedy.option: value})
        mode: Mode = "cv" if remedy.option == "cv" else "split"
        return replace(self, mode=mode, amount=value, automatic=False)

    @property
    def keeps_order(self) -> bool:
        """Whether it can be done by time."""
        return self.mode not in ("loo", "bootstrap")

    @property
    def has_blocks(self) -> bool:
        return bool(self.group or self.time or self.duplicates)

    def blocked(self, data: Dataset) -> Dataset:
        """The data with its rows tied together as this test asks."""
        return blocked(data, self.group, self.time, self.duplicates)

    @property
    def resamples(self) -> bool:
        """Whether models other than the final one are trained."""
        return self.mode not in ("training", "test")

    def text(self) -> str:
        text = self._mode_text() + self._blocks_text()
        if self.filters_on_all and self.resamples:
            return f"{text}, filters fitted on all rows (optimistic)"
        return text

    def _blocks_text(self) -> str:
        if not self.resamples:
            return ""
        if self.group:
            return f" by group ({wording.shorten(self.group, 30)})"
        if self.time:
            return f" by time ({wording.shorten(self.time, 30)})"
        return " with duplicates together" if self.duplicates else ""

    def short_blocks_text(self) -> str:
        if self.group:
            return " by group"
        if self.time:
            return " by time"
        return " with duplicates together" if self.duplicates else ""

    def _mode_text(self) -> str:
        amount = wording.number(self.amount, 6)
        return {
            "training": "training set (optimistic)",
            "test": "test file",
            "split": f"split, {amount}% to train",
            "cv": f"{amount}-fold cross-validation",
            "loo": "leave-one-out",
            "bootstrap": f"bootstrap, {wording.count(self.amount, 'round')}",
        }[self.mode]

    def short_text(self) -> str:
        amount = wording.number(self.amount, 6)
        short = {"training": "training set", "split": f"{amount}% split", "cv": f"{amount}-fold"}
        text = short.get(self.mode, self._mode_text())
        if self.resamples:
            text += self.short_blocks_text()
        return f"{text} (optimistic)" if self.filters_on_all and self.resamples else text

    def require_rows(self, data: Dataset, run: Run) -> None:
        """For cross-validation."""
        if data.blocks is not None:
            self._require_blocks(data.blocks.take(data.usable()), run)
        elif (usable := int(np.count_nonzero(data.usable()))) < self.amount:
            raise KauriError(
                f"There are only {wording.count(usable, 'row')} with a target, which is too few for "
                f"{int(self.amount):,} folds. Use fewer folds, or leave-one-out."
            )

    def folds(self, data: Dataset, run: Run) -> Sequence[Fold]:
        """Made one at a time on request, since leave-one-out has as many as there are rows."""
        if data.blocks is not None:
            return self._folds_of_blocks(data, data.blocks, run)
        rows, usable = len(data), np.flatnonzero(data.usable())
        if self.mode == "bootstrap":
            return Lazy(int(self.amount), lambda index: _bootstrap_fold(usable, run.item(index)))
        tests: Sequence[Ints]
        if self.mode == "loo":
            if len(usable) < 2:
                raise KauriError("Leave-one-out needs at least 2 rows with a target, one for each fold.")
            tests = Lazy(len(usable), lambda index: usable[index : index + 1])
        elif self.mode == "split":
            training = math.floor(rows * self.amount / 100 + 0.5)
            if not 0 < training < rows:
                side = "test on" if training else "train on"
                hint = " The split is a percentage, such as 66." if self.amount < 1 else ""
                raise KauriError(f"A {self.short_text()} of {wording.count(rows, 'row')} leaves none to {side}.{hint}")
            tests = [shuffling.shuffled(rows, run.seed, run)[training:]]
        else:
            self.require_rows(data, run)
            tests = shuffling.folds(_labels(data), rows, int(self.amount), run.seed, run)
        return Lazy(len(tests), lambda index: _fold_of(tests[index], rows))

    def _folds_of_blocks(self, data: Dataset, blocks: Blocks, run: Run) -> Sequence[Fold]:
        """Only the rows with a target take part, so that every fold has some to train on and to test."""
        usable = np.flatnonzero(data.usable())
        blocks, labels = blocks.take(usable), _labels(data)
        self._require_blocks(blocks, run)
        folds: Sequence[Fold]
        if self.mode == "cv":
            folds = blocks.folds(int(self.amount), None if labels is None else labels[usable], run.random())
        elif self.mode == "split":
            folds = [blocks.split(self.amount / 100, run.random())]
        else:
            groups, group = np.unique(blocks.keys, return_inverse=True)
            if self.mode == "loo":
                folds = Lazy(len(groups), lambda index: _fold_of(np.flatnonzero(group == index), len(usable)))
            else:
                folds = Lazy(int(self.amount), lambda index: _bootstrap_of_groups(group, run.item(index)))

        def among_all_rows(index: int) -> Fold:
            fold = folds[index]
            return Fold(usable[fold.training], usable[fold.test])

        return Lazy(len(folds), among_all_rows)

    def _require_blocks(self, blocks: Blocks, run: Run) -> None:
        if timeless := int(np.count_nonzero(blocks.keys == NO_TIME)):
            run.warn(f"The test leaves out {wording.count(timeless, 'row')} without a value for the time.")
        found = wording.count(blocks.count(), "different time" if blocks.kind == "time" else "group")
        if blocks.count() < 2:
            raise KauriError(f"The rows with a target have only {found}, so none would be left to test on.")
        if self.mode == "cv" and blocks.most_folds() < self.amount:
            most = blocks.most_folds()
            remedy = Remedy(f"use {most} folds", "cv", most) if most >= 2 else Remedy("use a split", "split", 50)
            raise KauriError(f"The rows with a target have {found}, too few for {int(self.amount):,} folds.", [remedy])


def inner_cross_validation(data: Dataset, count: int, run: Run) -> Sequence[Fold]:
    """For a learner that tests itself: at most that many folds, by the data's groups or times if it has two."""
    if blocks := inner_blocks(data):
        return blocks.folds(min(count, blocks.most_folds()), _labels(data), run.random())
    return Protocol("cv", min(count, len(data))).folds(replace(data, blocks=None), run)


def _labels(data: Dataset) -> Array | None:
    return data.target if data.schema.task == "class" else None


def _bootstrap_of_groups(group: Ints, run: Run) -> Fold:
    groups = int(group.max()) + 1
    copies = np.bincount(run.random().integers(0, groups, groups), minlength=groups)[group]
    return Fold(np.repeat(np.arange(len(group)), copies), np.flatnonzero(copies == 0))


def _fold_of(test: Ints, rows: int) -> Fold:
    held_out = np.zeros(rows, dtype=np.bool_)
    held_out[test] = True
    return Fold(np.flatnonzero(~held_out), np.flatnonzero(held_out))


def _bootstrap_fold(usable: Ints, run: Run) -> Fold:
    drawn = np.sort(run.random().choice(usable, len(usable)))
    return Fold(drawn, np.setdiff1d(usable, drawn))
