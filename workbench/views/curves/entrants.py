"""The results that share a picture, each seen as one class against the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core import Array, Column, Exhibit, Floats, KauriError, Lazy, Predictions, Table, wording
from algorithms.core.tables import Picker, Style
from algorithms.evaluation.policy import policy_of
from algorithms.evaluation.result import Evaluation
from algorithms.evaluation.thresholds import Steps
from workbench.views.base.charts import Chart, Series
from workbench.views.base.viewer import Viewer
from workbench.views.results.tables import rows_numbered

Results = Mapping[str, Evaluation]  # by name; they have the same target and scored rows

LEGEND_NAME = 30  # characters, which leaves room for a figure
INK = 7  # in the palette: black, or white when dark


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    place: int | None  # among several, for its colour and dashes; alone, it has the colour of its class
    evaluation: Evaluation
    positive: int
    scores: Floats
    steps: Steps

    @property
    def predictions(self) -> Predictions:
        return self.evaluation.predictions

    @property
    def label(self) -> str:
        """Of the positive class."""
        return wording.shorten(self.predictions.classes[self.positive], 24)

    @property
    def order(self) -> Array:
        """The rows by falling score; tied ones stay as in the data."""
        return self.evaluation.latest("order", self.steps, lambda: np.argsort(-self.scores, kind="stable"))

    def series(self, x: Array, y: Array, figure: str = "", **more: Any) -> Series:
        name = wording.shorten(self.name, LEGEND_NAME) + (f" ({figure})" if figure else "")
        colour = self.positive if self.place is None else self.place
        return Series(name, x, y, colour=colour, stroke=self.place or 0, **more)

    def step_tips(self, steps: Sequence[int] | Array) -> Lazy:
        return Lazy(len(steps), lambda at: self.step_text(steps[at]))

    def scoring(self, low: float, high: float) -> Picker:
        """The rows with a score from `low` to `high`."""
        return rows_numbered(lambda: self.predictions.row_numbers[(self.scores >= low) & (self.scores <= high)])

    def step_text(self, step: int) -> str:
        steps = self.steps
        tp, fp = steps.tp[step], steps.fp[step]
        counts = {"TP": tp, "FP": fp, "FN": steps.positives - tp, "TN": steps.negatives - fp}
        rates = {"TP rate": steps.tp_rate, "FP rate": steps.fp_rate, "precision": steps.precision}
        return "\n".join(
            [
                wording.shorten(self.name),
                f"score ≥ {wording.number(steps.scores[step], 6)}" if step else f"no row is predicted as {self.label}",
                ", ".join(f"{name} {counted(count)}" for name, count in counts.items()),
                ", ".join(f"{name} {wording.percent(rate[step])}" for name, rate in rates.items()),
            ]
        )


@dataclass(frozen=True, eq=False)
class Curves(Chart):
    """A chart whose numbers say more than its points do: they have the thresholds and the counts."""

    numbers: Callable[[], Sequence[Column]] = field(kw_only=True)

    def table(self) -> Table:
        return Table(self.title, self.numbers(), self.note)


def entrants_of(results: Results, viewer: Viewer, *, needs_others: bool = False) -> list[Entrant]:
    """Asks for the positive class. With `needs_others`, some rows must be of another class."""
    first = next(iter(results.values()))
    classes, sizes = first.predictions.classes, class_sizes(first)
    positive = viewer.choice("Class", classes, class_of_interest(first))
    if not sizes[positive]:
        raise KauriError(f"No scored row is of the class {wording.quoted(classes[positive])}. Choose another class.")
    if needs_others and np.count_nonzero(sizes) < 2:
        name = wording.quoted(classes[positive])
        raise KauriError(f"Every scored row is of the class {name}, and this curve needs two classes.")
    columns = _score_columns(first) if len(results) == 1 else {}
    if columns and (chosen := viewer.choice("Score", ["the model's", *columns])):
        name, scores = list(columns.items())[chosen - 1]
        return [_entrant(name, None, first, positive, scores, name)]
    entrants = []
    for place, (name, evaluation) in enumerate(results.items()):
        viewer.run.check()
        scores = evaluation.predictions.scores[:, positive]
        entrants.append(_entrant(name, place if len(results) > 1 else None, evaluation, positive, scores))
    return entrants


def class_sizes(evaluation: Evaluation) -> Floats:
    return np.array([figures.tp + figures.fn for figures in (evaluation.measures.per_class or {}).values()])


def class_of_interest(evaluation: Evaluation) -> int:
    """The class that the model has a threshold for, or else the rarest."""
    policy = policy_of(evaluation.model)
    if policy and policy.positive is not None:
        return policy.positive
    sizes = class_sizes(evaluation)[: len(evaluation.model.schema.classes)]
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


def ask_threshold(entrant: Entrant, viewer: Viewer) -> float:
    """It starts where the model's own is."""
    policy, own = policy_of(entrant.evaluation.model), None
    if policy and entrant.positive < len(policy.costs):
        own = policy.threshold if policy.positive == entrant.positive else policy.implied_threshold(entrant.positive)
    return round(viewer.slider("Threshold", 0, 1, 0.5 if own is None else own), 15)


