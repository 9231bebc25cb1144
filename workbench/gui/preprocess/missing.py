"""The map of missing values."""

from algorithms.core import Exhibit, Run
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import ExhibitPanel
from workbench.gui.exhibits.registry import preload
from workbench.gui.preprocess.data_page import DataPage
from workbench.gui.widgets.basic import column
from workbench.state.document import Document
from workbench.views.data.nulls import null_exhibits


class MissingPage(DataPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.panel = ExhibitPanel(shares=(2, 1))
        self.setLayout(column(self.panel))

    def show_document(self, document: Document, is_other_file: bool) -> None:
        def exhibits(run: Run) -> list[Exhibit]:
            made = null_exhibits(document.shown, run)
            preload(made)
            return made

        self.panel.say("")
        self.loading.ask(exhibits, lambda made: self.panel.show_exhibits(made, self.scope(document, document.shown)))
