"""Error by round: on the training rows, on held-out rows, and for the base learner alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from algorithms import registry
from algorithms.core import Dataset, Floats, Learner, Model, Run, Schema
from algorithms.evaluation.error_rates import error_of, error_style, error_title, pooled_error
from algorithms.meta.ensembles.model import name_of
from algorithms.meta.ensembles.rounds import RoundsModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

MOST_ROUNDS_MARKED = 30


@dataclass(frozen=True, eq=False)
class FoldErrors:
    """One model's errors on the rows that were held out from it."""

    errors: Floats  # by round
    alone: float  # of the base learner, trained on the same rows
    weight: float

    @staticmethod
    def of(model: RoundsModel, viewer: Viewer) -> "FoldErrors":
        rows = viewer.held_out()
        errors = model.errors_by_round(rows, viewer.run.part(0))
        return FoldErrors(errors, _error_alone(model, viewer, rows), float(rows.weights.sum()))


@dataclass(frozen=True, eq=False)
class RoundCurves:
    schema: Schema
    base: str
    training: Floats
    trials: Sequence[FoldErrors] = ()
    own: Mapping[str, Floats] = field(default_factory=dict)
    alone_in_training: float = np.nan  # only where no rows were held out

    @property
    def held_out(self) -> Floats:
        """Pooled over the trials. A model that stopped early stays as it was."""
        rounds = max((len(trial.errors) for trial in self.trials), default=0)
        return np.array(
            [self._pooled([t.errors[min(r, len(t.errors) - 1)] for t in self.trials]) for r in range(rounds)]
        )

    @property
    def alone(self) -> float:
        return self._pooled([trial.alone for trial in self.trials]) if self.trials else self.alone_in_training

    def _pooled(self, errors: Sequence[float]) -> float:
        weights = np.array([trial.weight for trial in self.trials])
        return pooled_error(np.array(errors)[weights > 0], weights[weights > 0], self.schema.task)

    def chart(self, marked: int | None = None, planned: int = 1, note: str = "") -> Chart:
        # The colours come from the palette's far end, since classes may be drawn beside this.
        lines = {"training": (self.training, 4), "held out": (self.held_out, 5)}
        lines |= {name: (errors, 3) for name, errors in self.own.items()}
        rounds = max(planned, *(len(errors) for errors, _ in lines.values()))
        marks = {name for name in lines if rounds <= MOST_ROUNDS_MARKED and (rounds == 1 or name not in self.own)}
        series = [
            Series(
                name,
                np.arange(1, len(errors) + 1),
                errors,
                "line_points" if name in marks else "line",
                colour,
                colour == 3,
            )
            for name, (errors, colour) in lines.items()
            if np.isfinite(errors).any()
        ]
        if not np.isnan(self.alone):
            name = f"{self.base} alone" + ("" if self.trials else ", training")
            series.append(Series(name, np.array([0.5, rounds + 0.5]), np.full(2, self.alone), dashed=True))
        highest = max((float(np.nanmax(each.y)) for each in series), default=0)
        x = Axis("Round", style="whole", limits=(0.5, rounds + 0.5))
        limits = (0, 1.08 * highest or 0.1) if self.schema.classes else None
        y = Axis(error_title(self.schema), style=error_style(self.schema), limits=limits)
        return Chart("Error by round", x, y, series, [] if marked is None else [Guide(x=marked)], note)


def curves_of(model: RoundsModel, viewer: Viewer) -> RoundCurves:
    """As far as the viewer has rows; a saved model keeps only its own figures."""
    run, training, alone = viewer.run, np.empty(0), np.nan
    if viewer.has_training:
        training = viewer.remembered((model, "training"), lambda: model.errors_by_round(viewer.training(), run.part(0)))

    def trial(place: int, part: Run) -> FoldErrors:
        fitted, fold = viewer.folds[place](part)
        assert isinstance(fitted, RoundsModel)
        return FoldErrors.of(fitted, fold)

    def trials() -> list[FoldErrors]:
        return (
            [FoldErrors.of(model, viewer)]
            if viewer.has_held_out
            else run.map(trial, range(len(viewer.folds)), quiet=True)
        )

    if viewer.has_training and not (viewer.has_held_out or viewer.folds):
        alone = viewer.remembered((model, "alone"), lambda: _error_alone(model, viewer, viewer.training()))
    held_out = viewer.remembered((model, "trials"), trials)
    return RoundCurves(model.schema, name_of(model.members[0]), training, held_out, model.own_curves(), alone)


def _error_alone(model: RoundsModel, viewer: Viewer, rows: Dataset) -> float:
    if not viewer.has_training:
        return np.nan
    run = viewer.run.part(0, seed=model.origin.seed, quiet=True)
    alone: Model = registry.parse(model.members[0].origin.learner, Learner).fit(viewer.training(), run)
    return error_of(alone.decide(rows, run), rows)
