"""A method without a target has one page for each view of its model."""

from collections.abc import Sequence
from functools import cache

from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.views import ViewPanel
from workbench.gui.results.page import Page
from workbench.gui.results.predictions_page import PredictionsPage
from workbench.gui.results.text_page import TextPage
from workbench.gui.widgets.basic import column
from workbench.state.results import Result
from workbench.views.catalog import views_of


class ViewPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.views = ViewPanel(context)
        self.setLayout(column(self.views))

    def show_results(self, results: Sequence[Result]) -> None:
        result = results[0]
        own = [view for view in views_of(result.model) if view.name == self.title]
        self.views.show_views(own, result.viewer, Scope.of_model(self.context, result))


def pages_of_views(result: Result) -> list[type[Page]]:
    pages = [_page_titled(view.name) for view in views_of(result.model)]
    return [*pages, TextPage] if result.predictions is None else [PredictionsPage, *pages, TextPage]


@cache
def _page_titled(title: str) -> type[Page]:
    return type("ViewPage", (ViewPage,), {"title": title})
