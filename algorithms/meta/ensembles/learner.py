"""What the learners that are built from others share: suitable members, and how those are trained."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, Ints, KauriError, Learner, Model, OptionError, Run, Task
from algorithms.core.learner import prior
from algorithms.core.model import Origin
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.filters.resample import restores_shares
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
        from algorithms.meta.wrappers.calibrated import fit_calibrated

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
        return replace(model, schema=model.schema.for_model, origin=origin)

    def repeated(self, copies: Ints, run: Run) -> Model:
        """For a learner that takes no weights."""
        rows = np.repeat(np.arange(len(copies)), copies)
        return self._learner.fit(self._data.take(rows).with_weights(np.ones(len(rows))), run)


def unwrapped(learner: Learner) -> Learner:
    """The learner inside any filters and costs."""
    while learner.family == "Wrappers":
        learner = vars(learner)["base"]
    return learner


def takes_weights(learner: Learner) -> bool:
    return all(part.accepts.weights for part in learner.walk() if isinstance(part, Learner))


@contextmanager
def blaming(place: int, learner: Learner) -> Iterator[None]:
    try:
        yield
    except KauriError as error:
        raise KauriError(f"Member {place + 1:,}, {learner.name}: {error}") from None


def fit_each(learners: Sequence[Learner], data: Dataset, run: Run) -> tuple[Model, ...]:
    """Every member gets the ensemble's own seed, and so is the model that it would be alone."""

    def fit(place: int, member_run: Run) -> Model:
        with blaming(place, learners[place]):
            return learners[place].fit(data, member_run, seed=run.seed)

    return tuple(run.map(fit, range(len(learners)), noun="member"))


class OutOfFold(NamedTuple):
    """What each learner said of the rows, with models that did not learn from them."""

    rows: Dataset  # by time, the earliest are not among them
    scores: list[Floats]
    decisions: Floats  # learners by rows


def out_of_fold(learners: Sequence[Learner], data: Dataset, folds: int, run: Run) -> OutOfFold:
    if len(data) < 2:
        raise KauriError("An inner cross-validation of the members needs at least 2 rows.")
    parts = inner_cross_validation(data, folds, run.part(0))
    tested = np.sort(np.concatenate([part.test for part in parts]))
    scores = [np.empty((len(data), len(data.schema.classes) or 1)) for _ in learners]
    decisions = np.empty((len(learners), len(data)))

    def score(task: tuple[int, int], fold_run: Run) -> None:
        place, fold = task[0], parts[task[1]]
        with blaming(place, learners[place]):
            model = learners[place].fit(data.take(fold.training), fold_run.part(0.8))
            answers = model.predict(data.take(fold.test), fold_run.part(0.2))
        scores[place][fold.test] = answers.scores[:, : scores[place].shape[1]]
        decisions[place, fold.test] = answers.decisions

    tasks = [(place, fold) for place in range(len(learners)) for fold in range(len(parts))]
    run.map(score, tasks, noun="inner model", quiet=True)
    return OutOfFold(data.take(tested), [each[tested] for each in scores], decisions[:, tested])
