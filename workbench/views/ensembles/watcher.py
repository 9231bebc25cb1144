"""Error by round, while the ensemble is still being trained and tested."""

import threading

import numpy as np

from algorithms.core import Exhibit, Learner, Run
from algorithms.evaluation.evaluate import FoldTrained
from algorithms.evaluation.result import Evaluation
from algorithms.filters.skewing import unrestored
from algorithms.meta.ensembles.learner import unwrapped
from algorithms.meta.ensembles.model import name_of
from algorithms.meta.ensembles.rounds import Joined, RoundsModel
from algorithms.meta.ensembles.tally import Tally, ballot
from workbench.views.base.charts import Chart
from workbench.views.ensembles.curves import FoldErrors, RoundCurves
from workbench.views.live import NewsWatcher
from workbench.views.results.viewing import fold_viewer


class Watcher(NewsWatcher):
    """Follows an evaluation of this ensemble, so that another thread can draw its curves meanwhile."""

    def __init__(self, ensemble: Learner, run: Run) -> None:
        self._ensemble, self._run = unrestored(unwrapped(ensemble)), run
        self._lock = threading.Lock()
        self._joined: Joined | None = None
        self._tally: Tally | None = None
        self._trials: dict[int, FoldErrors] = {}
        self._folds = 0
        super().__init__(run)

    def exhibit(self) -> Exhibit | None:
        return self.chart() or super().exhibit()

    def chart(self) -> Chart | None:
        """None until there is a member to score."""
        with self._lock:
            joined, tally, trials = self._joined, self._tally, list(self._trials.values())
        if joined is None or tally is None:
            return None
        curves = RoundCurves(joined.data.schema, name_of(joined.member), np.array(tally.errors), trials)
        note = f"{len(trials):,} of {self._folds:,} folds are tested so far." if trials else "Training on all rows."
        return curves.chart(planned=joined.rounds, note=note)

    def hand_over(self, evaluation: Evaluation) -> None:
        """Spare the finished result's view the same work, for which it might have to train the folds again."""
        model = evaluation.model.inner
        if self._tally is not None:
            evaluation.memory[model, "training"] = np.array(self._tally.errors)
        if self._trials:
            evaluation.memory[model, "trials"] = [self._trials[place] for place in sorted(self._trials)]

    def _hear(self, news: object) -> None:
        if isinstance(news, Joined) and news.ensemble == self._ensemble:
            tally = self._tally or Tally(news.data)
            tally.add(ballot(news.member, news.data, news.averaged, self._run.part(0, quiet=True)), news.vote)
            with self._lock:
                self._joined, self._tally, self.changes = news, tally, self.changes + 1
        elif isinstance(news, FoldTrained) and isinstance(news.model.inner, RoundsModel):
            trial = FoldErrors.of(news.model.inner, fold_viewer(news.model, news.data, news.rows, news.run)[1])
            with self._lock:
                self._trials[news.place], self._folds, self.changes = trial, news.folds, self.changes + 1
        else:
            super()._hear(news)
