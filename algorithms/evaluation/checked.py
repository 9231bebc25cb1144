"""An evaluation that heeds the check of the data: it takes the folds that the data needs, and says what it found."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from algorithms.checks.check import check_data
from algorithms.checks.finding import CHOSEN_BY_HAND, DECIDES_FOLDS, Finding, worst_first
from algorithms.core import Dataset, KauriError, Learner, Model, Run
from algorithms.core.blocking import nests_in
from algorithms.core.filter import before_changes
from algorithms.core.frames import Data, as_dataset, as_training_data
from algorithms.core.kinds import choose_task
from algorithms.core.run import resolve
from algorithms.evaluation.criteria import Criterion, criterion_named, default_criterion
from algorithms.evaluation.evaluate import evaluate_by, evaluate_model
from algorithms.evaluation.measures import Measures
from algorithms.evaluation.missed import missed_classes
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.unlabelled import NothingToScore, PredictedFile

NOTABLY_WORSE = 1.1  # times the error

_WHAT_WAS_DONE = {
    "group": "So all the rows with the same value stay in one fold.",
    "time": "So each fold trains on earlier rows and tests on later ones.",
    "duplicates": "So the copies of a row stay in one fold.",
}
_WHAT_WAS_NOT = "This test ignores that, so its score is optimistic."


def evaluate(
    learner: Learner | Model,
    data: Data,
    run: Run | None = None,
    *,
    cv: int | None = None,
    split: float | None = None,
    test: "Data | None" = None,
    training: bool = False,
    loo: bool = False,
    bootstrap: int | None = None,
    group: str | None = None,
    time: str | None = None,
    duplicates: bool = False,
    measure: str | None = None,
    target: str | None = None,
    seed: int | None = None,
    filters_on_all: bool = False,
    allow_absent: Collection[str] = (),
) -> Evaluation | PredictedFile:
    """Train and test in one way, by default 10-fold cross-validation with seed 1.

    The rows of one `group` stay in one fold, and so do `duplicates`. By `time`, each fold tests on rows later than
    those it trains on. If no test is named, the data is tested in the way that it needs.
    `measure` names the headline measure, such as "auc"; by default it suits the target.
    Given a trained model instead of a learner, it tests that model on the data.
    Test rows whose target is all missing get their predictions, but no score.
    """
    if not isinstance(learner, Learner | Model):
        raise KauriError("The first argument of evaluate is a learner, such as C45(), or a trained model.")
    run = resolve(run, seed)
    protocol = Protocol.chosen(cv, split, test is not None, training, loo, bootstrap).by(group, time, duplicates)
    if isinstance(learner, Model):
        if not protocol.automatic or filters_on_all or target is not None:
            raise KauriError("A trained model is tested on the data as it is, so it takes no test options.")
        try:
            return evaluate_model(learner, as_dataset(data, run), run, allow_absent).judged_by(measure)
        except NothingToScore as ending:
            return ending.predicted
    protocol = replace(protocol, filters_on_all=filters_on_all)
    read_test = None if test is None else lambda _, test_run: as_dataset(test, test_run)
    dataset = as_training_data(data, before_changes(run, learner), target)
    require_measure(measure, learner, dataset)
    try:
        return evaluate_checked(protocol, learner, dataset, run, read_test, allow_absent, measure=measure)
    except NothingToScore as ending:
        return ending.predicted


def require_measure(measure: str | None, learner: Learner, data: Dataset) -> None:
    """Call it before the work, so that a wrong name costs no training."""
    if measure:
        criterion_named(measure, choose_task(data, learner.tasks(), learner.limited_by))


def evaluate_checked(
    protocol: Protocol,
    learner: Learner,
    data: Dataset,
    run: Run,
    read_test: Callable[[Model, Run], Dataset] | None = None,
    allow_absent: Collection[str] = (),
    findings: Sequence[Finding] | None = None,
    measure: str | None = None,
) -> Evaluation:
    """`findings` are those of `check_data`, for a caller that has them already."""
    if findings is None:
        findings = check_data(learner.settle(data, run.part(0, quiet=True)), run.part(0))
    protocol, findings = heeding(protocol, findings, data)
    subject = next((each for each in findings if each.kind == "subject"), None)
    share = 0.5 if subject else 1.0
    try:
        evaluation = evaluate_by(protocol, learner, data, run.part(share), read_test, allow_absent).judged_by(measure)
    except NothingToScore as ending:
        report(about_model(findings, ending.predicted.model), run)
        raise
    findings = [each for each in about_model(findings, evaluation.model) if each.kind != "subject"]
    if subject:
        asked, unseen = _on_unseen_subjects(subject, evaluation, learner, data, run.part(share, quiet=True))
        findings += asked
        evaluation = replace(evaluation, on_unseen_subjects=unseen)
    if learner.is_shaped_by_hand and protocol.resamples:
        findings.append(CHOSEN_BY_HAND)
    findings = worst_first([*findings, *evaluation.findings])
    report(findings, run)
    if missed := missed_classes(evaluation):
        run.warn(str(missed))
    return replace(evaluation, findings=findings)


def heeding(
    protocol: Protocol, findings: Sequence[Finding], data: Dataset | None = None
) -> tuple[Protocol, list[Finding]]:
    """The test to carry out, and the findings that bear on it, each with what that test does about it.

    Without the data it is quick, but does not see whether there are enough groups or times for the folds, or
    whether the groups of another column keep those of a finding whole.
    """
    needed = next((each for each in findings if each.kind in DECIDES_FOLDS), None)
    if protocol.automatic and protocol.resamples and needed:  # a test file is a named test, and has no folds
        protocol = protocol.needed_for(needed.kind, needed.column, data)
    judged = []
    for finding in findings:
        is_open = protocol.resamples and not _allows_for(protocol, finding, data)
        if finding.kind in DECIDES_FOLDS:
            if protocol.automatic and finding is needed and protocol.has_blocks:
                judged.append(replace(finding, text=f"{finding.text} {_WHAT_WAS_DONE[finding.kind]}", heeded=True))
            elif is_open:
                judged.append(replace(finding, text=f"{finding.text} {_WHAT_WAS_NOT}"))
        elif finding.kind != "subject" or is_open:
            judged.append(finding)
    return replace(protocol, automatic=False), judged


def about_model(findings: Sequence[Finding], model: Model) -> list[Finding]:
    """A column that the model does not use, perhaps since a step removed it, can do no harm."""
    used = {model.schema[index].name for index in model.uses()}
    findings = [each for each in findings if not (each.has_words and each.column in used)]
    return [each for each in findings if each.kind not in ("leak", "identifier") or each.column in used]


def report(findings: Sequence[Finding], run: Run) -> None:
    """Whoever opened the data has said which columns were set aside."""
    for finding in findings:
        if finding.kind != "aside":
            finding.report(run)


def _allows_for(protocol: Protocol, finding: Finding, data: Dataset | None) -> bool:
    """Copies nearly always share their subject and their time. A test by time asks about known subjects on purpose."""
    if finding.kind == "duplicates":
        return protocol.has_blocks
    if finding.kind == "time":
        return bool(protocol.time)
    if finding.kind not in ("group", "subject"):
        return False
    if protocol.group and data is not None:
        return nests_in(data, finding.column, protocol.group)
    return bool(protocol.group or protocol.time)


def _on_unseen_subjects(
    subject: Finding, usual: Evaluation, learner: Learner, data: Dataset, run: Run
) -> tuple[list[Finding], Measures | None]:
    """Nothing, if the model does about as well on them, or if it only guesses anyway."""
    if usual.criterion.chance is not None and usual.score() <= usual.criterion.chance:
        return [], None
    try:
        unseen = evaluate_by(Protocol().needed_for("group", subject.column, data), learner, data, run).measures
    except KauriError:
        return [subject], None
    # Where a class is rare, the accuracy is alike in both tests however much worse the model does.
    telling = (usual.criterion, default_criterion(usual.measures.class_sizes))
    criterion = next((each for each in telling if _is_notably_worse(each, unseen, usual.measures)), None)
    if criterion is None:
        return [], None
    on_unseen, here = (criterion.text(criterion.among(measures)) for measures in (unseen, usual.measures))
    scores = f"On unseen subjects the {criterion.name} is {on_unseen}, compared with {here} in this test."
    return [replace(subject, text=f"{subject.text} {scores}")], unseen


def _is_notably_worse(criterion: Criterion, unseen: Measures, usual: Measures) -> bool:
    def error(measures: Measures) -> float:
        score = criterion.among(measures)
        return 1 - score if criterion.higher_is_better else score

    return error(unseen) > NOTABLY_WORSE * error(usual)
