"""An inner cross-validation, from which a learner that is built on others learns how far to trust them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Floats, Ints, KauriError, Learner, Run
from algorithms.evaluation.protocols import inner_cross_validation


@contextmanager
def blaming(place: int, learner: Learner) -> Iterator[None]:
    try:
        yield
    except KauriError as error:
        raise KauriError(f"Member {place + 1:,}, {learner.name}: {error.message}", error.remedies) from None


class OutOfFold(NamedTuple):
    """What each learner said of the rows, with models that did not learn from them."""

    rows: Dataset  # by time, the earliest are not among them
    scores: list[Floats]
    decisions: Floats  # learners by rows
    positions: Ints  # of the rows in the data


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
    return OutOfFold(data.take(tested), [each[tested] for each in scores], decisions[:, tested], tested)
