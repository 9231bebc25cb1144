"""The histograms of all the attributes at once."""

from algorithms.core import Exhibit
from workbench.gui.context import Context
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.preprocess.data_page import DataPage
from workbench.gui.widgets.basic import column
from workbench.state.document import Document
from workbench.views.data.all_histograms import AllHistograms


class HistogramsPage(DataPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.slot = ExhibitSlot(titled=False)
        self.setLayout(column(self.slot))

    def show_document(self, document: Document, is_other_file: bool) -> None:
        def show(exhibit: Exhibit) -> None:
            self.slot.show_exhibit(exhibit, self.scope(document, document.shown))

        if is_other_file:
            self.slot.say("")
        self.loading.ask(lambda run: AllHistograms.of(document.shown, run), show)
