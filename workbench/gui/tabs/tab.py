"""What the window asks of a tab."""

from PySide6.QtWidgets import QWidget

from workbench.gui.context import TARGET_NEEDED, Context
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basic import Item, column


class Tab(QWidget):
    """It is made when it is first opened. Subclasses are listed in `window.TABS`."""

    has_results = False  # whether it shows the result list and its pages
    needs_target = False

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.banner = context, Banner()
        context.document_changed.connect(self._follow_target)

    def fill(self, *items: Item) -> None:
        self.setLayout(column(self.banner, *items, margin=10))
        self._follow_target()

    def start(self) -> None:
        """Ctrl+Enter."""

    def choose(self) -> None:
        """Ctrl+K."""

    def open_page(self, title: str) -> None:
        """Show one of its pages, if it has one of that title."""

    def clear_selection(self) -> None:
        """Esc."""
        self.context.select(None)

    def _follow_target(self) -> None:
        document = self.context.document
        lacks_target = document is not None and not document.data.schema.has_target
        if lacks_target and self.needs_target:
            self.banner.say(TARGET_NEEDED)
        elif not lacks_target and self.banner.text() == TARGET_NEEDED:
            self.banner.hide()
