"""The probabilities that a calibration aims at (Platt, 1999)."""

from algorithms.core import Array, Floats, one_hot, shares


def softened_classes(actual: Array, classes: int, class_sizes: Array) -> Floats:
    """Rows by classes: n rows of a class justify a probability of (n + 1) / (n + 2), and no more.

    `class_sizes` has that n for each row.
    """
    own, doubt = one_hot(actual, classes), 1 / (class_sizes[:, None] + 2)
    return shares(own * (1 - doubt) + (1 - own) * doubt / max(classes - 1, 1))
