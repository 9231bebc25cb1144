"""What the learners that are built from others share: suitable members, and how those are trained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from algorithms.core import Dataset, Floats, Ints, Learner, Model, OptionError, Run, Task
from algorithms.core.learner import prior
from algorithms.core.model import Origin, WrapperModel
from algorithms.filters.skewing import restores_shares
from algorithms.learners.trees.structure.model import TreeModel
from algorithms.meta.out_of_fold import blaming
from algorithms.meta.wrappers.calibrated import fit_calibrated
from algorithms.numerics.own_labels import without_own_labels

MOST_MEMBERS = 10_000
TARGETS = {"class": "a class", "number": "a number"}


@dataclass(frozen=True, kw_only=True)
class Ensemble(Learner):
    """Subclasses write `bases` and `_combine`."""

    family = "Ensembles"

    def bases(self, task: Task) -> Sequence[Learner]:
        """The learners that it combines, as each would be used alone."""
        raise NotImplementedError

    def _fit(self, data: Dataset, run: Run) -> Model:
        """Balanced members vote as they are, and only the outcome is brought back to the real class shares."""
        return fit_calibrated(self, data, run) if restores_shares(self) else self._combine(data, run)

    def _combine(self, data: Dataset, run: Run) -> Model:
        raise NotImplementedError

    def tasks(self) -> frozenset[Task]:
        return super().tasks().intersection(*(part.tasks() for _, part in self._named_parts()))

    def _named_parts(self) -> Iterator[tuple[str, Learner]]:
        for spec in self.options():
            value = getattr(self, spec.name)
            for part in value if isinstance(value, tuple) else [value]:
                if isinstance(part, Learner):
                    yield spec.name, part

    def _check_options(self) -> None:
        if getattr(self, "members", None) == ():
            raise OptionError(f"{self.name}: members is empty. Name some, as in {self.example}.", "members")
        tasks, strictest = Learner.tasks(self), self.name
        for option, part in self._named_parts():
            if not tasks & part.tasks():
                (needed,), (offered,) = tasks, part.tasks()
                clash = f"{part.name} predicts only {TARGETS[offered]}, but {strictest} only {TARGETS[needed]}"
                raise OptionError(f"{self.name}: {clash}.", option)
            if not tasks <= part.tasks():
                tasks, strictest = part.tasks(), part.name


class Refitter:
    """Trains one learner on the same rows again and again. What can be prepared once, such as a sort, is."""

    def __init__(self, learner: Learner, data: Dataset, run: Run) -> None:
        data = without_own_labels(data, run)  # now, since the weights of a round would hide how rare they are
        self.takes_weights = takes_weights(learner)
        self._learner, self._data, self._notation = learner, data, learner.notation(full=True)
        self._train = learner.trainer(data, run)

    def weighted(self, weights: Floats, run: Run) -> Model:
        model = self._train(weights, run)
        baseline = tuple(prior(self._data.with_weights(weights)).tolist())
        origin = Origin(self._notation, run.seed, self._data.name, int(np.count_nonzero(weights)), baseline)
        return replace(_compact(model), schema=model.schema.for_model, origin=origin)

    def repeated(self, copies: Ints, run: Run) -> Model:
        """For a learner that takes no weights."""
        rows = np.repeat(np.arange(len(copies)), copies)
        return _compact(self._learner.fit(self._data.take(rows).with_weights(np.ones(len(rows))), run))


def _compact(member: Model) -> Model:
    if isinstance(member, WrapperModel):
        return cast(Model, replace(cast(Any, member), base=_compact(member.base)))
    return member.compact() if isinstance(member, TreeModel) else member


def unwrapped(learner: Learner) -> Learner:
    """The learner inside any filters and costs."""
    while learner.family == "Wrappers":
        learner = vars(learner)["base"]
    return learner


def takes_weights(learner: Learner) -> bool:
    return all(part.accepts.weights for part in learner.walk() if isinstance(part, Learner))


def fit_each(learners: Sequence[Learner], data: Dataset, run: Run) -> tuple[Model, ...]:
    """Every member gets the ensemble's own seed, and so is the model that it would be alone."""

    def fit(place: int, member_run: Run) -> Model:
        with blaming(place, learners[place]):
            return learners[place].fit(data, member_run, seed=run.seed)

    return tuple(run.map(fit, range(len(learners)), noun="member"))
