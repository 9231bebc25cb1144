"""The warning that a model misses a rare class, which every evaluation gives."""

from algorithms.core import Remedy, wording
from algorithms.core.remedies import Notice
from algorithms.evaluation.criteria import RARE
from algorithms.evaluation.result import Evaluation

FEWEST_ROWS = 5  # no learner can be blamed for missing a smaller class among several
HARDLY_FOUND = 0.05  # recall
USEFUL_AUC = 0.6  # from here on, a lower threshold finds a class
CHOOSE_THRESHOLD = Remedy("choose a threshold", "view", "Decide")


def missed_classes(evaluation: Evaluation) -> str:
    """About the rare classes that the model never or hardly ever finds; empty if there are none."""
    measures, known = evaluation.measures, evaluation.model.schema.classes
    tested = {label: each for label, each in (measures.per_class or {}).items() if each.size and label in known}
    if len(tested) < 2:
        return ""
    rare_below = 2 * RARE * measures.weight / len(tested)  # an even share is smaller among many classes
    fewest = FEWEST_ROWS * measures.weight / measures.instances if len(tested) > 2 else 0
    missed = {
        label: each
        for label, each in tested.items()
        if fewest <= each.size < rare_below and each.tp < HARDLY_FOUND * each.size
    }
    if not missed:
        return ""
    classes = f"the rare {'class' if len(missed) == 1 else 'classes'} {wording.listing(missed, 3)}"
    found, rows = sum(each.tp for each in missed.values()), sum(each.size for each in missed.values())
    tally = f"{wording.number(found)} of {wording.count(rows, 'row')}"
    if any(each.tp + each.fp for each in missed.values()):
        text = f"This model hardly ever finds {classes}: {tally}."
    else:
        text = f"This model never predicts {classes}: it finds {tally}."
    if all((each.auc or 0) < USEFUL_AUC for each in missed.values()):
        return f"{text} Try another learner, or add the step Balance."
    if evaluation.bill:
        return f"{text} To find more, lower the threshold or raise the cost of missing such a row."
    return Notice(f"{text} To find more, lower the threshold in the view Decide.", [CHOOSE_THRESHOLD])
