"""What to show of a run that is still going on."""

from algorithms.core import Exhibit, Run
from algorithms.evaluation.result import Evaluation
from workbench.views.catalog import exhibit_so_far


class NewsWatcher:
    """Keeps the latest news that can be shown, so that another thread can draw it meanwhile."""

    def __init__(self, run: Run) -> None:
        self.changes = 0
        self.news: object = None
        run.listen(self._hear)

    def exhibit(self) -> Exhibit | None:
        """None until there is something to show."""
        return exhibit_so_far(self.news)

    def hand_over(self, evaluation: Evaluation) -> None:
        """For a watcher that has worked out something that the finished result needs too."""

    def _hear(self, news: object) -> None:
        if exhibit_so_far.dispatch(type(news)) is not exhibit_so_far.dispatch(object):
            self.news = news
            self.changes += 1
