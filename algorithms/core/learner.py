"""A way of training, with its options."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, TypeVar

import numpy as np

from algorithms.core import wording
from algorithms.core.arrays import Floats, shares
from algorithms.core.blocking import blocked
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError
from algorithms.core.filter import Filter, before_changes
from algorithms.core.frames import Data, as_training_data
from algorithms.core.kinds import settle_target
from algorithms.core.model import Model, Origin
from algorithms.core.options import Configurable
from algorithms.core.run import Run, resolve
from algorithms.core.schema import Schema, Task
from algorithms.core.texts import counting_words

FAMILIES = ("Trees", "Rules", "Bayes", "Functions", "Neighbours", "Ensembles", "Baselines", "Wrappers")

AnyModel = TypeVar("AnyModel", bound=Model)
Trainer = Callable[[Floats, Run], Model]  # trains under these weights, where 0 leaves a row out


@dataclass(frozen=True)
class Accepts:
    """Every learner takes nominal and numeric inputs with nulls; they differ only in these."""

    target: Literal["class", "number", "both"]
    weights: bool = True  # a weight acts as repetition; if not, boosting resamples
    unlabelled: bool = False  # `_fit` also gets the rows without a target


@dataclass(frozen=True, kw_only=True)
class Learner(Configurable):
    """Subclasses set `family` and `accepts`, declare options and write `_fit`."""

    noun = "learner"
    accepts: ClassVar[Accepts]

    def fit(
        self,
        data: Data,
        run: Run | None = None,
        *,
        target: str | None = None,
        seed: int | None = None,
        group: str | None = None,
        time: str | None = None,
    ) -> Model:
        """Train a model. The target is the last column, unless the data or `target` names another.

        A learner that tests itself while it learns does so by `group` or by `time`, as `evaluate` does.
        """
        is_own_work = run is None or (isinstance(run, Run) and run.is_whole)
        run = resolve(run, seed)
        given = as_training_data(data, before_changes(run, self), target)
        table = self.settle(blocked(given, group, time), run)
        rows = training_rows(table, run, self.texts(table.schema))
        model = self._fit(table if self.accepts.unlabelled else rows, run)
        run.progress(1)
        model = self.signed(model, rows, run)
        return model.with_ranges(table, run) if is_own_work else model

    def signed(self, model: AnyModel, rows: Dataset, run: Run) -> AnyModel:
        """The model with the record of how it was made."""
        origin = Origin(self.notation(full=True), run.seed, rows.name, len(rows), tuple(prior(rows).tolist()))
        return replace(model, schema=model.schema.for_model, origin=origin)

    def tasks(self) -> frozenset[Task]:
        """The kinds of target that suit. A learner built on others narrows this to theirs."""
        target = self.accepts.target
        return frozenset(["class", "number"] if target == "both" else [target])

    @property
    def limited_by(self) -> str:
        """Whom to name when a target does not suit: this learner, or the one inside it that rules the target out."""
        parts = (part for part in self.walk() if isinstance(part, Learner) and part.accepts.target != "both")
        strict = next((part for part in parts if part.tasks() == self.tasks()), self)
        return self.name if strict is self else f"{strict.name} in {self.name}"

    @property
    def further_targets(self) -> Sequence[str]:
        """The attributes that it predicts beside the target."""
        return ()

    @property
    def is_shaped_by_hand(self) -> bool:
        """Whether the user, looking at the rows, made choices that a fold cannot make again without its test rows."""
        return any(isinstance(part, Learner) and part is not self and part.is_shaped_by_hand for part in self.walk())

    def trainer(self, data: Dataset, run: Run) -> Trainer:
        """For an ensemble, which trains on the same rows many times. Override it to prepare them just once."""
        return lambda weights, member_run: self.fit(data.with_weights(weights).take(weights > 0), member_run)

    def settle(self, data: Dataset, run: Run) -> Dataset:
        """The data with its target fixed as a class or a number, or an error if neither suits."""
        data = settle_target(data, self.tasks(), self.limited_by, run)
        labelled = [i for i in self.texts(data.schema) if data.schema[i].is_nominal]
        return data.with_fields({i: (replace(data.schema[i], kind="string"), data.columns[i]) for i in labelled})

    def texts(self, schema: Schema) -> set[int]:
        """The attributes that a filter inside it reads as free text."""
        return {index for part in self.walk() if isinstance(part, Filter) for index in part.texts(schema)}

    def _fit(self, data: Dataset, run: Run) -> Model:
        """The data has at least one row, and every row has a target and a weight above 0."""
        raise NotImplementedError


def training_rows(data: Dataset, run: Run, read_texts: Collection[int] = ()) -> Dataset:
    """The rows that can be learnt from, with a warning about whatever is left out."""
    schema, labelled = data.schema, data.labelled()
    target = wording.quoted(schema.target.name)
    usable = data.usable()
    if not usable.any():
        reason = "have a weight of 0" if labelled.any() else f"have no value for the target {target}"
        raise KauriError(f"There is nothing to learn from: {f'all rows {reason}' if len(data) else 'no rows'}.")
    if not labelled.all():
        left_out = wording.count(int((~labelled).sum()), "row")
        run.warn(f"Left out: {left_out} without a value for the target {target}.")
    unread = (attribute for index, attribute in enumerate(schema.attributes) if index not in read_texts)
    strings = [attribute.name for attribute in unread if attribute.kind == "string" and not attribute.identifier]
    if strings:
        run.warn(
            f"Left out {wording.listing(strings)}, because models do not learn from free text. To see such an "
            "attribute beside the predictions, make it an identifier.",
            replace(counting_words(strings[0]), action=f"learn from the words of {wording.quoted(strings[0])}"),
        )
    return data.take(usable)


def prior(data: Dataset) -> Floats:
    """What can be said without any input: class shares with 1 added to each count, or the mean."""
    if data.schema.task == "class":
        return shares(data.class_counts() + 1)
    return np.array([np.dot(data.target, shares(data.weights))])
