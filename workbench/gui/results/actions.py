"""What can be done with the chosen result, from the menu bar, its right-click menu and buttons alike."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QInputDialog, QWidget

from algorithms.core import KauriError, Learner, Remedy, Run, Task, UnsuitableError, wording
from algorithms.core.remedies import remedies_of
from algorithms.export import to_dot, to_sql
from algorithms.export.dialects import DEFAULT_DIALECT, DIALECTS
from algorithms.registry import first_choice
from kauri_io import save_model as write_model
from kauri_io.files import write_text
from kauri_io.model_file import saved_message
from workbench.gui.context import TARGET_NEEDED, Context
from workbench.gui.file_dialogs import MODEL_FILES, ask_open, ask_save
from workbench.gui.results.heeding import TEST_OPTIONS, heed, show_rows
from workbench.gui.results.mapping import offering_remedies
from workbench.state import producing, repeat, results, reusing
from workbench.state.document import Document
from workbench.state.results import NewFile, Result, Testing

Train = Callable[[Document, Learner, Testing, Run], Result]

CLASSIFY, VISUALIZE = "Classify/Regress", "Visualize"


def start(context: Context, learner: Learner, train: Train = producing.train) -> None:
    """Queue a run with the shared test options, or say in the banner what stands in its way."""
    context.when_settled(lambda: _start(context, learner, train))


def _start(context: Context, learner: Learner, train: Train) -> None:
    document, testing, banner = context.document, context.testing, context.banner
    if document is None:
        raise KauriError("Open a data file first (File > Open data).")
    if not document.data.schema.has_target:
        banner.say(TARGET_NEEDED)
        return
    if testing.protocol.mode == "test" and testing.file is None:
        raise KauriError("Choose the test file first, with Set in the test options.")

    def retry(file: NewFile) -> None:
        context.set_testing(replace(testing, file=file))
        start(context, learner, train)

    mismatch = offering_remedies(context, testing.file, retry) if testing.file else banner.fail

    def mend(remedy: Remedy) -> None:
        if remedy.learner:
            mended = learner.with_option(remedy.learner, remedy.option, remedy.value)
            context.learner_offered.emit(mended)
            start(context, mended, train)
        else:
            heed(context, remedy, testing.protocol, then=partial(start, context, learner, train))

    def failed(error: Exception) -> None:
        if any(remedy.learner or remedy.option in TEST_OPTIONS for remedy in remedies_of(error)):
            banner.fail(error, mend=mend)
            return
        if not isinstance(error, UnsuitableError):
            mismatch(error)
            return
        better, target = first_choice(document.data), document.data.schema.target.name
        remedies: dict[str, Callable[[], object]] = {}
        if better != learner:
            remedies[f"Choose {better.name}"] = lambda: context.learner_offered.emit(better)
        if document.recipe.task:
            other: Task = "number" if document.recipe.task == "class" else "class"
            title = f"Treat it as a {other}"
            remedies[title] = lambda: context.change(title, lambda now, run: now.with_target(target, run, other))
        banner.fail(error, remedies)

    def show_if_unscored() -> None:
        if context.chosen[0].evaluation is None:
            context.place_wanted.emit("", "Predictions")  # that page says why there is no score

    banner.hide()
    context.produce(
        results.title_of(document.wrap(learner)),
        lambda run: train(document, learner, testing, run),
        seed=testing.seed,
        failed=failed,
        then=show_if_unscored,
    )


def mend_result(context: Context, result: Result, remedy: Remedy) -> None:
    """Carry out the remedy of a result's finding, and run its learner again."""
    document, evaluation, learner = context.document, result.evaluation, result.learner
    if remedy.option == "rows":
        show_rows(context, result, remedy)
    elif remedy.option == "view":
        context.place_wanted.emit("", str(remedy.value))
    elif document is None or document.source != result.source or evaluation is None or learner is None:
        context.banner.say("This result was made from other data. Open that data, and run it again.", "problem")
    else:
        context.set_testing(
            replace(context.testing, file=result.new_file or context.testing.file, seed=evaluation.seed)
        )
        heed(context, remedy, evaluation.protocol, then=partial(start, context, document.unwrap(learner)))


def add_ranges(context: Context, parent: QWidget, result: Result) -> None:
    seed = result.evaluation.seed if result.evaluation else 1
    context.produce(f"Adding ranges to {result.name}", partial(producing.add_ranges, result), seed=seed)


def save_buffer(context: Context, parent: QWidget, result: Result) -> None:
    if file := ask_save(parent, context.settings, "Save the result buffer", result.stem, {"Text": [".txt"]}):
        judged = context.judged(result)
        _save(context, lambda _: write_text(file, judged.buffer()), f"Saved the result buffer to {file}.")


def save_model(context: Context, parent: QWidget, result: Result) -> None:
    if file := ask_save(parent, context.settings, "Save the model", result.stem, MODEL_FILES):
        _save(context, lambda _: write_model(result.model, file), saved_message(result.model, file))