def titled(title: str, entrant: Entrant, entrants: Sequence[Entrant]) -> str:
    return title if len(entrants) == 1 else f"{title}: {wording.shorten(entrant.name, 40)}"


def in_order(shared: Exhibit, own: Sequence[Exhibit]) -> list[Exhibit]:
    """A result's own details come first, unless there are several to compare."""
    return [*own, shared] if len(own) == 1 else [shared, *own]


def counted(weight: float) -> str:
    return wording.count(float(weight), "").rstrip("s ")


def reference(name: str, x: Sequence[float], y: Sequence[float], stroke: int = 0, colour: int | None = None) -> Series:
    """A thin line to compare with."""
    return Series(
        name, np.array(x, dtype=np.float64), np.array(y, dtype=np.float64), colour=colour, stroke=stroke, thin=True
    )


def rings(name: str, points: Sequence[tuple[float, float]], tips: Sequence[str] | None = None) -> Series:
    """Named in the legend, where a label hides no curve."""
    x, y = np.array(points, dtype=np.float64).reshape(-1, 2).T
    return Series(name if len(points) else "", x, y, "rings", tips=tips)


def stacked(names: Sequence[str], parts: Sequence[Sequence[Column]]) -> list[Column]:
    """The same columns of several results, one below the other."""
    which = np.repeat(np.arange(len(parts)), [len(part[0].values) for part in parts])
    joined = [
        Column(same[0].title, np.concatenate([column.values for column in same]), same[0].style)
        for same in zip(*parts, strict=True)
    ]
    return [Column("Result", which, labels=names), *joined]


def figure_columns(
    entrants: Sequence[Entrant], figures: Mapping[str, tuple[Style, Callable[[Steps], Any]]]
) -> list[Column]:
    """A row for each result."""
    columns = [Column(title, [of(e.steps) for e in entrants], style) for title, (style, of) in figures.items()]
    return [Column("Result", [entrant.name for entrant in entrants]), *columns]


def flatness(entrants: Sequence[Entrant]) -> str:
    """Why a curve is a straight line or a point."""
    lines = [f"{wording.shorten(e.name, 40)} gives every row the same score." for e in entrants if e.steps.is_constant]
    lines += [f"{wording.shorten(e.name, 40)} gives only the scores 0 and 1." for e in entrants if e.steps.is_crisp]
    return " ".join(lines[:3])


def _entrant(
    name: str, place: int | None, evaluation: Evaluation, positive: int, scores: Floats, column: str = ""
) -> Entrant:
    actual, weights = evaluation.predictions.actual, evaluation.predictions.weights
    steps = evaluation.latest("steps", (positive, column), lambda: Steps.of(scores, actual == positive, weights))
    return Entrant(name, place, evaluation, positive, scores, steps)


def _score_columns(evaluation: Evaluation) -> dict[str, Floats]:
    """A data set that is just a column of scores from 0 to 1 and the true class can be ranked by that column."""
    data = evaluation.tested
    inputs = [index for index in data.schema.inputs if data.schema[index].name != evaluation.predictions.target.name]
    if len(inputs) != 1 or data.schema[inputs[0]].kind != "numeric":
        return {}
    values = data.columns[inputs[0]]
    if not ((values >= 0) & (values <= 1)).all():
        return {}
    order = np.argsort(data.row_numbers, kind="stable")
    places = order[np.searchsorted(data.row_numbers[order], evaluation.predictions.row_numbers)]
    return {data.schema[inputs[0]].name: values[places]}
