"""The line that tells a student with a sheet for Weka why a result's figures are others."""

from collections.abc import Collection

from algorithms.meta.wrappers.filtered import Filtered
from algorithms.weka.differences import difference, difference_of_steps
from workbench.state.results import Result


def weka_note(result: Result, from_weka: Collection[str]) -> str:
    """`from_weka` names the learners and filters that were asked for in Weka's words. Others need no note."""
    made = (result.learner or result.method) if from_weka else None
    if made is None or not any(part.type_name in from_weka for part in made.walk()):
        return ""
    protocol = result.evaluation.protocol if result.evaluation else None
    is_refitted = protocol is not None and protocol.resamples and not protocol.filters_on_all
    if isinstance(made, Filtered) and made.type_name not in from_weka and is_refitted:  # the steps of Preprocess
        return difference_of_steps(made.filters) or difference(made, result.model.schema)
    return difference(made, result.model.schema)
