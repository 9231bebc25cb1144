"""How much each attribute says about the target, judged alone."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from algorithms.core import Array, Dataset, Floats, Run, cross_table, shares, stats
from algorithms.filters.chance import chance_gain
from algorithms.filters.correlation import CodedColumn, correlation
from algorithms.numerics.binning import Binning, bin_codes
from algorithms.numerics.uncut import surely_uncut

MEASURES = {
    "net_gain": (
        "Net gain",
        "The information gain, minus the gain that an attribute with this many labels gets by chance.",
    ),
    "gain": ("Gain", "Information gain: how much the attribute lowers the entropy of the class, in bits."),
    "gain_ratio": ("Gain ratio", "The information gain divided by the entropy of the attribute itself."),
    "gini": ("Gini", "How much the attribute lowers the Gini impurity of the class."),
    "chi_square": (
        "χ²",
        "Pearson's χ² statistic: it is higher when the attribute and the class are more strongly related.",
    ),
    "net_explained": (
        "Net explained",
        "The share of variance explained, minus the share that this many groups explain by chance.",
    ),
    "explained": ("Explained", "The share of the target's variance that the attribute's groups explain (η²)."),
    "correlation": (
        "Correlation",
        "Pearson's correlation with the target, without its sign. For a nominal attribute, it is the mean over its "
        "labels.",
    ),
}
CLASS_MEASURES = "net_gain", "gain", "gain_ratio", "gini", "chi_square"
NUMBER_MEASURES = "net_explained", "explained"
MOST_COUNTED = 1e9  # larger weights are no counts of rows


def main_worth(data: Dataset, indices: Sequence[int], run: Run) -> Floats:
    """By the measure that does not favour attributes of many labels."""
    rows = data.take(data.usable())
    if data.schema.task != "class":
        return _binned_worth(rows, indices, run)["net_explained"]
    # Of very many numbers, most get no cut, and so gain nothing.
    uncut = surely_uncut(rows, indices, run.part(0.5))
    scores = np.zeros(len(indices))
    scores[~uncut] = _binned_worth(rows, list(compress(indices, ~uncut)), run.part(0.5))["net_gain"]
    return scores


def worth(data: Dataset, indices: Sequence[int], run: Run) -> dict[str, Floats]:
    """By measure, a score for each attribute.

    Numbers are binned as a learner of labels would bin them. As in C4.5, a score is that of the known
    rows times their share.
    """
    rows = data.take(data.usable())
    return _binned_worth(rows, indices, run) | {"correlation": _correlations(rows, indices, run)}


def _binned_worth(rows: Dataset, indices: Sequence[int], run: Run) -> dict[str, Floats]:
    names = CLASS_MEASURES if rows.schema.task == "class" else NUMBER_MEASURES
    # A whole weight stands for so many rows; any other belongs to one row of evidence.
    are_counts = rows.weights.sum() < MOST_COUNTED and (rows.weights % 1 == 0).all()
    evidence = rows.weights if are_counts else np.ones(len(rows))

    def scores(index: int, part: Run) -> list[float]:
        codes = rows.columns[index]
        if not rows.schema[index].is_coded:
            codes = bin_codes(codes, Binning.automatic(rows, part, [index]).cuts[0])
        if not (codes >= 0).any():
            return [0.0] * len(names)
        judge = _class_scores if rows.schema.task == "class" else _number_scores
        return judge(rows, codes, evidence)

    table = np.array(run.map(scores, indices)).reshape(len(indices), len(names))
    return {name: np.maximum(table[:, place], 0) for place, name in enumerate(names)}


def _correlations(data: Dataset, indices: Sequence[int], run: Run) -> Floats:
    found = np.zeros(len(indices))
    if len(data):
        target, portions = CodedColumn.of(data, data.schema.require_target()), shares(data.weights)
        for place, index in enumerate(indices):
            run.check()
            found[place] = correlation(CodedColumn.of(data, index), target, portions)
    return found


def _class_scores(data: Dataset, codes: Array, evidence: Floats) -> list[float]:
    shape = int(codes.max()) + 1, len(data.schema.classes)
    counts = cross_table(codes, data.target, data.weights, shape)
    sizes, total = counts.sum(axis=1), data.weights.sum()
    gain, gini = (
        float(sizes.sum() / total * (impurity(counts.sum(axis=0)) - np.dot(shares(sizes), impurity(counts))))
        for impurity in (stats.entropy, stats.gini)
    )
    split = float(stats.entropy(np.append(sizes, data.weights[codes < 0].sum())))
    seen = counts if evidence is data.weights else cross_table(codes, data.target, evidence, shape)
    share_by_chance = chance_gain(seen) / (float(stats.entropy(seen.sum(axis=0))) or 1)
    by_chance = share_by_chance * float(sizes.sum() / total * stats.entropy(counts.sum(axis=0)))
    return [
        round(gain - by_chance, 9),
        gain,
        gain / split if split > 1e-12 else 0.0,
        gini,
        float(stats.chi_square(counts)),
    ]


def _number_scores(data: Dataset, codes: Array, evidence: Floats) -> list[float]:
    mean, deviation = stats.mean_and_deviation(data.target, data.weights)
    if not deviation:
        return [0.0, 0.0]
    known = codes >= 0
    weights, standard = data.weights[known], (data.target[known] - mean) / deviation
    sizes = np.bincount(codes[known], weights)
    centred = standard - np.average(standard, weights=weights)
    sums = np.bincount(codes[known], weights * centred)
    explained = float((np.square(sums[sizes > 0]) / sizes[sizes > 0]).sum() / data.weights.sum())
    share_by_chance = (np.count_nonzero(sizes) - 1) / max(float(evidence[known].sum()) - 1, 1)
    by_chance = share_by_chance * float(weights @ np.square(centred) / data.weights.sum())
    return [round(explained - by_chance, 9), explained]
