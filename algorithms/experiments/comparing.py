"""An experiment from Python."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from algorithms.checks.finding import CHOSEN_BY_HAND
from algorithms.core import KauriError, Learner, Run, wording
from algorithms.core.filter import before_changes
from algorithms.core.frames import Data, as_training_data
from algorithms.core.run import resolve
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.significance import LEVEL
from algorithms.experiments.experiment import Experiment, Subject
from algorithms.experiments.measures import CRITERIA
from algorithms.experiments.running import run_experiment
from algorithms.experiments.scores import CellScore

if TYPE_CHECKING:
    import pandas as pd


def compare(
    learners: Sequence[Learner],
    data: "Data | Mapping[str, Data]",
    run: Run | None = None,
    *,
    cv: int | None = None,
    split: float | None = None,
    repeats: int = 10,
    level: float = LEVEL,
    measure: str | None = None,
    group: str | None = None,
    time: str | None = None,
    duplicates: bool = False,
    target: str | None = None,
    seed: int | None = None,
) -> "pd.DataFrame":
    """Test the learners on the same folds or splits, each against the first. The answer has a row for each cell.

    `data` is one data set, or several by their names. It works in this process alone, since further ones would run
    the caller's script again.
    """
    import pandas as pd

    if not isinstance(learners, Sequence) or not all(isinstance(each, Learner) for each in learners):
        raise KauriError("The first argument of compare is a list of learners, such as [C45(), NaiveBayes()].")
    if measure is not None and measure not in CRITERIA:
        raise KauriError(f"There is no measure {wording.quoted(str(measure))}. Choose from {', '.join(CRITERIA)}.")
    run = resolve(run, seed)
    asked, share = experiment_test(cv, split)
    subjects = []
    for name, each in data.items() if isinstance(data, Mapping) else [("", data)]:
        rows = as_training_data(each, before_changes(run.part(0), *learners), target)
        subject = Subject.of(name or rows.name or "data", rows).checked(run.part(0))
        subjects.append(subject.tested_by(asked.by(group, time, duplicates)))
        for finding in subjects[-1].findings:
            run.warn(f"{subject.name}: {finding.text}")
    if any(learner.is_shaped_by_hand for learner in learners):
        CHOSEN_BY_HAND.report(run)
    design = Experiment(
        tuple(subjects), tuple(learners), int(asked.amount), repeats, run.seed, (), measure or "", 0, share, level
    )
    experiment = run_experiment(design, run.alone())
    return pd.DataFrame(
        {"data": subject.name, "learner": str(learner), **score.record()}
        for row, subject in enumerate(subjects)
        for learner, score in zip(learners, CellScore.of_row(experiment, row), strict=True)
    )


def experiment_test(cv: int | None, split: float | None) -> tuple[Protocol, float]:
    """What each data set asks for, and the experiment's `split`. To name a test is to shuffle the rows."""
    named = Protocol.chosen(cv, split, test=False, training=False, loo=False, bootstrap=None)
    return (Protocol(), float(named.amount)) if named.mode == "split" else (named, 0.0)
