"""The splits from which the user can choose at a node."""

from typing import NamedTuple

import numpy as np

from algorithms.core import Dataset, Run, stats
from algorithms.learners.trees.by_hand.questions import question_of, split_of
from algorithms.learners.trees.by_hand.writing import Question
from algorithms.learners.trees.growers.binary import Binary
from algorithms.learners.trees.growers.contest import textbook_measures
from algorithms.learners.trees.growers.stops import Stops
from algorithms.learners.trees.structure.reshape import NodeTest
from algorithms.numerics.own_labels import without_own_labels

MOST_BRANCHES_OFFERED = 12  # a branch for each of many labels gains much by luck alone


class SplitOffer(NamedTuple):
    question: Question
    branches: int
    gain: float  # in bits, or for a number the share of its variance that is removed


def offers_for(rows: Dataset, run: Run) -> list[SplitOffer]:
    """Each input's best split in two, and its split with a branch for each label. The best comes first."""
    if not len(rows) or not rows.schema.inputs or (rows.target == rows.target[0]).all():
        return []
    schema = rows.schema
    method = Binary(impurity="entropy" if schema.classes else "variance", stops=Stops())
    questions = []
    for split in method.contest(without_own_labels(rows, run.part(0, quiet=True)), run).splits:
        run.check()
        attribute = schema[split.attribute]
        questions.append(question_of(split, rows))
        if 2 < len(attribute.values) <= MOST_BRANCHES_OFFERED:
            questions.append(Question(attribute.name))
    return sorted((offer_of(question, rows) for question in questions), key=lambda offer: -round(offer.gain, 12))


def offer_of(question: Question, rows: Dataset) -> SplitOffer:
    split = split_of(question, rows.schema)
    gain = textbook_measures([split], rows)[0, 0] if rows.schema.classes else _variance_removed(split, rows)
    return SplitOffer(question, split.branches, max(float(gain), 0.0))


def _variance_removed(split: NodeTest, rows: Dataset) -> float:
    """Rows without a value remove nothing."""
    taken = split.taken(rows)
    known, deviation = rows.take(taken >= 0), stats.mean_and_deviation(rows.target, rows.weights)[1]
    if not len(known) or not deviation:
        return 0.0
    distances = (known.target - stats.mean_and_deviation(known.target, known.weights)[0]) / deviation
    sizes = np.bincount(taken[taken >= 0], known.weights)
    sums = np.bincount(taken[taken >= 0], known.weights * distances)
    return float(np.sum(sums[sizes > 0] ** 2 / sizes[sizes > 0]) / rows.weights.sum())
