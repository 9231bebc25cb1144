"""One of the views of the chosen results."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.gui.context import Context
from workbench.gui.jobs import Latest
from workbench.state.results import Result


class Page(QWidget):
    """It is made when it is first opened, and told of results only while it is the page on show."""

    title = ""
    follows_measure = False  # it is shown again when the headline measure changes
    only_on_request = False  # it is slow, so it never stands in for a page that does not suit

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.loading = Latest(self, context.jobs, lambda error: context.banner.fail(error))

    @staticmethod
    def suits(result: Result) -> bool:
        return True

    def show_results(self, results: Sequence[Result]) -> None:
        """There is at least one, and the page suits the first."""
        raise NotImplementedError
