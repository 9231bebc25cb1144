"""Which rows a test keeps together: none, the copies of a row, a group, or a stretch of time."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.evaluation.protocols import Protocol
from workbench.gui.widgets.basic import Combo, column, label, row, tip
from workbench.state.document import Document

AUTOMATIC, AT_RANDOM, BY_GROUP, BY_TIME, DUPLICATES = RULES = (
    "As the data needs",
    "At random",
    "By group",
    "By time",
    "Duplicates together",
)
HELP = (
    "How the rows are divided between training and testing.\n"
    "As the data needs: at random, unless the check of the data finds groups, a drift in time or duplicates.\n"
    "At random: as Weka does.\n"
    "By group: the rows of one person or thing stay in one fold.\n"
    "By time: each fold trains on earlier rows and tests on later ones.\n"
    "Duplicates together: the copies of a row stay in one fold."
)


class FoldRule(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rule = Combo("Divide the rows", RULES, widest=170)
        self.column = Combo("Attribute of the groups or the time", widest=240)
        self._document: Document | None = None
        self._names: list[str] = []
        for box in (self.rule, self.column):
            box.setToolTip(tip(HELP))
            box.setWhatsThis(f"Divide the rows\n\n{HELP}")
        self.rule.activated.connect(self._rule_chosen)
        self.column.activated.connect(self.edited)
        self.setLayout(column(row(label("Divide"), (self.rule, 1)), self.column, gap=3))

    def show_protocol(self, protocol: Protocol, document: Document | None) -> None:
        self._document = document
        self.rule.setCurrentText(_rule_of(protocol))
        self._list_columns(protocol.group or protocol.time)

    def applied_to(self, protocol: Protocol) -> Protocol:
        """A rule that cannot be kept, such as leave-one-out by time, falls back to what the data needs."""
        rule = self.rule.currentText()
        name = self._names[self.column.currentIndex()] if self._names else ""
        if rule == AT_RANDOM:
            return protocol
        if rule == DUPLICATES:
            return protocol.by(duplicates=True)
        if rule == BY_GROUP and name:
            return protocol.by(group=name)
        if rule == BY_TIME and name and protocol.keeps_order:
            return protocol.by(time=name)
        return replace(protocol, automatic=True)

    def _rule_chosen(self) -> None:
        self._list_columns("")
        self.edited.emit()

    def _list_columns(self, current: str) -> None:
        rule, document = self.rule.currentText(), self._document
        self._names = _likeliest_first(document, rule) if document and rule in (BY_GROUP, BY_TIME) else []
        self.column.fill(self._names, self._names.index(current) if current in self._names else 0)
        self.column.setVisible(bool(self._names))


def _rule_of(protocol: Protocol) -> str:
    if protocol.group:
        return BY_GROUP
    if protocol.time:
        return BY_TIME
    if protocol.duplicates:
        return DUPLICATES
    return AUTOMATIC if protocol.automatic else AT_RANDOM


def _likeliest_first(document: Document, rule: str) -> list[str]:
    schema = document.data.schema
    kinds = ("time",) if rule == BY_TIME else ("group", "subject")
    found = {finding.column for finding in document.findings if finding.kind in kinds}
    others = [attribute for attribute in schema.attributes if attribute.name != schema.target_name]
    if rule == BY_TIME:
        others.sort(key=lambda attribute: (attribute.kind != "date", attribute.is_coded))
    else:
        others.sort(key=lambda attribute: not attribute.is_coded)
    return sorted((attribute.name for attribute in others), key=lambda name: name not in found)
