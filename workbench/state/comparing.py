"""Which of the chosen results can share a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.core import wording
from algorithms.evaluation.result import Evaluation
from workbench.state.results import Result
from workbench.views.curves.entrants import LEGEND_NAME
from workbench.views.results.comparison import mismatch


@dataclass(frozen=True)
class Group:
    """The first of the chosen results and those that match it, in the order of the list."""

    members: dict[str, Result]  # by the name that a legend gives them
    lead: str
    left_out: list[str]  # a sentence for each of the others

    @staticmethod
    def of(chosen: Sequence[Result]) -> "Group":
        """The first must have an evaluation."""
        lead, kept, left_out = chosen[0], [], []
        assert lead.evaluation is not None
        for result in sorted(chosen, key=lambda result: result.number):
            reason = mismatch(lead.evaluation, result.evaluation) if result.evaluation else "has not been tested"
            if reason:
                left_out.append(
                    f"{wording.shorten(result.title)} is left out, since it cannot be compared with "
                    f"{wording.shorten(lead.title)}: it {reason}."
                )
            else:
                kept.append(result)
        # Numbers only where names could be confused, so that an exported legend needs no editing.
        clash = len({wording.shorten(result.brief_name, LEGEND_NAME) for result in kept}) < len(kept)
        names = {result: (f"{result.number} " if clash else "") + result.brief_name for result in kept}
        return Group({name: result for result, name in names.items()}, names[lead], left_out)

    @property
    def evaluations(self) -> dict[str, Evaluation]:
        return {name: result.evaluation for name, result in self.members.items() if result.evaluation}
