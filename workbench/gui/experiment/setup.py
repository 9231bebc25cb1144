"""The line that adds data and learners to the experiment, and sets its folds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QSpinBox, QWidget

from algorithms import registry
from algorithms.core import Learner, Run, wording
from algorithms.core.schema import distinct_names
from algorithms.evaluation.protocols import Protocol
from algorithms.experiments.experiment import MOST_REPEATS, Subject
from kauri_io import samples
from kauri_io.formats import read_file
from kauri_io.reading import ReadOptions
from workbench.gui.choosing.picker import Picker
from workbench.gui.context import Context
from workbench.gui.file_dialogs import ask_open_several
from workbench.gui.widgets.basic import Combo, button, caption, label, named, row, tip
from workbench.state.suitability import starting_value

USUAL_SPLIT = 66.0


class SetUp(QWidget):
    learner_added = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.data_button = self._menu_button("Add data", self._offer_data, "add")
        self.learner_button = button(
            "Add learner", self.pick_learner, icon="add", help="Add a learner to compare (Ctrl+K)"
        )
        self.results_button = self._menu_button("From results", self._offer_results)
        self.spins = {
            "folds": self._spin("folds", 2, 100_000, "Every learner is tested on the same folds."),
            "split": self._spin(
                "split", 1, 99, "Each repeat trains on this percentage of the rows, and tests on the rest."
            ),
            "repeats": self._spin("repeats", 1, MOST_REPEATS, "Each repeat shuffles the rows with the next seed."),
            "seed": self._spin(
                "seed", 0, 2**31 - 1, "With the same seed, the first repeat has the folds of Classify/Regress."
            ),
        }
        folds, split, repeats, seed = self.spins.values()
        self.test = Combo("Test", ["folds", "% to train"])
        self.test.setToolTip(tip("Repeat a cross-validation, or a random split into training rows and test rows."))
        self.test.activated.connect(self._choose_test)
        buttons = self.data_button, self.learner_button, self.results_button
        design = folds, split, self.test, label("×"), repeats, label("repeats"), 8, label("Seed"), seed
        self.setLayout(row(*buttons, 12, *design, gap=6))
        context.experiment_changed.connect(self._show)
        self._show()

    def pick_learner(self) -> None:
        picker = Picker(self, registry.entries(Learner), lambda _: "", "")
        picker.picked.connect(
            lambda entry, name: self._add_learners([starting_value(entry, self._context.document, name)])
        )
        picker.open_under(self.learner_button)

    def _menu_button(self, text: str, offer: Callable[[QMenu], None], icon: str = "") -> QPushButton:
        made = button(text, icon=icon)
        menu = QMenu(made)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: offer(menu))
        made.setMenu(menu)
        return made

    def _spin(self, field: str, low: int, high: int, help: str) -> QSpinBox:
        spin = named(QSpinBox(minimum=low, maximum=high), field.capitalize())
        spin.setToolTip(tip(help))
        spin.setMaximumWidth(self.fontMetrics().horizontalAdvance("00000") + 24)
        spin.valueChanged.connect(
            lambda value: self._context.set_experiment(replace(self._context.experiment, **{field: value}))
        )
        return spin

    def _choose_test(self, place: int) -> None:
        experiment = self._context.experiment
        split = (experiment.split or USUAL_SPLIT) if place else 0.0
        self._context.set_experiment(replace(experiment, split=split))

    def _show(self) -> None:
        experiment = self._context.experiment
        self.test.setCurrentIndex(1 if experiment.split else 0)
        self.spins["folds"].setVisible(not experiment.split)
        self.spins["split"].setVisible(bool(experiment.split))
        for field, spin in self.spins.items():
            value = round(getattr(experiment, field))
            if spin.value() != value:
                spin.blockSignals(True)
                spin.setValue(value)
                spin.blockSignals(False)

    def _offer_data(self, menu: QMenu) -> None:
        menu.addAction("The open data, with its edits and steps", self._add_open).setEnabled(
            bool(self._context.document)
        )
        menu.addAction("Files…", lambda: self._add_files(ask_open_several(self, self._context.settings, "Add data")))
        menu.addSection("Samples")
        for name in samples.sample_files():
            menu.addAction(name, partial(self._add_files, [samples.PREFIX + name]))

    def _add_open(self) -> None:
        testing = self._context.testing.protocol

        def take(run: Run) -> Subject:
            document = self._context.document  # by now with the changes that were still being made
            assert document is not None
            steps = f", {wording.count(len(document.steps), 'step')}" if document.steps else ""
            subject = Subject.of(_short(document.data.name) + steps, document.data, document.filters)
            asked = Protocol(automatic=True).by(testing.group, testing.time, testing.duplicates)
            return replace(subject, found=document.findings).tested_by(asked)

        self._context.submit("Adding the data", take, self._add_subject)

    def _add_files(self, files: Sequence[str]) -> None:
        def read(file: str, run: Run) -> tuple[Subject, tuple[str, ...]]:
            subject = Subject.of(_short(file), read_file(file, ReadOptions(), run).data).checked(run.part(0))
            return subject.tested_by(Protocol(automatic=True)), run.warnings

        def add(answer: tuple[Subject, tuple[str, ...]]) -> None:
            subject, warnings = answer
            self._add_subject(subject)
            if warnings:
                self._context.banner.say([f"{subject.name}: {warning}" for warning in warnings], "warning")

        for file in files:
            self._context.submit(f"Reading {_short(file)}", partial(read, file), add)

    def _add_subject(self, subject: Subject) -> None:
        context, there = self._context, self._context.experiment.subjects
        if any((each.fingerprint, each.filters) == (subject.fingerprint, subject.filters) for each in there):
            context.said.emit(f"The experiment already has the rows of {subject.name}.")
            return
        (name,) = distinct_names([subject.name], [each.name for each in there])
        context.set_experiment(replace(context.experiment, subjects=(*there, replace(subject, name=name))))
        context.said.emit(f"Added {name}: {subject.data.size_text()}, target {subject.data.schema.target.name}.")

    def _offer_results(self, menu: QMenu) -> None:
        there = self._context.experiment.learners
        offered = {each.learner: each.title for each in self._context.results if each.learner not in (None, *there)}
        if not offered:
            menu.addAction("No result has a new learner to add").setEnabled(False)
        if len(offered) > 1:
            menu.addAction("All of them", partial(self._add_learners, list(offered)))
            menu.addSeparator()
        for learner, title in offered.items():
            menu.addAction(caption(title), partial(self._add_learners, [learner]))

    def _add_learners(self, learners: Sequence[object]) -> None:
        experiment, new = self._context.experiment, [each for each in learners if isinstance(each, Learner)]
        self._context.set_experiment(replace(experiment, learners=(*experiment.learners, *new)))
        self.learner_added.emit()


def _short(file: str) -> str:
    return Path(file.removeprefix(samples.PREFIX)).name
