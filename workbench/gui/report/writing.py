"""Paint a report and save it. In the window, jobs do all but lay out the charts' axes, which needs a widget."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from algorithms.core import Run
from kauri_io.files import replacing
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Drawing
from workbench.gui.exhibits.picture_formats import PIXELS_PER_INCH, as_image, as_png
from workbench.gui.exhibits.registry import preload
from workbench.gui.file_dialogs import ask_save
from workbench.gui.report.options_form import ReportForm
from workbench.gui.report.pdf import as_pages
from workbench.gui.report.pictures import drawing_of
from workbench.state.report import KINDS, ReportOptions, is_pdf
from workbench.state.report.blocks import Picture, Report
from workbench.state.report.content import report_on, usual_title
from workbench.state.report.markup import page
from workbench.state.results import Result
from workbench.views.base.charts import Chart

TITLE = "Writing the report"


def write_report(results: Sequence[Result], file: str, run: Run, options: ReportOptions) -> None:
    """All at once, for the command line."""
    _paint_and_save(report_on(results, run.part(0.8), options), {}, file, run.part(0.2))


def ask_and_write(context: Context, parent: QWidget, results: Sequence[Result]) -> None:
    banner, form = context.banner, ReportForm(usual_title(results), context.report_options)
    file = ask_save(parent, context.settings, "Save the report", f"{results[0].stem}-report", KINDS, form)
    if not file:
        return
    options = context.report_options = form.options
    laid_out: dict[Picture, Drawing] = {}
    others = tuple(context.results)

    def prepare(run: Run) -> Report:
        is_pdf(file)
        report = report_on(results, run, options, others)
        preload(picture.exhibit for picture in _pictures(report))
        return report

    def advance(report: Report) -> None:
        waiting = [each for each in _pictures(report) if isinstance(each.exhibit, Chart) and each not in laid_out]
        if waiting:  # an empty job after each chart lets the window answer, and Stop end it
            laid_out[waiting[0]] = drawing_of(waiting[0].exhibit)
            context.jobs.submit(TITLE, lambda _: report, advance, banner.fail, "files")
        else:
            context.jobs.submit(
                TITLE, lambda run: _paint_and_save(report, laid_out, file, run), saved, banner.fail, "files"
            )

    def saved(_: object) -> None:
        context.said.emit(f"Saved the report to {file}.")

    context.submit(TITLE, prepare, advance)


def _pictures(report: Report) -> list[Picture]:
    return [block for block in report.blocks if isinstance(block, Picture)]


def _paint_and_save(report: Report, laid_out: Mapping[Picture, Drawing], file: str, run: Run) -> None:
    drawings = {each: laid_out.get(each) or drawing_of(each.exhibit) for each in _pictures(report)}
    if is_pdf(file):
        content = as_pages(report, drawings, run)
    else:
        images: dict[Picture, bytes] = {}
        for picture, drawing in drawings.items():
            run.progress(len(images) / len(drawings))
            images[picture] = as_png(as_image(drawing, 2 * PIXELS_PER_INCH))
        content = page(report, images).encode(errors="replace")
    run.check()
    with replacing(file) as stream:
        stream.write(content)
