"""The reasons of a result's models."""

from algorithms.core import Model, Run
from algorithms.inspection.answers import with_all_inputs
from algorithms.inspection.reasons.rows import Reasoner, background_for
from workbench.state.results import Result


def reasoner_of(result: Result, model: Model, run: Run) -> Reasoner:
    """For the result's model or a fold's, which shares its background."""
    final, rows = result.model, None
    if final.origin.background is None and result.tested is not None:
        rows = with_all_inputs(final, result.tested, run, final.schema.names)

    def prepare() -> Reasoner:
        return Reasoner(model, background_for(final, rows), run)

    return result.evaluation.latest("reasoner", model, prepare) if result.evaluation else prepare()
