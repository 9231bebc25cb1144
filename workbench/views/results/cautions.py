"""What a reader should know before trusting a score."""

import math

from algorithms.core import wording
from algorithms.evaluation.criteria import CRITERIA
from algorithms.evaluation.missed import missed_classes
from algorithms.evaluation.result import Evaluation


def score_cautions(evaluation: Evaluation) -> list[str]:
    lines = (_replaced_measure(evaluation), _behind_baseline(evaluation), missed_classes(evaluation))
    return [line for line in lines if line]


def _replaced_measure(evaluation: Evaluation) -> str:
    asked, shown = CRITERIA.get(evaluation.measure), evaluation.criterion
    if asked is None or asked is shown:
        return ""
    return f"{asked.title} cannot be calculated, because {asked.undefined}. The score shown is the {shown.name}."


def _behind_baseline(evaluation: Evaluation) -> str:
    if bill := evaluation.headline_bill:
        return (
            f"This model costs more than the best constant prediction ({bill.constant_text})." if bill.is_dearer else ""
        )
    criterion = evaluation.criterion
    ours, base = evaluation.score(), evaluation.baseline_score()
    if criterion.key == "auc" and ours <= base:
        return f"This model ranks the rows no better than guessing: its AUC is {criterion.text(ours)}."
    if criterion.loss(ours) <= criterion.loss(base) or math.isclose(ours, base, rel_tol=1e-9, abs_tol=1e-12):
        return ""
    answer = wording.quoted(evaluation.baseline_answer) if evaluation.predictions.classes else "the mean"
    if criterion.key == "accuracy":
        return f"This model has a lower accuracy than always predicting {answer}."
    if evaluation.task == "class" and criterion.of_probabilities:
        answer = "the class shares"
    return f"By {criterion.name}, this model does worse than always predicting {answer}."
