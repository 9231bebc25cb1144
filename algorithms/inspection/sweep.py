"""Training and held-out error as one thing varies: an option, the size of a tree, or the number of training rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from algorithms.checks.check import check_data
from algorithms.checks.finding import Finding
from algorithms.core import Dataset, Floats, Ints, KauriError, Learner, Model, Predictions, Run, wording
from algorithms.core.dials import changed, dial_named, dials
from algorithms.core.kinds import parse_number
from algorithms.evaluation.checked import heeding
from algorithms.evaluation.criteria import CRITERIA, Criterion, criterion_for
from algorithms.evaluation.evaluate import evaluate_by
from algorithms.evaluation.measures import constant_answers, headline
from algorithms.evaluation.protocols import Protocol
from algorithms.evaluation.result import spread_of

TREE_SIZE, TRAINING_SIZE = "tree size", "training size"
STEPS = 14
PERCENTAGES = (5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100)
# What lets a tree grow to its full size, among the options that it has.
_UNPRUNED = {"pruning": "none", "complexity": 0.0, "min_gain": 0.0, "alpha": 1.0, "max_leaves": 2**31 - 1}
# Accuracy is drawn as an error, as in the textbooks. A row without an answer counts as wrong.
_ERROR_RATE = replace(CRITERIA["error_rate"], shortcut=lambda predictions: 1 - headline(predictions))


@dataclass(frozen=True)
class SweepPoint:
    x: float
    learner: Learner
    training: float
    held_out: float
    standard_error: float  # of the held-out score, over the folds; NaN without them
    baseline: float
    criterion: Criterion
    leaves: int | None = None
    as_set: bool = False  # beside the trees of each size: the learner with its own pruning

    def figure(self, score: float) -> str:
        return self.criterion.text(score)


def parse_values(text: str) -> list[float]:
    parts = text.replace(",", " ").split()
    for part in parts:
        if not math.isfinite(parse_number(part)):
            raise KauriError(f"The values must be numbers, such as 1, 3, 5. {wording.quoted(part)} is not a number.")
    return [parse_number(part) for part in parts]


def sweeps_of(learner: Learner) -> list[str]:
    """What can be varied, the most telling first."""
    sizes = [] if _tree_in(learner) is None else [TREE_SIZE]
    return [*sizes, *(dial.name for dial in dials(learner)), TRAINING_SIZE]


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every setting is tested on the same folds, so a point's figure is the one that evaluating its learner gives."""

    learner: Learner
    data: Dataset
    along: str
    protocol: Protocol
    values: Sequence[float] = ()  # of the option; or the most leaves; or percentages of the training rows
    wrap: Callable[[Learner], Learner] = lambda learner: learner
    read_test: Callable[[Model, Run], Dataset] | None = None
    allow_absent: Sequence[str] = ()
    findings: Sequence[Finding] = ()  # each with what the test does about it
    measure: str = ""  # by default, the one that suits the target

    def __post_init__(self) -> None:
        if self.protocol.mode == "training":
            raise KauriError("A sweep needs held-out rows. Its training error is always shown beside them.")

    def checked(self, run: Run, found: Sequence[Finding] | None = None) -> "Sweep":
        """With the folds that the data needs, unless a test is named. `found` saves checking the data again."""
        if found is None:
            found = check_data(self.wrap(self.learner).settle(self.data, run.part(0, quiet=True)), run.part(0))
        protocol, findings = heeding(self.protocol, found, self.data)
        return replace(self, protocol=protocol, findings=[each for each in findings if each.kind != "aside"])

    @cached_property
    def criterion(self) -> Criterion:
        data = self.wrap(self.learner).settle(self.data, Run(on_warning=None))
        criterion = criterion_for(data, self.measure)
        if criterion.key == "mape" and (data.schema.target.kind == "date" or not data.target[data.usable()].all()):
            raise KauriError(f"MAPE cannot be calculated, because {criterion.undefined}. Choose another measure.")
        return _ERROR_RATE if criterion.key in ("accuracy", "error_rate") else criterion

    def test_text(self, short: bool = False) -> str:
        text = self.protocol.short_text() if short else self.protocol.text()
        is_flattered = any(finding.flatters for finding in self.findings)
        return f"{text} (optimistic)" if is_flattered and "(optimistic)" not in text else text

    def points(self, run: Run) -> Iterator[SweepPoint]:
        """One by one, from the lowest value to the highest."""
        if self.along == TRAINING_SIZE:
            work = [partial(self._with_share, percent / 100) for percent in self._percentages()]
        elif self.along == TREE_SIZE:
            work = [partial(self._evaluated, learner, None) for learner in self._trees(run.part(0, quiet=True))]
        else:
            dial = dial_named(self.learner, self.along, [each for each in sweeps_of(self.learner) if " " in each])
            values = sorted({*self.values}) or dial.values(self.learner, STEPS)
            work = [partial(self._evaluated, dial.turned(self.learner, value), value) for value in values]
        seen = set()
        for place, step in enumerate(work):
            run.announce(f"point {place + 1} of {len(work)}")
            point = step(run.part(1 / len(work), quiet=True))
            if point.x not in seen:  # two limits may give the same tree, and two shares the same rows
                seen.add(point.x)
                yield point
        if self.along == TREE_SIZE:
            yield replace(self._evaluated(self.learner, None, run.part(0, quiet=True)), as_set=True)

    def _percentages(self) -> list[float]:
        if not all(0 < value <= 100 for value in self.values):
            raise KauriError("Training sizes are percentages of the training rows, above 0 and at most 100.")
        return sorted({*self.values} or PERCENTAGES)

    def _trees(self, run: Run) -> list[Learner]:
        """Unpruned, with ever more leaves: the best splits are made first."""
        found = _tree_in(self.learner)
        if found is None:
            raise KauriError(f"{self.learner.name} grows no single tree whose size can be set.")
        bases, tree = found
        options = {name: value for name, value in _UNPRUNED.items() if hasattr(tree, name)}
        if "pruning" in options:
            options.pop("alpha", None)  # there it belongs to a way of pruning
        whole = changed(self.learner, bases, **options)
        limits: Sequence[float] = sorted({*self.values})
        if not limits:
            most = full = self._leaves(whole, run)
            # The limit counts leaves before C4.5 drops the splits that correct no error.
            while self._leaves(changed(whole, bases, max_leaves=most), run) < full:
                most += most // 4 + 1
            steps = np.append(np.geomspace(1, most, STEPS), np.linspace(1, most, STEPS // 2))
            limits = np.unique(steps.round().astype(np.int64)).tolist()
        return [changed(whole, bases, max_leaves=limit) for limit in limits]

    def _leaves(self, learner: Learner, run: Run) -> int:
        return int(self.wrap(learner).fit(self.protocol.blocked(self.data), run).facts()["leaves"])

    def _evaluated(self, learner: Learner, value: float | None, run: Run) -> SweepPoint:
        """Without a value, it lies at the number of its tree's nodes."""
        found = evaluate_by(
            self.protocol, self.wrap(learner), self.data, run.part(0.9), self.read_test, self.allow_absent
        )
        assert found.data is not None
        own = found.model.predict(found.data.take(found.data.labelled()), run.part(0.1))
        criterion, facts = self.criterion, found.model.facts()
        baseline = (
            1 - found.baseline_score("accuracy") if criterion is _ERROR_RATE else found.baseline_score(criterion.key)
        )
        return SweepPoint(
            facts["size"] if value is None else value,
            learner,
            criterion.of(own),
            criterion.of(found.predictions),
            _standard_error(found.scores_by_fold("accuracy" if criterion is _ERROR_RATE else criterion.key)),
            baseline,
            criterion,
            facts.get("leaves"),
        )

    def _with_share(self, share: float, run: Run) -> SweepPoint:
        """Each fold trains on that share of its rows. A larger share keeps the rows of a smaller one."""
        learner = self.wrap(self.learner)
        data = learner.settle(self.protocol.blocked(self.data), run)
        folds = self.protocol.folds(data, run.part(0)) if self.protocol.resamples else None
        labelled = data.usable()

        def one(index: int, part: Run) -> tuple[Predictions, Predictions, Predictions]:
            every = folds[index].training if folds else np.arange(len(data))
            rows = data.take(every if share == 1 else _first_share(data, every[labelled[every]], share, part))
            model = learner.fit(rows, part.part(0.8))
            test = data.take(folds[index].test) if folds else self._test_file(model, part)
            own, held_out = (
                model.predict(each, part.part(0.1), allow_absent=self.allow_absent) for each in (rows, test)
            )
            own, held_out = own.take(own.labelled()), held_out.take(held_out.labelled())
            return own, held_out, constant_answers(held_out, model.origin.prior)

        own, held_out, guessed = zip(*run.map(one, range(len(folds) if folds else 1)), strict=True)
        criterion = self.criterion
        return SweepPoint(
            round(np.mean([len(each) for each in own])),
            self.learner,
            float(np.mean([criterion.of(each) for each in own])),
            criterion.of(Predictions.pooled(held_out)),
            _standard_error(np.array([criterion.of(each) for each in held_out if len(each) > 1])),
            criterion.of(Predictions.pooled(guessed)) if criterion.chance is None else criterion.chance,
            criterion,
        )

    def _test_file(self, model: Model, run: Run) -> Dataset:
        assert self.read_test is not None
        return self.read_test(model, run.part(0))


def _standard_error(scores: Floats) -> float:
    spread = spread_of(scores)
    return spread[1] / math.sqrt(np.count_nonzero(np.isfinite(scores))) if spread else math.nan


def _first_share(data: Dataset, rows: Ints, share: float, run: Run) -> Ints:
    """Of a random order in which every class is evenly spread."""
    rows = run.random().permutation(rows)
    if data.schema.task == "class":
        codes, turns = data.target[rows], np.empty(len(rows))
        for code in np.unique(codes).tolist():
            members = codes == code
            turns[members] = (np.arange(np.count_nonzero(members)) + 0.5) / np.count_nonzero(members)
        rows = rows[np.argsort(turns, kind="stable")]
    return np.sort(rows[: max(round(share * len(rows)), 1)])


def _tree_in(learner: Learner) -> tuple[tuple[str, ...], Learner] | None:
    """The options that lead through any wrappers to a learner of one tree."""
    bases: tuple[str, ...] = ()
    while learner.family == "Wrappers" and isinstance(base := getattr(learner, "base", None), Learner):
        bases, learner = (*bases, "base"), base
    return (bases, learner) if hasattr(learner, "max_leaves") and learner.family == "Trees" else None
