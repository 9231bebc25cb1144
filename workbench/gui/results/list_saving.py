"""Save a result's scored rows."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from algorithms.core import Ints, Run, wording
from kauri_io.writing import write_predictions
from workbench.gui.context import Context
from workbench.gui.file_dialogs import ask_save_as
from workbench.state.handing_on import ListContent, list_of
from workbench.state.results import Result

REASONS = 3
# For a typed ending that is not the chosen kind's, the first kind with that ending counts.
KINDS = {
    "Excel workbook, with reasons": (".xlsx", ListContent(keep_columns=True, reasons=REASONS)),
    "Excel workbook, without reasons": (".xlsx", ListContent(keep_columns=True)),
    "CSV, only the predictions": (".csv", ListContent()),
    "CSV, with all columns and reasons": (".csv", ListContent(keep_columns=True, reasons=REASONS)),
}


def save_list(context: Context, parent: QWidget, result: Result, rows: Ints | None = None) -> None:
    """`rows` are the places of the predictions on screen, in their order."""
    if result.predictions is None:
        return
    kinds = {name: [suffix] for name, (suffix, _) in KINDS.items()}
    answer = ask_save_as(parent, context.settings, "Save the predictions", f"{result.stem}-predictions", kinds)
    if answer is None:
        return
    (file, kind), scored, banner = answer, len(result.predictions), context.banner

    def write(run: Run) -> tuple[int, tuple[str, ...]]:
        listed = list_of(result, rows, _content(file, kind), run.part(0.7))
        write_predictions(listed, file, run.part(0.3))
        return len(listed), run.warnings

    def written(outcome: tuple[int, tuple[str, ...]]) -> None:
        saved, warnings = outcome
        which = "the predictions" if saved == scored else f"{saved:,} of the {wording.count(scored, 'row')}, as shown,"
        context.said.emit(f"Saved {which} to {file}.")
        if news := [warning for warning in warnings if warning not in result.warnings]:
            banner.say(news, "warning")

    context.submit("Saving the predictions", write, written)


def _content(file: str, chosen: str) -> ListContent:
    offered = (KINDS[chosen], *KINDS.values())
    return next((content for suffix, content in offered if suffix == Path(file).suffix.lower()), ListContent())
