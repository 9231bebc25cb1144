"""How good each member is, and how far the members go wrong together."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Array, Bools, Column, Dataset, Exhibit, Floats, Lazy, Run, Schema, Table, shares, stats
from algorithms.evaluation.error_rates import error_name, error_style, error_text, error_title, pooled_error
from algorithms.meta.ensembles.adaboost import TOO_WEAK, BoostedModel
from algorithms.meta.ensembles.bagging import BaggingModel
from algorithms.meta.ensembles.model import EnsembleModel
from algorithms.meta.ensembles.stacking import StackedModel
from algorithms.meta.ensembles.vote import VoteModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

MOST_ANSWERS = 5_000_000  # members times rows; past this, rows are thinned
MOST_PAIRED = 100
MOST_NAMED = 4  # in headings and on axes; more get just their numbers
OPENS = "one_member", "Member"


@dataclass(frozen=True, eq=False)
class Answers:
    """What each member and the whole ensemble say for some labelled rows."""

    schema: Schema
    said: Floats  # members by rows
    counted: Bools  # members by rows: whether to judge that answer; never a "don't know"
    together: Array
    actual: Array
    weights: Floats
    where: str
    out_of_bag: bool = False

    def distance(self, said: Array, other: Array, rows: Array | slice = slice(None)) -> float:
        """The share of rows that differ, or the root mean square of the differences."""
        gaps = said[rows] != other[rows] if self.schema.classes else said[rows] - other[rows]
        return pooled_error(gaps, self.weights[rows], self.schema.task)

    def distances(self, other: Array) -> Floats:
        return np.array([self.distance(said, other, rows) for said, rows in zip(self.said, self.counted, strict=True)])

    def by_chance(self, place: int) -> float:
        """The error of giving the member's own answers to the wrong rows; for a number, that of the mean."""
        rows = self.counted[place]
        if not self.schema.classes:
            return stats.mean_and_deviation(self.actual[rows], self.weights[rows])[1]
        said, actual = (
            shares(np.bincount(codes[rows].astype(np.int64) + 1, self.weights[rows], len(self.schema.classes) + 1))
            for codes in (self.said[place], self.actual)
        )
        return float(1 - said @ actual)

    def shared_errors(self) -> Floats:
        """Members by members: P(both make the same error | at least one errs). For a number, the errors' cosine."""
        said, counted = self.said[:MOST_PAIRED], self.counted[:MOST_PAIRED]

        def summed(one: Array, other: Array) -> Floats:
            return np.asarray((one * self.weights) @ other.T)

        if self.schema.classes:
            wrong = counted & (said != self.actual)
            same = sum(summed(*[wrong & (said == code)] * 2) for code in np.unique(said))
            scale = summed(wrong, counted) + summed(counted, wrong) - summed(wrong, wrong)
        else:
            gaps = (said - self.actual) * counted
            gaps /= np.abs(gaps).max(initial=0) or 1
            same, squares = summed(gaps, gaps), summed(np.square(gaps), counted)
            scale = np.sqrt(squares * squares.T)
        return np.asarray(np.divide(same, scale, out=np.full(scale.shape, np.nan), where=scale > 1e-12 * scale.max()))


def answers_of(model: EnsembleModel, viewer: Viewer) -> Answers:
    """On the most honest rows at hand. Only a fixed list of members is the same from fold to fold."""

    def in_fold(place: int, run: Run) -> Answers:
        fitted, fold = viewer.folds[place](run)
        assert isinstance(fitted, EnsembleModel)
        return _ask(fitted, fold.held_out(), run, "held-out rows", parts=len(viewer.folds))

    def ask() -> Answers:
        if viewer.has_held_out:
            return _ask(model, viewer.held_out(), viewer.run, "test rows")
        if isinstance(model, BaggingModel) and not np.isnan(model.member_errors).all():
            return _ask(model, viewer.training(), viewer.run, "out-of-bag rows", out_of_bag=True)
        if not (viewer.folds and isinstance(model, VoteModel | StackedModel)):
            return _ask(model, viewer.training(), viewer.run, "training rows (optimistic)")
        parts = viewer.run.map(in_fold, range(len(viewer.folds)), quiet=True)
        arrays = zip(*((p.said, p.counted, p.together, p.actual, p.weights) for p in parts), strict=True)
        said, counted, together, actual, weights = (np.concatenate(each, axis=-1) for each in arrays)
        return Answers(model.schema, said, counted, together, actual, weights, parts[0].where)

    return viewer.remembered((model, "answers"), ask)


