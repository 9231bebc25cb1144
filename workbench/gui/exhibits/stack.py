"""Exhibits one above the other."""

from algorithms.core import Exhibit
from workbench.gui.exhibits.base import ExhibitWidget, Scope
from workbench.gui.exhibits.panel import ExhibitSlot
from workbench.gui.widgets.basic import column, split
from workbench.views.base.charts import Stack


class StackWidget(ExhibitWidget):
    def __init__(self, exhibit: Stack, scope: Scope) -> None:
        super().__init__(exhibit, scope)
        self._slots = [ExhibitSlot(titled=False) for _ in exhibit.parts]
        self.setLayout(column(split(*((slot, 4 + place) for place, slot in enumerate(self._slots)), vertical=True)))
        self.replace_exhibit(exhibit)

    def replace_exhibit(self, exhibit: Exhibit) -> bool:
        assert isinstance(exhibit, Stack)
        if len(exhibit.parts) != len(self._slots):
            return False
        self.exhibit = exhibit
        for slot, part in zip(self._slots, exhibit.parts, strict=True):
            slot.show_exhibit(part, self.scope)
        return True
