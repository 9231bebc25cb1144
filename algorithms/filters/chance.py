"""The information gain that an attribute gets by chance alone, which grows with the number of its labels."""

import numpy as np

from algorithms.core import Array, Floats, stats

LARGE_CELL = 20  # rows expected; from here on, a cell's mean and variance say enough
LARGEST_COUNT = 60  # that a smaller cell reaches in practice


def chance_gain(counts: Array) -> float:
    """In bits: the mean gain over all the tables with the margins of this one, which holds whole numbers.

    Vinh, Epps and Bailey (2010), Information Theoretic Measures for Clusterings Comparison.
    """
    total, by_label, by_class = float(counts.sum()), counts.sum(axis=1), counts.sum(axis=0)
    if total < 2:
        return 0.0
    label_sizes, labels = np.unique(by_label[by_label > 0], return_counts=True)
    class_sizes, classes = np.unique(by_class[by_class > 0], return_counts=True)
    cells = sum(
        times * (labels @ _mean_xlog2x(label_sizes, size, total))
        for size, times in zip(class_sizes.tolist(), classes.tolist(), strict=True)
    )
    left = (stats.xlog2x(by_label).sum() - cells) / total
    return max(float(stats.entropy(by_class) - left), 0.0)


def _mean_xlog2x(label_sizes: Floats, class_size: float, total: float) -> Floats:
    """Of a cell's count, which is hypergeometric."""
    means = label_sizes * (class_size / total)
    variances_over_means = (1 - class_size / total) * (total - label_sizes) / (total - 1)
    result: Floats = stats.xlog2x(means) + variances_over_means / (2 * np.log(2))
    small = means < LARGE_CELL
    if small.any():
        sizes, count = label_sizes[small, None], np.arange(LARGEST_COUNT + 1.0)
        ways = _log_choices(class_size, count) + _log_choices(total - class_size, sizes - count)
        result[small] = np.exp(ways - _log_choices(total, sizes)) @ stats.xlog2x(count)
    return result


def _log_choices(among: float, chosen: Array) -> Floats:
    """Minus infinity where there is no way to choose so many."""
    from scipy.special import gammaln

    logs: Floats = gammaln(among + 1) - gammaln(chosen + 1) - gammaln(among - chosen + 1)
    return logs
