from dataclasses import dataclass
from typing import Annotated

from algorithms.core import Accepts, Dataset, KauriError, Learner, Option, Run
from algorithms.evaluation.criteria import criterion_for
from algorithms.evaluation.protocols import inner_cross_validation
from algorithms.meta.auto.board import AutoModel
from algorithms.meta.auto.contest import AutoContest
from algorithms.meta.auto.judge import Judge
from algorithms.meta.auto.portfolio import Effort, portfolio, readable_portfolio
from algorithms.meta.boosting.gradient import MANY_ROWS
from algorithms.meta.cross_fit import tested_rows
from algorithms.numerics.own_labels import without_own_labels

MOST_INPUTS = 10_000
FOLDS: dict[Effort, int] = {"quick": 3, "normal": 5, "thorough": 8}


@dataclass(frozen=True, kw_only=True)
class Auto(Learner):
    """Try several good learners, and keep the best one or a mix of the best."""

    family = "Ensembles"
    aliases = ("AutoWEKAClassifier", "MultiScheme")
    reference = "Caruana, Niculescu-Mizil, Crew and Ksikes (2004), Ensemble selection from libraries of models"
    accepts = Accepts("both")

    effort: Annotated[
        Effort, Option("How many learners to try. More effort takes longer, and usually gives a slightly better model.")
    ] = "normal"
    readable: Annotated[
        bool, Option("Make a model that is easy to read: one tree, rule list or equation with at most 20 parts.")
    ] = False
    measure: Annotated[
        str | None,
        Option(
            'The measure that chooses the best learner, such as "auc" or "mae". None uses log loss, or RMSE for a '
            "number."
        ),
    ] = None

    def _fit(self, data: Dataset, run: Run) -> AutoModel:
        if len(data) < 2:
            raise KauriError(
                "Auto needs at least 2 rows, because it tests each learner on rows that it did not learn from."
            )
        if (inputs := len(data.schema.inputs)) > MOST_INPUTS:
            raise KauriError(
                f"Auto would train many models on {inputs:,} inputs, but the limit is {MOST_INPUTS:,} inputs. "
                "Put SelectBest before it, or use a single learner."
            )
        data = without_own_labels(data, run)
        folds = inner_cross_validation(data, FOLDS[self.effort], run.part(0))
        if len(data) >= MANY_ROWS:
            folds = folds[-1:]  # so many rows tell the candidates apart at the first try
        judge = Judge(data.take(tested_rows(folds)), criterion_for(data, self.measure), self.measure is not None)
        learners = readable_portfolio(data) if self.readable else portfolio(data, self.effort)
        contest = AutoContest(data, folds, judge, len(learners), mixes=not self.readable)
        for place, learner in enumerate(learners):
            run.announce(f"{learner.name}, learner {place + 1} of {len(learners)}")
            part = run.part(1 / len(learners), quiet=True)
            contest.enter(learner, part)
            part.progress(1)
            if run.is_watched:
                so_far = contest.standings(run)
                run.publish(so_far._replace(model=self.signed(so_far.model, data, run)))
        return contest.standings(run).model
