"""The terms of an additive model: all of them by strength, and each as a curve, as bars or as a heat map."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Attribute, Column, Exhibit, Floats, Ints, Note, Table, shares, wording
from algorithms.meta.boosting.additive_model import AdditiveModel
from algorithms.meta.boosting.terms import AdditiveTerm
from algorithms.numerics.byte_bins import NULL_BIN
from workbench.views.base.charts import Axis, Chart, Guide, Regions, Series
from workbench.views.base.viewer import Viewer
from workbench.views.boosting.scores import ShownScore

BAND = 2  # standard errors to either side
BAND_NAME = f"± {BAND} standard errors"
HISTOGRAM_BARS = 50
MOST_BARS = 30
MISSING = "(missing)"


def terms_view(model: AdditiveModel, viewer: Viewer) -> list[Exhibit]:
    if not model.terms:
        return [Note("Terms", model.describe())]
    titles = [model.title_of(term) for term in model.terms]
    is_date = model.schema.target.kind == "date"
    unit = model.loss.unit / wording.MILLISECONDS_PER_DAY if is_date else model.loss.unit
    strengths = unit * np.array([term.strength for term in model.terms])
    moved = f"{model.score_name}, in days" if is_date else model.score_name
    columns = [
        Column("Term", titles),
        Column("Average effect", strengths, "number", "The mean size of what the term adds or subtracts."),
        Column("Share", shares(strengths), "share", "The term's share of the average effects of all the terms."),
    ]
    note = f"How far each term moves the {moved}, on average over the training rows. Double-click a term to see it."
    return [Table("Terms", columns, note, opens=("term", "Term"))]


def term_view(model: AdditiveModel, viewer: Viewer) -> list[Exhibit]:
    if not model.terms:
        return [Note("One term", model.describe())]
    term = model.terms[viewer.choice("Term", [model.title_of(term) for term in model.terms])]
    shown = _ShownTerm(model, term, ShownScore.chosen(model, viewer))
    if len(term.grid.columns) == 2:
        return [_heat_map(shown)]
    return [_bars(shown) if shown.attribute().is_nominal else _curve(shown, viewer)]


@dataclass(frozen=True, eq=False)
class _ShownTerm:
    model: AdditiveModel
    term: AdditiveTerm
    score: ShownScore

    @property
    def title(self) -> str:
        return self.model.title_of(self.term)

    @property
    def values(self) -> Floats:
        return self.score.unit * self.term.values[:, self.score.output]

    @property
    def reaches(self) -> Floats:
        """Of the band, to either side."""
        return BAND * abs(self.score.unit) * self.term.errors[:, self.score.output]

    @property
    def axis_title(self) -> str:
        return f"Adds to the {self.score.name}"

    def attribute(self, side: int = 0) -> Attribute:
        return self.model.schema[self.model.bins.attributes[self.term.grid.columns[side]]]

    def place_names(self, side: int = 0) -> list[str]:
        """Along one side of the term: the missing values, and then each interval or group of labels."""
        bins, attribute = self.model.bins, self.attribute(side)
        column, places = self.term.grid.columns[side], self.term.grid.places[side]
        names = [MISSING]
        for place in range(1, self.term.grid.shape[side]):
            if attribute.is_nominal:
                codes = np.flatnonzero(places[bins.label_bins[column]] == place)
                first = attribute.values[codes[0]]
                names.append(first if len(codes) == 1 else f"{first} and {len(codes) - 1:,} more")
            else:
                own, edges = np.flatnonzero(places == place), [-np.inf, *bins.cuts[column], np.inf]
                names.append(_interval_text(attribute, edges[own[0] - 1], edges[own[-1]]))
        return names

    @property
    def has_band(self) -> bool:
        """It is the spread of the bags, and Auto grows only one bag on very many rows."""
        return bool(self.term.errors.any())

    @property
    def band_name(self) -> str:
        return BAND_NAME if self.has_band else "uncertainty not measured"

    def tip(self, name: str, cell: int) -> str:
        figure = wording.number(self.values[cell], 3)
        if self.has_band:
            figure += f" ± {wording.number(self.reaches[cell], 2)}"
        return f"{name}\nadds {figure}\n{wording.count(round(self.term.weight[cell]), 'training row')}"

    def table(self, names: list[Column], cells: Ints) -> Table:
        figures = [
            Column("Adds", self.values[cells], "number"),
            Column(BAND_NAME, self.reaches[cells] if self.has_band else np.full(len(cells), np.nan), "number"),
            Column("Rows", self.term.weight[cells], "weight"),
        ]
        return Table(self.title, [*names, *figures], f"{self.axis_title}.")


def _interval_text(attribute: Attribute, low: float, high: float) -> str:
    if np.isinf(low):
        return "any value" if np.isinf(high) else f"≤ {attribute.brief(high)}"
    return f"> {attribute.brief(low)}" if np.isinf(high) else f"({attribute.brief(low)}, {attribute.brief(high)}]"


def _curve(shown: _ShownTerm, viewer: Viewer) -> Chart:
    """In steps, as the model has it. The rows' histogram lies beneath, and the missing values stand to the right."""
    model, weight, attribute = shown.model, shown.term.weight, shown.attribute()
    (column,) = shown.term.grid.columns
    low, high = model.ends[column].tolist()
    if low == high:
        low, high = low - 0.5, high + 0.5
    edges, names = np.array([low, *model.bins.cuts[column], high]), shown.place_names()
    cells = np.arange(len(weight)) if weight[NULL_BIN] else np.arange(NULL_BIN + 1, len(weight))
    corners = np.arange(NULL_BIN + 1, len(weight)).repeat(2)
    tips = [shown.tip(names[cell], cell) for cell in corners.tolist()]
    x, values, reaches = edges.repeat(2)[1:-1], shown.values, shown.reaches
    series = [
        Series(f"{attribute.name}, {shown.band_name}", x, values[corners], colour=5, tips=tips, band=reaches[corners])
    ]

    if viewer.has_training:
        rows, index = viewer.training(), model.bins.attributes[column]
        numbers, weights = rows.columns[index][rows.known(index)], rows.weights[rows.known(index)]
    else:  # a saved model knows only its bins
        numbers, weights = edges[:-1] / 2 + edges[1:] / 2, weight[NULL_BIN + 1 :]
    width = high / HISTOGRAM_BARS - low / HISTOGRAM_BARS
    counts = np.bincount(np.clip(numbers / width - low / width, 0, HISTOGRAM_BARS - 1).astype(int), weights)
    middles, guides = low + width * (np.arange(len(counts)) + 0.5), [Guide(y=0)]
    if weight[NULL_BIN]:
        apart, value, reach = high + 5 * width, values[NULL_BIN], reaches[NULL_BIN]
        counts, middles = np.append(counts, weight[NULL_BIN]), np.append(middles, apart)
        series.append(Series("", np.full(2, apart), np.array([value - reach, value + reach]), colour=4, thin=True))
        tip = shown.tip(MISSING, NULL_BIN)
        series.append(Series("missing values", np.array([apart]), np.array([value]), "points", 4, tips=[tip]))
        guides.append(Guide("missing", x=high + 2 * width))

    bottom, top = min((values - reaches)[cells].min(), 0), max((values + reaches)[cells].max(), 0)
    room = (top - bottom) or 1.0
    floor, heights = bottom - 0.22 * room, 0.18 * room * counts / counts.max()
    row_tips = [wording.count(round(count), "training row") for count in counts.tolist()]
    series.append(
        Series("training rows", middles, heights, "bars", faded=True, sizes=width, tips=row_tips, floor=floor)
    )
    return Chart(
        shown.title,
        Axis(attribute.name, style="date" if attribute.kind == "date" else "number"),
        Axis(shown.axis_title, limits=(floor, top + 0.04 * room)),
        series,
        guides,
        "0 is the average training row. The band shows how uncertain the curve is.",
        figures=lambda: shown.table([Column(attribute.name, [names[cell] for cell in cells])], cells),
    )


