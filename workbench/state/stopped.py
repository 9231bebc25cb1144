"""The best model so far, as a result, when the user stops Auto."""

from dataclasses import replace

import numpy as np

from algorithms import Auto, Filtered
from algorithms.core import Dataset, Learner, Model, Run
from algorithms.core.matching import identifier_fields
from algorithms.evaluation.checked import about_model, heeding
from algorithms.evaluation.evaluate import summarise
from algorithms.evaluation.protocols import Protocol
from algorithms.filters.filtered import FilteredModel
from algorithms.filters.skewing import unrestored
from algorithms.meta.auto.contest import AutoStandings
from workbench.state.document import Document
from workbench.state.results import Result, Testing

CHOSEN_BY_THEM = (
    "Its score comes from the same rows that were used to choose it, so it is a little optimistic. For a fair score, "
    "let the search run to its end."
)
STEPS_SAW_THEM = "The steps were fitted on these rows too, which can make the score much too good."
NOT_SCORED = (
    "It has no score, because a step has changed the rows that it was chosen on. "
    "If that step balances the classes, the probabilities are those of the balanced classes."
)


def is_worth_keeping(learner: Learner, standings: AutoStandings) -> bool:
    """The first candidate is only the baseline. Behind a wrapper, Auto's model would be only a part of the whole."""
    while isinstance(learner, Filtered):
        learner = learner.base
    return isinstance(learner, Auto) and len(standings.model.board.candidates) > 1


def best_so_far(document: Document, learner: Learner, testing: Testing, standings: AutoStandings, run: Run) -> Result:
    """The run must carry the seed of the one that was stopped, so that the steps come out the same again."""
    wrapped, board = unrestored(document.wrap(learner)), standings.model.board
    data = wrapped.settle(document.data, run.part(0))
    protocol, findings = heeding(testing.protocol, document.findings, data)
    data = protocol.blocked(data)
    model, rows = _behind_steps(wrapped, standings.model, data, run)
    model = model.with_ranges(data, run)
    tried = len(board.candidates)
    when = f"after {tried} of {board.planned} learners" if tried < board.planned else "before its test was finished"
    stopped = f"You stopped the search {when}. This is the best model that it had found."
    if not (np.array_equal(rows.row_numbers, data.row_numbers) and np.array_equal(rows.weights, data.weights)):
        warnings = (f"{stopped} {NOT_SCORED}", *run.warnings)
        return Result(model=model, warnings=warnings, recipe=document.recipe, source=document.source)
    held_out = standings.held_out.take(np.argsort(standings.held_out.row_numbers, kind="stable"))
    order = np.argsort(data.row_numbers, kind="stable")
    tested = data.take(order[np.searchsorted(data.row_numbers, held_out.row_numbers, sorter=order)])
    held_out = replace(held_out, identifiers=tuple(identifier_fields(tested, model.schema)))
    sentences = [stopped, CHOSEN_BY_THEM]
    if isinstance(model, FilteredModel) and any(stage.leak for stage in model.steps):
        sentences.append(STEPS_SAW_THEM)
    inner = Protocol("cv", board.folds) if board.folds > 1 else Protocol("split", 100 * (1 - len(held_out) / len(data)))
    evaluation = replace(
        summarise(model, held_out, np.array([model.origin.prior]), data, run),
        protocol=inner.by(protocol.group, protocol.time, protocol.duplicates),
        data=data,
        seed=run.seed,
        warnings=(" ".join(sentences), *run.warnings),
        findings=tuple(about_model(findings, model)),
        chose_model=True,
    )
    return Result.of(evaluation, recipe=document.recipe, source=document.source, tested_source=document.source)


def _behind_steps(learner: Learner, chosen: Model, data: Dataset, run: Run) -> tuple[Model, Dataset]:
    """The whole model, and the rows that Auto was given."""
    if not isinstance(learner, Filtered):
        return chosen, data
    stages, filtered = learner.fit_filters(data, run.part(0))
    base, rows = _behind_steps(learner.base, chosen, filtered, run)
    return learner.signed(FilteredModel(data.schema, stages, base), data.take(data.usable()), run), rows
