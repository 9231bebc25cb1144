"""How a run is tested. Every tab that trains shows the same options."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QGridLayout, QRadioButton, QSpinBox, QWidget

from algorithms.core import wording
from algorithms.evaluation.protocols import MOST_BOOTSTRAP_ROUNDS, Mode, Protocol
from workbench.gui.context import Context
from workbench.gui.file_dialogs import ask_open
from workbench.gui.results.fold_rule import FoldRule
from workbench.gui.widgets.basic import boxed, button, caption, column, label, named, row, tip
from workbench.state.results import NewFile

MODES: dict[Mode, tuple[str, str]] = {
    "training": ("Training set", "Test on the rows that the model learnt from. The score is optimistic."),
    "test": ("Test file", "Test on another file. Its columns are matched by name."),
    "cv": (
        "Cross-validation",
        "Divide the rows into folds, and test each fold with a model trained on the others. The default is 10. "
        "Every fold has the same class shares. The seed decides which rows go into which fold.",
    ),
    "split": ("Split", "Shuffle, train on this share of the rows, and test on the rest. The default is 66%."),
    "loo": ("Leave-one-out", "Test each row with a model trained on all the others."),
    "bootstrap": ("Bootstrap", "In each round, train on rows drawn with replacement and test on those left out."),
}
FILTERS_ON_ALL = (
    "Fit filters on all the data, as Weka does. The filters then see the test rows, so the score is optimistic."
)


class TestOptions(QWidget):
    __test__ = False

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._showing = context, False
        self.radios = {mode: named(QRadioButton(title), title) for mode, (title, _) in MODES.items()}
        self.amounts: dict[Mode, QSpinBox] = {
            "cv": self._spin("Folds", 2, 100_000, 10),
            "split": self._spin("Percentage to train on", 1, 99, 66, "%"),
            "bootstrap": self._spin("Rounds", 1, MOST_BOOTSTRAP_ROUNDS, 20),
        }
        self.seed = self._spin("Seed", 0, 2**31 - 1, 1)
        self.file_button = button("Set…", self._ask_file, help="Choose the test file")
        self.filters_on_all = named(
            QCheckBox("Fit filters on all the data,\nas Weka does (optimistic)"), FILTERS_ON_ALL
        )
        self.filters_on_all.setToolTip(tip(FILTERS_ON_ALL))
        self.filters_on_all.clicked.connect(self._edited)
        self.fold_rule = FoldRule()
        self.fold_rule.edited.connect(self._edited)
        group = QButtonGroup(self)
        for mode, radio in self.radios.items():
            group.addButton(radio)
            title, meaning = MODES[mode]
            radio.setToolTip(tip(meaning))
            radio.setWhatsThis(f"{title}\n\n{meaning}")
        group.buttonClicked.connect(self._edited)
        self.seed.setWhatsThis("Seed\n\nThe same seed gives the same folds and the same random choices.")
        self.filters_on_all.setWhatsThis(f"Filters\n\n{FILTERS_ON_ALL}")
        self.file_button.setWhatsThis(self.radios["test"].whatsThis())
        for mode, spin in self.amounts.items():
            spin.setWhatsThis(self.radios[mode].whatsThis())
            spin.valueChanged.connect(lambda _, mode=mode: self._amount_edited(mode))
        self.seed.valueChanged.connect(self._edited)
        self._rest = boxed(
            column(self._grid(["loo", "bootstrap"]), row(label("Seed"), None, self.seed), self.filters_on_all, gap=4)
        )
        self.more = button("More", lambda: self._rest.setVisible(self._rest.isHidden()), role="flat")
        heading = row(label("Test options", "heading"), None, self.more)
        usual = self._grid(["training", "test", "cv", "split"])
        self.setLayout(column(heading, usual, self.fold_rule, self._rest, gap=3))
        self._rest.hide()
        context.testing_changed.connect(self._show)
        context.document_changed.connect(self._show)
        self._show()

    def _spin(self, name: str, low: int, high: int, value: int, suffix: str = "") -> QSpinBox:
        spin = named(QSpinBox(minimum=low, maximum=high, value=value, suffix=suffix), name)
        spin.setToolTip(name)
        spin.setMaximumWidth(self.fontMetrics().horizontalAdvance("0000000") + 20)
        return spin

    def _grid(self, modes: list[Mode]) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 1)
        for line, mode in enumerate(modes):
            grid.addWidget(self.radios[mode], line, 0)
            grid.setRowMinimumHeight(line, self.file_button.sizeHint().height())
            if beside := self.file_button if mode == "test" else self.amounts.get(mode):
                grid.addWidget(beside, line, 1)
        self.file_button.setMinimumWidth(self.seed.maximumWidth())
        return grid

    def _show(self) -> None:
        testing, self._showing = self._context.testing, True
        protocol = testing.protocol
        self.radios[protocol.mode].setChecked(True)
        if protocol.mode in self.amounts:
            self.amounts[protocol.mode].setValue(round(protocol.amount))
        self.fold_rule.show_protocol(protocol, self._context.document)
        self.seed.setValue(testing.seed)
        self.filters_on_all.setChecked(protocol.filters_on_all)
        name = Path(testing.file.file).name if testing.file else ""
        self.radios["test"].setText(caption(f"Test: {wording.shorten(name, 16)}" if name else "Test file"))
        self.file_button.setToolTip(tip(testing.file.file if testing.file else "Choose the test file"))
        if protocol.mode in ("loo", "bootstrap") or protocol.filters_on_all:
            self._rest.show()
        self._showing = False

    def _amount_edited(self, mode: Mode) -> None:
        if not self._showing:
            self.radios[mode].setChecked(True)
            self._edited()

    def _edited(self) -> None:
        if not self._showing:
            self._store(self._context.testing.file)

    def _store(self, file: NewFile | None) -> None:
        mode = next(mode for mode, radio in self.radios.items() if radio.isChecked())
        amount = self.amounts[mode].value() if mode in self.amounts else 0
        protocol = self.fold_rule.applied_to(Protocol(mode, amount, self.filters_on_all.isChecked()))
        self._context.set_testing(replace(self._context.testing, protocol=protocol, file=file, seed=self.seed.value()))
        self._show()

    def _ask_file(self) -> None:
        if file := ask_open(self, self._context.settings, "Choose the test file"):
            self.radios["test"].setChecked(True)
            self._store(NewFile(file))
