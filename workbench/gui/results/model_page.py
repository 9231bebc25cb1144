"""The model's own views. One selected row lights its way through the picture."""

from collections.abc import Sequence

from algorithms.core import Explanation, Model, Run
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.jobs import Latest
from workbench.gui.results.page import Page
from workbench.gui.widgets.basic import column
from workbench.state.results import Result
from workbench.views.base.viewer import View
from workbench.views.catalog import offered_views, views_of


class ModelPage(Page):
    title = "Model"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.views = ViewPanel(context)
        self._result: Result | None = None
        self._lighting = Latest(self, context.jobs, lambda _: self.views.panel.show_explanation(None))
        self.setLayout(column(self.views))
        context.selection_changed.connect(self._light)
        context.view_wanted.connect(self._open_view)

    def show_results(self, results: Sequence[Result]) -> None:
        result = results[0]
        if result is not self._result:
            self._result = result
            self.views.show_views(self.offered(result), result.viewer, Scope.of_model(self.context, result))
            self._light()

    def offered(self, result: Result) -> list[View]:
        return offered_views(result.model, result.evaluation)

    def _open_view(self, name: str) -> None:
        if self.isVisible():
            self.views.choose(name)

    def _light(self) -> None:
        result = self._result
        selection = self.context.selection_in(result.tested_source) if result else None
        self._lighting.cancel()
        self.views.panel.show_explanation(None)
        if result and selection is not None and len(selection) == 1:
            number = int(selection.row_numbers[0])

            def explain(run: Run) -> Explanation | None:
                return result.explain_row(result.model, number, run)

            self._lighting.ask(explain, self.views.panel.show_explanation)


def tree_views(model: Model) -> list[View]:
    """The diagram, if the model is one tree."""
    return [view for view in views_of(model) if view.key == "tree"]
