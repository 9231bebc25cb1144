"""What Tuned tried."""

import numpy as np

from algorithms.core import Column, Exhibit, Table, wording
from algorithms.core.kinds import parse_number
from algorithms.meta.wrappers.tuned import TunedModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

FLATTERS = (
    "The best inner score is a little optimistic, because it was chosen from many. Report the score in the Summary "
    "instead."
)


def tried_table(model: TunedModel) -> Table:
    """The best first."""
    criterion = model.criterion
    order = sorted(range(len(model.tried)), key=lambda at: (at != model.chosen, criterion.loss(model.tried[at].score)))
    tried = [model.tried[place] for place in order]
    columns = [Column(name, [each.values[place] for each in tried]) for place, name in enumerate(model.options)]
    columns.append(Column(criterion.title, [each.score for each in tried], criterion.style))
    if any(each.failure for each in tried):
        columns.append(Column("Remark", [each.failure for each in tried]))
    return Table("Settings tried", columns, highlight=[0])


def tuning_view(model: TunedModel, viewer: Viewer) -> list[Exhibit]:
    table, criterion = tried_table(model), model.criterion
    scores = np.array([each.score for each in model.tried])
    if not model.options or np.isnan(scores[model.chosen]):
        return [Table(table.title, table.columns, model.text())]
    along = viewer.choice("Option", model.options) if len(model.options) > 1 else 0
    texts = [each.values[along] for each in model.tried]
    values = list(dict.fromkeys(texts))
    if np.isfinite([parse_number(value) for value in values]).all():
        values.sort(key=parse_number)
    x = np.array([values.index(text) for text in texts], np.float64)
    best = np.array([min(scores[x == place].tolist(), key=criterion.loss) for place in range(len(values))])
    tips = [f"{model.setting_text(place)}\n{criterion.name}: {criterion.text(at)}" for place, at in enumerate(scores)]
    series = [Series("", np.arange(len(values)), best, colour=0), Series("", x, scores, "points", 0, tips=tips)]
    chart = Chart(
        f"{criterion.title} on the inner folds",
        Axis(model.options[along], [wording.shorten(value, 24) for value in values]),
        Axis(criterion.name, style="percent" if criterion.style == "percent" else "number"),
        series,
        [Guide("chosen", x[model.chosen], scores[model.chosen])],
        f"{model.text()} {FLATTERS}",
        figures=lambda: table,
    )
    return [chart, table]