def export_sql(context: Context, parent: QWidget, result: Result, dialect: str = DEFAULT_DIALECT) -> None:
    form = f"SQL for {DIALECTS[dialect].title}"
    _export(context, parent, result, partial(to_sql, result.model, dialect=dialect), form, [".sql"])


def export_dot(context: Context, parent: QWidget, result: Result) -> None:
    _export(context, parent, result, partial(to_dot, result.model), "Graphviz", [".dot", ".gv"])


def _export(
    context: Context, parent: QWidget, result: Result, write: Callable[[Run], str], form: str, suffixes: list[str]
) -> None:
    """The text comes first, so that a refusal does not follow the choice of a name."""

    def save(text: str) -> None:
        if file := ask_save(parent, context.settings, f"Export as {form}", result.stem, {form: suffixes}):
            _save(context, lambda _: write_text(file, text), f"Saved the model to {file}, as {form}.")

    context.submit("", write, save, "view")


def report(context: Context, parent: QWidget, result: Result) -> None:
    from workbench.gui.report.writing import ask_and_write

    ask_and_write(context, parent, [context.judged(each) for each in context.chosen if not each.is_unsupervised])


def _save(context: Context, write: Callable[[Run], object], message: str) -> None:
    context.submit("Saving", write, lambda _: context.said.emit(message))


def ask_and_load_model(context: Context, parent: QWidget) -> None:
    if file := ask_open(parent, context.settings, "Load a model", MODEL_FILES):
        load_model(context, file)


def load_model(context: Context, file: str) -> None:
    context.place_wanted.emit(CLASSIFY, "Summary")
    context.banner.hide()
    context.produce(f"Loading {Path(file).name}", lambda _: producing.load(file), queue="files")


def score_file(context: Context, parent: QWidget, result: Result) -> None:
    if file := ask_open(parent, context.settings, "Choose the file to score"):
        score(context, result, NewFile(file))


def score(context: Context, result: Result, new: NewFile) -> None:
    _apply(context, result, new, producing.score, "Predictions")


def re_evaluate(context: Context, parent: QWidget, result: Result) -> None:
    if file := ask_open(parent, context.settings, "Choose the file to test on"):
        _apply(context, result, NewFile(file), producing.re_evaluate, "Summary")


def _apply(
    context: Context, result: Result, new: NewFile, work: Callable[[Result, NewFile, Run], Result], page: str
) -> None:
    context.place_wanted.emit("", page)
    context.banner.hide()
    failed = offering_remedies(context, new, lambda mapped: _apply(context, result, mapped, work, page))
    context.produce(f"Scoring {Path(new.file).name}", lambda run: work(result, new, run), failed=failed, queue="files")


def copy_as_python(context: Context, parent: QWidget, result: Result) -> None:
    _copy(context, "Python", lambda _: repeat.as_python(context.judged(result)))


def copy_as_command(context: Context, parent: QWidget, result: Result) -> None:
    _copy(context, "a command", lambda _: repeat.as_command(context.judged(result)))


def _copy(context: Context, form: str, write: Callable[[Run], str]) -> None:
    def done(text: str) -> None:
        QApplication.clipboard().setText(text)
        context.said.emit(f"Copied the result as {form}.")

    context.submit("", write, done, "view")


def rename(context: Context, parent: QWidget, result: Result) -> None:
    name, accepted = QInputDialog.getText(parent, "Rename the result", "Name", text=result.name)
    if accepted and name != result.name:
        context.swap_results("Rename the result", [result], [replace(result, given_name=name.strip())])


def delete(context: Context, parent: QWidget, result: Result) -> None:
    context.swap_results(f"Delete {wording.count(len(context.chosen), 'result')}", context.chosen, [])


def reuse_settings(context: Context, parent: QWidget, result: Result) -> None:
    """The result's data, steps, test options and learner. Undo brings back the data that was open."""
    learner, data = result.learner, reusing.training_data(result, context.results)

    def offer(document: Document | None) -> None:
        if document and document is not context.document:
            context.bring_back(document)
            context.said.emit(f"Brought back the data and the steps of result {result.number}.")
        if result.evaluation:
            file = result.new_file or context.testing.file
            context.set_testing(Testing(result.evaluation.protocol, file, result.evaluation.seed))
        if result in context.results:
            context.choose([result])
        if learner:
            context.learner_offered.emit(document.unwrap(learner) if document else learner)
        elif result.method:
            context.method_offered.emit(result)

    if data is None:
        offer(context.document)
    else:
        context.submit(
            "Reusing the settings", lambda run: reusing.document_of(result, data, context.document, run), offer
        )


def visualize(page: str, context: Context, parent: QWidget, result: Result) -> None:
    context.place_wanted.emit(VISUALIZE, page)
