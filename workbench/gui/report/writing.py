"""Paint a report and save it: in the window a step at a time, so that clicks get through."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QWidget

from algorithms.core import KauriError, Run
from kauri_io.files import replacing
from workbench.gui.context import Context
from workbench.gui.exhibits.export import PIXELS_PER_INCH, as_image, as_png
from workbench.gui.exhibits.registry import preload
from workbench.gui.file_dialogs import ask_save
from workbench.gui.report.pdf import pdf_steps
from workbench.gui.report.pictures import drawing_of
from workbench.state.report import KINDS, is_pdf
from workbench.state.report.blocks import Picture, Report
from workbench.state.report.content import report_on
from workbench.state.report.markup import page
from workbench.state.results import Result

TITLE = "Writing the report"


def write_report(results: Sequence[Result], file: str, run: Run) -> None:
    """All at once, for the command line."""
    *_, content = _steps(report_on(results, run), is_pdf(file))
    assert content is not None
    _save(content, file)


def ask_and_write(context: Context, parent: QWidget, results: Sequence[Result]) -> None:
    banner = context.banner
    file = ask_save(parent, context.settings, "Save the report", f"{results[0].stem}-report", KINDS)
    if not file:
        return

    def prepare(run: Run) -> Iterator[bytes | None]:
        as_pdf, report = is_pdf(file), report_on(results, run)
        preload(block.exhibit for block in report.blocks if isinstance(block, Picture))
        return _steps(report, as_pdf)

    def advance(steps: Iterator[bytes | None]) -> None:
        try:
            content = next(steps)
        except KauriError as error:
            context.jobs.failed.emit("files", error)  # so that a window that is closing stays
            banner.fail(error)
            return
        if content is None:  # an empty job between steps lets the window answer, and Stop end it
            context.jobs.submit(TITLE, lambda _: steps, advance, banner.fail, "files")
        else:
            said = f"Saved the report to {file}."
            context.jobs.submit(
                TITLE, lambda _: _save(content, file), lambda _: context.said.emit(said), banner.fail, "files"
            )

    context.submit(TITLE, prepare, advance)


def _steps(report: Report, as_pdf: bool) -> Iterator[bytes | None]:
    """None after each picture, and at last the file."""
    if as_pdf:
        yield from pdf_steps(report)
        return
    pictures = {}
    for block in report.blocks:
        if isinstance(block, Picture):
            image = as_image(drawing_of(block.exhibit), 2 * PIXELS_PER_INCH)
            yield None
            pictures[block] = as_png(image)
            yield None
    yield page(report, pictures).encode(errors="replace")


def _save(content: bytes, file: str) -> None:
    with replacing(file) as stream:
        stream.write(content)
