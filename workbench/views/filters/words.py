"""The words that the step Words keeps."""

from functools import partial

import numpy as np

from algorithms.core import Bools, Column, Dataset, Exhibit, Floats, Table, shares, stats
from algorithms.filters.words import Vocabulary
from workbench.views.base.viewer import View, Viewer
from workbench.views.registry import step_views


@step_views.register
def _word_views(fitted: Vocabulary) -> list[View]:
    return [View("Words", partial(_word_table, fitted))] if any(fitted.words) else []


def _word_table(fitted: Vocabulary, viewer: Viewer) -> list[Exhibit]:
    made = [attribute for attributes in fitted.made.values() for attribute in attributes]
    words = [attribute.word if len(fitted.indices) == 1 else attribute.name for attribute in made]
    if not viewer.has_training:
        return [Table("Words", [Column("Word", words)])]
    data = fitted.apply(viewer.training(), viewer.run)
    occurs = [data.columns[data.schema.index(attribute.name)] > 0 for attribute in made]
    rows = np.array([data.weights[holds].sum() for holds in occurs])
    by_class = _rows_by_class(data, occurs)
    gains = None if by_class is None else _gains(by_class, data.class_counts())
    order = np.argsort(-(rows if gains is None else gains), kind="stable")
    columns = [
        Column("Word", [words[place] for place in order]),
        Column("Rows", rows[order], "weight", "How many rows have the word."),
    ]
    if by_class is None or gains is None:
        return [Table("Words", columns, "The words that occur in the most rows come first.")]
    leaning = np.argmax(shares(by_class) - shares(data.class_counts()), axis=1)
    columns += [
        Column("Gain", gains[order], "probability", "The information gain of knowing whether a row has the word."),
        Column(
            "Suggests",
            leaning[order],
            help="The class whose share rises most among the rows with the word.",
            labels=data.schema.classes,
        ),
    ]
    return [Table("Words", columns, "The words with the highest gain come first.")]


def _rows_by_class(data: Dataset, occurs: list[Bools]) -> Floats | None:
    """Words by classes. None unless the target is a class."""
    if not data.schema.classes or not data.schema.target.is_nominal:
        return None
    width = len(data.schema.classes) + 1
    return np.array([np.bincount(data.target[holds] + 1, data.weights[holds], width)[1:] for holds in occurs], float)


def _gains(with_word: Floats, class_counts: Floats) -> Floats:
    sides = np.stack([with_word, np.maximum(class_counts - with_word, 0)], axis=1)
    left = (shares(sides.sum(axis=2)) * stats.entropy(sides)).sum(axis=1)
    gains: Floats = np.maximum(stats.entropy(class_counts) - left, 0)
    return gains
