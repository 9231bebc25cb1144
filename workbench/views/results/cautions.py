"""What a reader should know before trusting a score."""

import math

from algorithms.core import Remedy, wording
from algorithms.core.remedies import Notice
from algorithms.evaluation.costing import bill_of, headline_bill
from algorithms.evaluation.criteria import CRITERIA, RARE
from algorithms.evaluation.result import Evaluation

FEWEST_ROWS = 5  # no learner can be blamed for missing a smaller class among several
HARDLY_FOUND = 0.05  # recall
USEFUL_AUC = 0.6  # from here on, a lower threshold finds a class
CHOOSE_THRESHOLD = Remedy("choose a threshold", "view", "Decide")


def score_cautions(evaluation: Evaluation) -> list[str]:
    lines = (_replaced_measure(evaluation), _behind_baseline(evaluation), missed_classes(evaluation))
    return [line for line in lines if line]


def _replaced_measure(evaluation: Evaluation) -> str:
    asked, shown = CRITERIA.get(evaluation.measure), evaluation.criterion
    if asked is None or asked is shown:
        return ""
    return f"{asked.title} cannot be given, because {asked.undefined}. The score shown is the {shown.name}."


def _behind_baseline(evaluation: Evaluation) -> str:
    if bill := headline_bill(evaluation):
        return f"This model costs more than the best constant answer ({bill.constant_text})." if bill.is_dearer else ""
    criterion = evaluation.criterion
    ours, base = evaluation.score(), evaluation.baseline_score()
    if criterion.key == "auc" and ours <= base:
        return f"This model ranks the rows no better than guessing: its AUC is {criterion.text(ours)}."
    if criterion.loss(ours) <= criterion.loss(base) or math.isclose(ours, base, rel_tol=1e-9, abs_tol=1e-12):
        return ""
    answer = wording.quoted(evaluation.baseline_answer) if evaluation.predictions.classes else "the mean"
    if criterion.key == "accuracy":
        return f"This model is right less often than always answering {answer}."
    if evaluation.task == "class" and criterion.of_probabilities:
        answer = "with the shares of the classes"
    return f"By {criterion.name}, this model does worse than always answering {answer}."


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
    if bill_of(evaluation):
        return f"{text} To find more, lower the threshold or raise the cost of missing such a row."
    return Notice(f"{text} To find more, lower the threshold in the view Decide.", [CHOOSE_THRESHOLD])
