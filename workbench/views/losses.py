"""The loss after each round or epoch, of a finished model or of one in training."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Exhibit
from algorithms.core.loss_curve import LossCurve, LossesSoFar
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.registry import exhibit_so_far

COLOURS = (5, 4, 3)  # from the palette's far end, since classes may be drawn beside this


def loss_chart(
    curves: Sequence[LossCurve], is_class: bool, step: str = "Round", note: str = "", marks_kept: bool = True
) -> Chart:
    series, guides = [], []
    for place, curve in enumerate(curves):
        colour = COLOURS[place % len(COLOURS)]
        is_tested = len(curve.held_out) > 0
        for rows, losses in (("held out", curve.held_out), ("training", curve.training)):
            name = f"{curve.name}: {rows}" if len(curves) > 1 else rows
            is_minor = is_tested and rows == "training"
            if len(losses):
                series.append(Series(name, np.arange(len(losses)), losses, "line", colour, is_minor, thin=is_minor))
        judged = curve.held_out if is_tested else curve.training
        if marks_kept and 0 < curve.kept < len(judged):
            guides.append(Guide(f"{curve.kept:,} kept", curve.kept, float(judged[curve.kept])))
    x, y = Axis(step, style="whole"), Axis("Log loss" if is_class else "RMSE")
    return Chart(f"Loss by {step.lower()}", x, y, series, guides, note)


@exhibit_so_far.register
def _losses_so_far(news: LossesSoFar) -> Exhibit:
    note = "Lower is better. The result appears when training and testing have ended."
    return loss_chart(news.curves, news.is_class, news.step, note, marks_kept=False)
