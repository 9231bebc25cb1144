"""Keep the attributes that are best together."""

from dataclasses import dataclass
from typing import Annotated, Literal

from algorithms.core import Dataset, KauriError, Learner, Option, OptionError, Predictions, Run, Task, require, wording
from algorithms.core.filter import Filter
from algorithms.evaluation.criteria import CRITERIA, Criterion, criterion_for
from algorithms.evaluation.evaluate import score_fold
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.filters.remove import Removal
from algorithms.filters.subsets.cfs import CfsJudge
from algorithms.filters.subsets.search import Search, SearchStep, Subset, SubsetJudge, best_step, search_subsets
from algorithms.learners.baselines.zero_r import ZeroR
from algorithms.meta.steps.usual import USUAL_HELP, usual_learner

MOST_WRAPPED = 500  # attributes; each step of the search cross-validates once for each
WORST = -1e300  # the merit of a set whose score is undefined


@dataclass(frozen=True, kw_only=True)
class SelectSubset(Filter):
    """Search for the best set of attributes, by correlations (CFS) or by testing a learner.

    Unlike SelectBest, it leaves out an attribute that only repeats the information of another one.
    """

    aliases = ("CfsSubsetEval", "WrapperSubsetEval", "BestFirst", "GreedyStepwise")
    reference = "Hall (2000) for cfs; Kohavi and John (1997) for wrapper"

    method: Annotated[
        Literal["cfs", "wrapper"],
        Option(
            'Score a set by its correlations ("cfs"), or by cross-validating a learner ("wrapper"), which is much '
            "slower."
        ),
    ] = "cfs"
    learner: Annotated[Learner | None, Option(f'For "wrapper". {USUAL_HELP}', only_for=("method", "wrapper"))] = None
    search: Annotated[
        Search,
        Option(
            '"best_first" adds attributes until five steps in a row do not improve the score. "forward" stops at the '
            'first such step. "backward" starts with all attributes and removes them.'
        ),
    ] = "best_first"
    folds: Annotated[
        int,
        Option('For "wrapper": the number of inner folds.', low=2, advanced=True, only_for=("method", "wrapper")),
    ] = 5
    measure: Annotated[
        str | None,
        Option(
            'For "wrapper": the measure, such as "auc". None chooses a measure that suits the target.',
            advanced=True,
            only_for=("method", "wrapper"),
        ),
    ] = None
    locally_predictive: Annotated[
        bool,
        Option(
            'For "cfs": after the search, add each attribute that is more correlated with the target than with any '
            "kept attribute.",
            advanced=True,
            only_for=("method", "cfs"),
        ),
    ] = True

    def _check_options(self) -> None:
        if self.learner and self.method != "wrapper":
            raise OptionError('SelectSubset: learner can only be used with method="wrapper".', "learner")

    @property
    def supervised(self) -> bool:
        return True

    def tasks(self) -> frozenset[Task]:
        return self.learner.tasks() if self.learner else super().tasks()

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "SubsetChoice":
        rows, measure, added = data.take(data.usable()), "", tuple[int, ...]()
        if len(rows) < 2:  # nothing can be judged, so nothing is removed
            steps = [SearchStep(indices, None, 0.0, 1, True)]
        elif self.method == "cfs":
            cfs = CfsJudge(rows, indices, run.part(0.3))
            steps = search_subsets(cfs, cfs.candidates, self.search, run.part(0.7))
            if self.locally_predictive:
                added = cfs.locally_predictive(best_step(steps).subset, run)
        else:
            if len(indices) > MOST_WRAPPED:
                raise KauriError(
                    f"The wrapper would search among {len(indices):,} attributes, and the limit is {MOST_WRAPPED}. "
                    'Use method="cfs", or put SelectBest before it.'
                )
            criterion = criterion_for(rows, self.measure)
            judge = _WrapperJudge(self.learner or usual_learner(rows), rows, indices, self.folds, criterion, run)
            steps, measure = search_subsets(judge, indices, self.search, run), criterion.key
        kept = {*best_step(steps).subset, *added}
        removed = tuple(index for index in indices if index not in kept)
        return SubsetChoice(data.schema.for_model, removed, tuple(steps), added, measure)


class _WrapperJudge(SubsetJudge):
    """Every set is tested on the same folds and with the same seed."""

    def __init__(
        self, learner: Learner, data: Dataset, indices: tuple[int, ...], folds: int, criterion: Criterion, run: Run
    ) -> None:
        self._learner, self._data, self._offered, self._criterion = learner, data, frozenset(indices), criterion
        self._folds, self._seed = list(inner_cross_validation(data, folds, run.part(0, quiet=True))), run.seed

    def merit(self, subset: Subset, run: Run) -> float:
        data = self._data.without(self._offered - subset)
        learner = self._learner if data.schema.inputs else ZeroR()
        parts = [score_fold(learner, data, fold, run.part(0, seed=self._seed))[1] for fold in self._folds]
        return max(-self._criterion.loss(self._criterion.of(Predictions.pooled(parts))), WORST)


@dataclass(frozen=True, eq=False)
class SubsetChoice(Removal, tag="subset-choice"):
    steps: tuple[SearchStep, ...]
    added: tuple[int, ...]  # after the search, as locally predictive
    measure: str  # empty for the merit of CFS

    def check(self) -> None:
        super().check()
        require(any(step.is_best_so_far for step in self.steps), "a search")
        named = {*self.added, *(index for step in self.steps for index in (*step.subset, step.changed))}
        require(named <= {*self.schema.inputs, None} and self.measure in ("", *CRITERIA), "a search")

    @property
    def kept(self) -> list[int]:
        return sorted({*best_step(self.steps).subset, *self.added})

    @property
    def score_name(self) -> str:
        return CRITERIA[self.measure].title if self.measure else "Merit"

    def score(self, step: SearchStep) -> float:
        """As users know it: the search puts a minus before an error."""
        if step.merit == WORST:
            return float("nan")
        return -step.merit if self.measure and not CRITERIA[self.measure].higher_is_better else step.merit

    def summary(self) -> str:
        counted = f"{len(self.kept):,} of {wording.count(len(self.kept) + len(self.indices), 'attribute')} kept"
        return f"{counted}: {self._names(4)}" if self.kept else counted

    def describe(self) -> str:
        tried, score = sum(step.tried for step in self.steps), wording.number(self.score(best_step(self.steps)))
        return (
            f"Kept: {self._names(len(self.schema)) or 'nothing'}\n"
            f"{self.score_name} of the best of {wording.count(tried, 'set')}: {score}"
        )

    def _names(self, most: int) -> str:
        return wording.listing((self.schema[index].name for index in self.kept), most)
