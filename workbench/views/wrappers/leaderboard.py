"""The learners that Auto tried: their loss against their size, and the list of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Column, Table, wording
from algorithms.evaluation.criteria import CRITERIA, Criterion
from algorithms.meta.auto.board import AutoCandidate, AutoModel, Leaderboard
from algorithms.meta.auto.contest import AutoStandings
from workbench.views.base.charts import Axis, Chart, Guide, Series, Stack
from workbench.views.base.viewer import View
from workbench.views.registry import exhibit_so_far, views_of

TITLE = "Leaderboard"
FLATTERS = "These scores were used to choose, so the best ones are a little optimistic."
FAR_ABOVE = 2.0  # times the best loss; a point that high would flatten the others


@dataclass(frozen=True, eq=False, kw_only=True)
class BoardPicture(Stack):
    """Its parts are the chart and the table."""

    learners: Sequence[str]  # the notation of each row of the table
    offers_readable: bool

    def text(self, most_rows: int | None = None) -> str:
        return "\n".join([self.title, self.note, self.table().grid(most_rows)])


def is_readable(model: AutoModel) -> bool:
    return "readable=True" in model.origin.learner


@views_of.register
def _auto_views(model: AutoModel) -> list[View]:
    """Whoever asked for a readable model wants to see it first."""
    own = View(TITLE, lambda _: [board_picture(model, f"{tried_text(model.board)} {FLATTERS}")], key="leaderboard")
    if is_readable(model):
        return [*views_of(model.base), own]
    # The leaderboard already names the members of a mix.
    return [own, *(replace(view, minor=True) if view.key == "members" else view for view in views_of(model.base))]


@exhibit_so_far.register
def _board_so_far(news: AutoStandings) -> BoardPicture:
    board = news.model.board
    if len(board.candidates) < board.planned:
        return board_picture(news.model, f"{tried_text(board)} Stop keeps the best model so far.")
    testing = "Now the whole search is tested on rows that it does not see, which gives a fair score."
    return board_picture(news.model, f"The model is chosen. {testing} Stop keeps the model without that test.")


def tried_text(board: Leaderboard) -> str:
    tried, folds = len(board.candidates), wording.count(board.folds, "inner fold")
    learners = wording.count(tried, "learner") if tried >= board.planned else f"{tried} of {board.planned} learners"
    return f"Auto has tried {learners} on {folds} of the training rows."


def board_picture(model: AutoModel, note: str) -> BoardPicture:
    board, loss = model.board, CRITERIA["log_loss" if model.schema.classes else "rmse"]
    parts = [_loss_against_size(board, loss), _table(board, loss)]
    learners = [candidate.learner for candidate in board.candidates]
    return BoardPicture(TITLE, parts, note, learners=learners, offers_readable=not is_readable(model))


def _name(candidate: AutoCandidate) -> str:
    """With a space before its options, where a narrow cell can wrap."""
    return candidate.learner.removesuffix("()").replace("(", " (")


def _table(board: Leaderboard, loss: Criterion) -> Table:
    candidates, criterion = board.candidates, CRITERIA[board.measure]
    columns = [
        Column("Learner", [_name(each) for each in candidates]),
        Column(loss.title, [each.loss for each in candidates], loss.style, loss.meaning),
    ]
    if criterion is not loss:
        columns.append(Column(criterion.title, [each.score for each in candidates], criterion.style, criterion.meaning))
    size = "The size of the model: the number of its leaves, rules, terms, weights or stored rows."
    columns.append(Column("Parts", [each.parts or None for each in candidates], "whole", size))
    columns.append(Column("Remark", [board.verdict(each) for each in candidates]))
    smallest = [place for place, each in enumerate(candidates) if each is board.smallest_good]
    return Table("Learners tried", columns, highlight=smallest)


def _loss_against_size(board: Leaderboard, loss: Criterion) -> Chart:
    """Sizes differ by powers of ten, so each such step has the same width."""
    scored = [each for each in board.candidates if each.parts and math.isfinite(each.loss)]
    least = min((each.loss for each in scored), default=0.0)
    shown = [each for each in scored if each.loss <= FAR_ABOVE * least or each.share or each.is_nearly_best]

    def points(name: str, chosen: Sequence[AutoCandidate], colour: int | None) -> Series:
        sizes, losses = np.log10([each.parts for each in chosen]), np.array([each.loss for each in chosen])
        tips = [
            f"{_name(each)}\n{loss.name}: {loss.text(each.loss)}\n{wording.count(each.parts, 'part')}"
            for each in chosen
        ]
        return Series(name, sizes, losses, "points", colour, sizes=2.0, tips=tips)

    best, smallest = board.candidates[0], board.smallest_good
    others = [each for each in shown if each is not smallest]
    groups = [
        points("in the chosen model", [each for each in others if each.share], 0),
        points("smallest nearly as good", [each for each in shown if each is smallest], 1),
        points("not used", [each for each in others if not each.share], None),
    ]
    marked = [each for each in shown if each is best or each is smallest]
    guides = [Guide(each.learner.partition("(")[0], math.log10(each.parts), each.loss) for each in marked]
    powers = math.ceil(math.log10(max((each.parts for each in shown), default=1))) + 1
    across = Axis("parts of the model", [f"{10**power:,}" for power in range(powers)], limits=(-0.4, powers - 0.6))
    upright = Axis(f"{loss.name} (lower is better)")
    series = [group for group in groups if len(group.x)]
    return Chart("Loss against size", across, upright, series, guides, figures=lambda: _table(board, loss))
