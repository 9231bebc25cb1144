"""What all the tabs share: the document, the results, the selection, jobs and undo."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from algorithms.core import Array, KauriError, Run
from algorithms.experiments.experiment import Experiment
from workbench.gui.jobs import Failed, Job, Jobs, Queue
from workbench.gui.settings import Settings
from workbench.gui.widgets.banner import Banner
from workbench.state.document import Document
from workbench.state.report import ReportOptions
from workbench.state.results import Result, Testing
from workbench.state.reusing import is_on_other_data
from workbench.state.selection import Selection
from workbench.state.weka_note import weka_note
from workbench.state.workspace import SavedDocument, Workspace

Answer = TypeVar("Answer")

MOST_UNDO_STEPS = 100
OPEN_WORKSPACE = "Open the workspace"
TARGET_NEEDED = "A learner needs a target. Choose the attribute to predict in the Target box, at the top right."


class Context(QObject):
    document_changed = Signal()
    results_changed = Signal()  # also when a pending one comes or goes
    chosen_changed = Signal()
    selection_changed = Signal(object)  # with the widget that made it, which need not follow
    testing_changed = Signal()
    measures_changed = Signal()
    experiment_changed = Signal()
    learner_offered = Signal(object)  # for the chooser of Classify/Regress
    method_offered = Signal(object)  # a result without a target, whose settings go to its own tab
    start_wanted = Signal(object)  # a learner to run there, whatever the chooser holds
    chooser_restored = Signal()  # a workspace has changed `chooser_texts`
    place_wanted = Signal(str, str)  # the title of a tab, and of a page in it
    view_wanted = Signal(str)  # the name of a view on the page Model, once that is open
    presenting_changed = Signal()
    file_wanted = Signal(str)  # data, a model or a workspace
    said = Signal(str)  # for the status bar

    def __init__(self, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = settings
        self.jobs = Jobs(self)
        self.undo = QUndoStack(self, undoLimit=MOST_UNDO_STEPS)
        self.banner = Banner()  # the window points this at the current tab's
        self.document: Document | None = None
        self.results: tuple[Result, ...] = ()
        self.chosen: tuple[Result, ...] = ()  # selected in the list; the first is the one on show
        self.selection: Selection | None = None
        self.testing = Testing()
        self.measures: Mapping[str, str] = {}  # the headline measure chosen for a "class" or a "number"
        self.experiment = Experiment()
        self.chooser_texts: dict[str, str] = {}
        self.from_weka: set[str] = set()  # the learners and filters that were last asked for by Weka's name or scheme
        self.report_options = ReportOptions()  # those of the last report on this data
        self.unsaved = False  # whether saving a workspace would keep anything that is not kept yet
        self.saved_documents: dict[str, Document | None] = {}  # by the workspace's file
        self.may_leave: Callable[[str], bool] = lambda purpose: True  # the window points this at its question
        self._earlier: dict[str, Document] = {}  # by source, changed data that other data has replaced
        self.presenting = False
        self._pending: dict[int, Job] = {}
        self._changing: list[Job] = []
        self._last_number = 0
        self.jobs.changed.connect(self._drop_ended)

    @property
    def result(self) -> Result | None:
        return self.chosen[0] if self.chosen else None

    @property
    def pending(self) -> dict[int, Job]:
        """By their numbers in the list, the results that are still to come."""
        return dict(self._pending)

    @property
    def work(self) -> object:
        """Equal for as long as nothing worth saving changes."""
        return self.document, self.results, self.experiment

    @property
    def unsaved_earlier(self) -> list[Document]:
        """Data with edits or steps that is no longer open, and so in no workspace that is saved now."""
        return [document for document in self._earlier.values() if document not in self.saved_documents.values()]

    def workspace(self) -> Workspace:
        document = SavedDocument.of(self.document) if self.document else None
        return Workspace(
            document,
            self.results,
            self.testing,
            self.experiment,
            measures=self.measures,
            chooser=self.chooser_texts.get("classify", ""),
            other_choosers={tab: text for tab, text in self.chooser_texts.items() if tab != "classify"},
        )

    def submit(
        self, title: str, work: Callable[[Run], Answer], done: Callable[[Answer], object], queue: Queue = "files"
    ) -> Job:
        """A job whose failure shows in the tab that is open now."""
        return self.jobs.submit(title, work, done, self.banner.fail, queue)

    def set_document(self, document: Document | None) -> None:
        going = self.document
        if going and (going.recipe.edits or going.steps):
            self._earlier[going.source] = going
        if document:
            self._earlier.pop(document.source, None)
        self.document = document
        protocol = self.testing.protocol
        if document and (column := protocol.group or protocol.time) and not document.has_other_column(column):
            self._divide_as_needed()
        if document and (going is None or going.source != document.source):
            self._leave_other_results(document)
            self.report_options = ReportOptions(with_code=self.report_options.with_code)
        self.document_changed.emit()

    def _leave_other_results(self, document: Document) -> None:
        """They stay in the list, but not on show under another file's name."""
        if any(is_on_other_data(result, document) for result in self.chosen):
            self.choose([result for result in self.results if result.source == document.source][-1:])

    def bring_back(self, document: Document) -> None:
        """A result's data, undoably."""
        before = self.document
        self.select(None)
        self.undoably("Reuse settings", lambda: self.set_document(document), lambda: self.set_document(before))
        self.unsaved = True

    def _divide_as_needed(self) -> None:
        protocol = replace(self.testing.protocol.at_random(), automatic=True)
        self.set_testing(replace(self.testing, protocol=protocol))

    def change(
        self, title: str, work: Callable[[Document, Run], Document], then: Callable[[], object] | None = None
    ) -> None:
        """An undoable change. Each works on what the one before it left, but never on another file."""
        banner, meant = self.banner, self.document

        def changed(run: Run) -> tuple[Document, tuple[str, ...]]:
            document = self.document
            if document is None or meant is None or document.source != meant.source:
                raise KauriError(f"This was not done, because other data was opened in the meantime: {title}.")
            return work(document, run), run.warnings

        def done(answer: tuple[Document, tuple[str, ...]]) -> None:
            before, (after, warnings) = self.document, answer
            banner.say(warnings, "warning")
            if then:
                then()
            self.undo.push(_Step(title, lambda: self.set_document(after), lambda: self.set_document(before)))
            self.unsaved = True

        self._changing = [job for job in self._changing if job in self.jobs.listed]
        self._changing.append(self.jobs.submit(title, changed, done, banner.fail, "files", self.testing.seed))

    def undoably(self, title: str, forward: Callable[[], None], back: Callable[[], None]) -> None:
        self.undo.push(_Step(title, forward, back))

    def when_settled(self, act: Callable[[], object]) -> None:
        """Now, or else once the files that are being opened and the changes that are being made are in."""
        banner = self.banner

        def attempt(_: object = None) -> None:
            try:
                act()
            except KauriError as error:
                banner.fail(error)

        if self.jobs.of("files"):
            self.jobs.submit("Start", lambda _: None, attempt, banner.fail, "files")
        else:
            attempt()

    def step_back(self) -> None:
        if self.undo.canUndo():
            self._step(self.undo.undoText(), self.undo.undo)
        else:
            self._drop_changes()

    def step_forward(self) -> None:
        if self.undo.canRedo():
            self._step(self.undo.redoText(), self.undo.redo)

    def _step(self, title: str, move: Callable[[], None]) -> None:
        self._drop_changes()
        if title != OPEN_WORKSPACE:
            self.unsaved = True
            move()
        elif self.may_leave("go back to the other workspace"):
            move()

    def _drop_changes(self) -> None:
        """A change that is still being made would bring back the document that it started from."""
        for job in self._changing:
            self.jobs.cancel(job)

    def replace_document(self, document: Document) -> None:
        """Open other data. Undo brings back the earlier data, with its edits and steps."""
        before = self.document
        self.select(None)
        self.unsaved = self.unsaved or bool(document.pasted)  # no file holds it
        if before is None:
            self.set_document(document)
            return
        if document.recipe.file != before.recipe.file:  # what was right for one file may mislead on the next
            self._divide_as_needed()
        title = f"Open {document.data.name}"
        self.undo.push(_Step(title, lambda: self.set_document(document), lambda: self.set_document(before)))

    def replace_all(
        self, document: Document | None, results: Sequence[Result], experiment: Experiment, moved: Callable[[], object]
    ) -> None:
        """Open a workspace. Undo and Redo each set aside what is open then, so no later result is lost by them."""
        aside = document, tuple(results), experiment, dict[str, Document](), False

        def exchange() -> None:
            nonlocal aside
            for job in [*self._pending.values(), *self.jobs.of("training")]:  # they belong to what goes
                self.jobs.cancel(job)
            document, results, experiment, earlier, unsaved = aside
            aside = self.document, self.results, self.experiment, self._earlier.copy(), self.unsaved
            self.select(None)
            self.set_document(document)
            self.set_results(results, [each for each in results if not is_on_other_data(each, document)][-1:])
            self.set_experiment(experiment)
            self._earlier, self.unsaved = earlier, unsaved
            moved()

        self.undo.push(_Step(OPEN_WORKSPACE, exchange, exchange))

    def produce(
        self,
        title: str,
        work: Callable[[Run], Result],
        *,
        seed: int = 1,
        failed: Failed | None = None,
        then: Callable[[], object] | None = None,
        queue: Queue = "training",
    ) -> Job:
        """Queue work for a result, which has its place in the list at once and is chosen when it comes."""
        self._last_number += 1
        number, from_weka = self._last_number, frozenset(self.from_weka)

        def done(result: Result) -> None:
            del self._pending[number]
            self.add_result(replace(result, number=number, weka_note=weka_note(result, from_weka)))
            self.said.emit(f"{title}: done in {time.monotonic() - (job.started_at or 0):.2f} s.")
            if then:
                then()

        job = self._pending[number] = self.jobs.submit(title, work, done, failed or self.banner.fail, queue, seed)
        self.results_changed.emit()
        return job

    def add_result(self, result: Result) -> None:
        if not result.number:
            result = replace(result, number=self._last_number + 1)
        self.set_results([*self.results, result], [result])
        self.unsaved = self.unsaved or result.predictions is not None or result.rows is not None

    def set_results(self, results: Sequence[Result], chosen: Sequence[Result]) -> None:
        self.results = tuple(sorted(results, key=lambda result: result.number))
        self._last_number = max([self._last_number, *(result.number for result in results)])
        changed, self.chosen = self.chosen != tuple(chosen), tuple(chosen)
        self.results_changed.emit()
        if changed:
            self.chosen_changed.emit()

    def choose(self, results: Sequence[Result]) -> None:
        if tuple(results) != self.chosen:
            self.chosen = tuple(results)
            self.chosen_changed.emit()

    def swap_results(self, title: str, old: Sequence[Result], new: Sequence[Result]) -> None:
        """Undoably: with no new ones it deletes."""

        def swap(going: Sequence[Result], coming: Sequence[Result]) -> None:
            staying = [result for result in self.results if result not in going]
            self.set_results([*staying, *coming], coming or staying[-1:])

        self.undo.push(_Step(title, lambda: swap(old, new), lambda: swap(new, old)))
        self.unsaved = True

    def select(self, row_numbers: Array | None, source: str = "", by: QObject | None = None) -> None:
        selection = Selection.of(source, row_numbers) if row_numbers is not None and len(row_numbers) else None
        if selection is not None or self.selection is not None:
            self.selection = selection
            self.selection_changed.emit(by)

    def selection_in(self, source: str) -> Selection | None:
        return self.selection if self.selection is not None and self.selection.source == source else None

    def set_testing(self, testing: Testing) -> None:
        if testing != self.testing:
            self.testing = testing
            self.testing_changed.emit()

    def set_measures(self, measures: Mapping[str, str]) -> None:
        if measures != self.measures:
            self.measures = measures
            self.measures_changed.emit()

    def choose_measure(self, task: str, key: str) -> None:
        """For results, sweeps and the experiment. Without a key, each target gets the measure that suits it."""
        self.set_measures({kind: chosen for kind, chosen in {**self.measures, task: key}.items() if chosen})
        self.set_experiment(replace(self.experiment, measure=key))

    def judged(self, result: Result) -> Result:
        """A copy to show or to save as text, under the headline measure."""
        return result.judged_by(self.measures)

    def set_experiment(self, experiment: Experiment) -> None:
        if any(getattr(experiment, each.name) != getattr(self.experiment, each.name) for each in fields(Experiment)):
            self.experiment, self.unsaved = experiment, True
        self.experiment_changed.emit()

    def _drop_ended(self) -> None:
        listed = self.jobs.listed
        self._pending = {number: job for number, job in self._pending.items() if job in listed}
        self.results_changed.emit()


class _Step(QUndoCommand):
    def __init__(self, title: str, forward: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__(title.replace("&", "&&"))
        self._forward, self._back = forward, back

    def redo(self) -> None:
        self._forward()

    def undo(self) -> None:
        self._back()