def _ask(
    model: EnsembleModel, data: Dataset, run: Run, where: str, out_of_bag: bool = False, parts: int = 1
) -> Answers:
    most = max(MOST_ANSWERS // (len(model.members) * parts), 1)
    rows = np.sort(run.random().permutation(len(data))[:most])
    sample, places = data.take(rows), range(len(model.members))
    said = np.array(run.part(0.5).map(lambda member, part: member.decide(sample, part), model.members), np.float64)
    counted = said >= 0 if model.schema.classes else np.ones(said.shape, np.bool_)
    for place in places if out_of_bag else ():
        run.check()
        counted[place] &= model.member_weights(place, data, run, rows) == 0
    where = f"a sample of the {where}" if len(rows) < len(data) else f"the {where}"
    together = model.decide(sample, run.part(0.5))
    return Answers(model.schema, said, counted, together, sample.target, sample.weights, where, out_of_bag)


def members_view(model: EnsembleModel, viewer: Viewer) -> list[Exhibit]:
    names = Column("Member", model.names, sort_keys=np.arange(len(model.names)))
    columns = [names, *model.member_columns()]
    if not (viewer.has_training or viewer.has_held_out):
        return [Table("Members", columns, opens=OPENS)]
    answers, schema = answers_of(model, viewer), model.schema
    name, style, errors = error_name(schema), error_style(schema), answers.distances(answers.actual)
    if not answers.out_of_bag:
        columns.append(Column(error_title(schema), errors, style, f"Measured on {answers.where}."))
        whole = answers.distance(answers.together, answers.actual)
    else:
        assert isinstance(model, BaggingModel)
        whole = float(model.bag_errors[-1])
    meaning = "How often its prediction differs from the ensemble's."
    if not schema.classes:
        meaning = "The root mean squared difference between its predictions and the ensemble's."
    columns.append(Column("Disagreement", answers.distances(answers.together), style, meaning))
    weak = _weak(model, answers, errors)
    if weak.any():
        flag = "error of 50% or more" if isinstance(model, BoostedModel) else "no better than guessing"
        columns.append(Column("Warning", [flag if is_weak else "" for is_weak in weak]))
    note = f"Measured on {answers.where}, where the ensemble's {name} is {error_text(whole, schema.task)}."
    note += " Double-click a member to open it."
    places = np.arange(len(errors))
    x = Axis("Member", model.names) if len(errors) <= MOST_NAMED else Axis("Member", style="whole")
    bars = Series("", places + (x.labels is None), errors, "bars", 0, tips=_tips(model, errors))
    chart = Chart(
        f"Each member's {name}", x, Axis(error_title(schema), style=style), [bars], [Guide("ensemble", y=whole)]
    )
    return [Table("Members", columns, note, np.flatnonzero(weak).tolist(), opens=OPENS), chart]


def _tips(model: EnsembleModel, errors: Floats) -> Lazy:
    return Lazy(len(errors), lambda place: f"{model.names[place]}: {error_text(errors[place], model.schema.task)}")


def _weak(model: EnsembleModel, answers: Answers, errors: Floats) -> Bools:
    """A boosted member is judged on the weights of its own round."""
    if isinstance(model, BoostedModel):
        return model.errors >= TOO_WEAK
    chance = np.array([answers.by_chance(place) for place in range(len(errors))])
    return np.asarray((errors >= chance * (1 - 1e-9)) & (errors > 0))


def shared_errors_view(model: EnsembleModel, viewer: Viewer) -> list[Exhibit]:
    answers = answers_of(model, viewer)
    matrix = answers.shared_errors()
    names, size = model.names[: len(matrix)], len(matrix)
    pairs = matrix[np.triu_indices(size, 1)]
    mean = f"{np.nanmean(pairs):.2f}" if np.isfinite(pairs).any() else "undefined"
    meaning = "Each cell shows how often two members make the same error, when at least one is wrong."
    if not model.schema.classes:
        meaning = "Each cell shows the correlation of two members' errors, without subtracting their means."
    note = f"{meaning} Combining helps most where this is low.\nOn {answers.where}, the mean over pairs is {mean}."
    if size < len(model.members):
        note += f" These are the first {size} members."
    titles = [name if size <= MOST_NAMED else name.partition(" ")[0] for name in names]
    columns = [Column(titles[place], matrix[:, place], "shade", name) for place, name in enumerate(names)]
    return [Table("Correlated errors", [Column("Member", names, sort_keys=np.arange(size)), *columns], note)]
