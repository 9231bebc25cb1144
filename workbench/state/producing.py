"""The work that produces a result: training, loading, scoring, and changing a result without training again."""

from dataclasses import replace

from algorithms.core import (
    Learner,
    Run,
)
from algorithms.core.budget import Budget
from algorithms.core.rehearsal import rehearse
from algorithms.evaluation.checked import evaluate_checked
from algorithms.evaluation.evaluate import evaluate_beside, evaluate_model
from algorithms.evaluation.policy import Policy
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.unlabelled import NothingToScore, PredictedFile
from algorithms.meta.wrappers.adding_ranges import with_ranges_added
from algorithms.meta.wrappers.redeciding import redecided
from algorithms.meta.wrappers.with_range import WithRange
from kauri_io import load_model
from workbench.state.document import Document
from workbench.state.results import NewFile, Result, Testing


def train(document: Document, learner: Learner, testing: Testing, run: Run) -> Result:
    """Evaluate the learner behind the document's steps. The run must carry the seed of `testing`."""
    wrapped = document.wrap(learner)
    new = testing.file if testing.protocol.mode == "test" else None
    data = wrapped.settle(document.data, run.part(0))
    run.announce("preparing")
    rehearse(wrapped, data.schema.task)
    read_test, allow_absent = (new.read, new.allow_absent) if new else (None, ())
    # The document's check holds for its own kind of target, which a learner may have had to change.
    findings = document.findings if data.schema.task == document.data.schema.task else None
    try:
        result = Result.of(evaluate_checked(testing.protocol, wrapped, data, run, read_test, allow_absent, findings))
    except NothingToScore as ending:
        result = _unscored(ending.predicted, run)
    tested_source = new.file if new else document.source
    return replace(result, recipe=document.recipe, new_file=new, source=document.source, tested_source=tested_source)


def _unscored(predicted: PredictedFile, run: Run) -> Result:
    return Result(
        model=predicted.model, predictions=predicted.predictions, tested=predicted.tested, warnings=run.warnings
    )


def load(file: str) -> Result:
    return Result(model=load_model(file), model_file=file)


def score(result: Result, new: NewFile, run: Run) -> Result:
    data = new.read(result.model, run.part(0.6))
    predictions = result.model.predict(data, run.part(0.4), allow_absent=new.allow_absent)
    if budget := result.model.origin.budget:  # so that an absent column of values stops the job here
        budget.gains(data, result.model.schema, run)
    fresh = Result(model=result.model, predictions=predictions, tested=data, warnings=run.warnings)
    return _descended(fresh, result, new)


def re_evaluate(result: Result, new: NewFile, run: Run) -> Result:
    test = new.read(result.model, run.part(0.5))
    training = result.evaluation.data if result.evaluation else None
    try:
        if training is None:
            evaluation = evaluate_model(result.model, test, run.part(0.5), new.allow_absent)
        else:
            evaluation = evaluate_beside(result.model, training, test, run.part(0.5), new.allow_absent)
    except NothingToScore as ending:
        return _descended(_unscored(ending.predicted, run), result, new)
    trained = result.evaluation or evaluation
    evaluation = replace(evaluation, data=trained.data, learner=trained.learner, warnings=run.warnings)
    return _descended(Result.of(evaluation), result, new)


def redecide(result: Result, policy: Policy, run: Run) -> Result:
    """The result as CostSensitive, without training again."""
    assert result.evaluation is not None
    evaluation = redecided(result.evaluation, policy, run)
    return _revised(result, evaluation)


def add_ranges(result: Result, run: Run) -> Result:
    """The result as WithRange, without training again."""
    assert result.evaluation is not None
    allow_absent = result.new_file.allow_absent if result.new_file else ()
    evaluation = with_ranges_added(result.evaluation, WithRange.coverage, run, allow_absent)
    return _revised(result, evaluation)


def budgeted(result: Result, budget: Budget, run: Run) -> Result:
    """The result with a model that ranks its scored lists by the budget."""
    assert result.evaluation is not None
    evaluation = result.evaluation.with_budget(budget)
    made = replace(result, evaluation=evaluation, model=evaluation.model, given_name="", number=0, model_file="")
    made.ranked(run)  # refuses a column without any value
    return made


def _revised(result: Result, evaluation: Evaluation) -> Result:
    """A new entry for the list, with the same data behind it."""
    unlisted = replace(result, given_name="", number=0, model_file="")
    return replace(
        unlisted,
        evaluation=evaluation,
        model=evaluation.model,
        predictions=evaluation.predictions,
        warnings=evaluation.warnings,
    )


def _descended(fresh: Result, parent: Result, new: NewFile) -> Result:
    return replace(
        fresh,
        given_name=parent.given_name,
        recipe=parent.recipe,
        model_file=parent.model_file,
        new_file=new,
        source=parent.source,
        tested_source=new.file,
    )
