"""Build an ensemble, watch it grow, and see what its members do."""

from algorithms.core import KauriError
from workbench.gui.context import Context
from workbench.gui.results import actions
from workbench.gui.results.live_cover import LiveCover
from workbench.gui.results.pages import PAGES
from workbench.gui.results.run_pane import RunPane, stop_button
from workbench.gui.tabs.ensemble_builder import EnsembleBuilder
from workbench.gui.tabs.ensemble_pages import BiasVariancePage, MembersPage, RoundsPage
from workbench.gui.tabs.tab import Tab
from workbench.gui.widgets.basic import button
from workbench.views.ensembles.watcher import Watcher


class EnsemblesTab(Tab):
    has_results = True
    needs_target = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.builder = EnsembleBuilder(context)
        self.pane = RunPane(context, [RoundsPage, MembersPage, BiasVariancePage, *PAGES])
        self.pane.pages.set_prompt(
            "Choose a kind of ensemble and press Start (Ctrl+Enter).\nIts error by round is drawn here while it grows."
        )
        self.live = LiveCover(context, self.pane.pages, Watcher)
        line = self.builder.chooser.line
        line.addWidget(button("Start", self.start, icon="start", role="primary", help="Train and test (Ctrl+Enter)"))
        line.addWidget(stop_button(context))
        self.builder.entered.connect(self.start)
        self.builder.chooser.keep_in_workspace("ensembles")
        self.fill(self.builder, (self.pane, 1))

    def start(self) -> None:
        try:
            actions.start(self.context, self.builder.require(), self.live.train)
        except KauriError as error:
            self.banner.fail(error)

    def choose(self) -> None:
        self.builder.choose()

    def open_page(self, title: str) -> None:
        self.pane.pages.open_page(title)