def _bars(shown: _ShownTerm) -> Chart:
    weight, values, names = shown.term.weight, shown.values, shown.place_names()
    cells = np.flatnonzero(weight)
    cells = cells[np.lexsort((-values[cells], cells == NULL_BIN))]
    drawn = cells[np.isin(cells, np.argsort(-weight, kind="stable")[:MOST_BARS])]
    x, reaches = np.arange(len(drawn)), shown.reaches[drawn]
    series = []
    for colour, own in ((4, drawn != NULL_BIN), (-1, drawn == NULL_BIN)):
        tips = [shown.tip(names[cell], cell) for cell in drawn[own].tolist()]
        series.append(Series("", x[own], values[drawn][own], "bars", colour, tips=tips))
    ends: Array = np.column_stack([values[drawn] - reaches, values[drawn] + reaches, np.full(len(drawn), np.nan)])
    series.append(
        Series(
            shown.band_name, x.repeat(3), ends.ravel(), tips=[shown.tip(names[c], c) for c in drawn.repeat(3).tolist()]
        )
    )
    note = "0 is the average training row."
    if len(drawn) < len(cells):
        note += f" Only the {MOST_BARS} most common labels are drawn."
    labels, rows = [names[cell] for cell in drawn], [wording.count(round(weight[cell]), "row") for cell in drawn]
    return Chart(
        shown.title,
        Axis(shown.attribute().name, labels, details=rows),
        Axis(shown.axis_title),
        series,
        [Guide(y=0)],
        note,
        figures=lambda: shown.table([Column(shown.attribute().name, [names[cell] for cell in cells])], cells),
    )


def _heat_map(shown: _ShownTerm) -> Chart:
    """A cell for each pair of steps, which hold about equally many rows."""
    shape = shown.term.grid.shape
    weight = shown.term.weight.reshape(shape)
    across, up = np.flatnonzero(weight.any(axis=1)), np.flatnonzero(weight.any(axis=0))
    cells = across[None, :] * shape[1] + up[:, None]
    first, second = shown.attribute(0).name, shown.attribute(1).name
    x_names, y_names = (np.array(shown.place_names(side))[own].tolist() for side, own in enumerate((across, up)))

    def tip(line: int, place: int) -> str:
        return shown.tip(f"{first}: {x_names[place]}\n{second}: {y_names[line]}", cells[line, place])

    def figures() -> Table:
        names = [Column(first, x_names * len(up)), Column(second, np.repeat(y_names, len(across)).tolist())]
        return shown.table(names, cells.ravel())

    values = shown.values[cells]
    largest = float(np.abs(values).max()) or 1.0
    return Chart(
        shown.title,
        Axis(first, x_names),
        Axis(second, y_names),
        [],
        note="What the two inputs add together, in addition to their own curves.",
        regions=Regions(values, (-0.5, len(across) - 0.5), (-0.5, len(up) - 0.5), tip=tip, pale=False),
        scale=Axis(shown.axis_title, limits=(-largest, largest)),
        figures=figures,
    )
