"""The words that are most typical of a class, in a model of counts."""

from collections.abc import Sequence

import numpy as np

from algorithms.core import Column, Exhibit, Table, shares, wording
from algorithms.core.arrays import divided
from algorithms.inspection.answers import output_of_interest
from algorithms.learners.bayes.counts import Occurrences
from algorithms.learners.bayes.naive import NaiveBayesModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

MOST_DRAWN = 15


def telling_words(model: NaiveBayesModel, counted: Sequence[Occurrences], viewer: Viewer) -> list[Exhibit]:
    schema = model.schema
    label = viewer.choice("Class", schema.classes, output_of_interest(model))
    name = wording.quoted(schema.classes[label])
    counts, chances = np.array([each.counts for each in counted]), np.array([each.chances for each in counted])
    others = np.arange(len(schema.classes)) != label
    here = chances[:, label]
    elsewhere = chances[:, others] @ shares(model.priors[others]) if others.any() else here
    ratios = divided(here, elsewhere)
    # By the ratio alone, words that were seen once or twice would come first.
    with np.errstate(divide="ignore", invalid="ignore"):
        evidence = np.where(here > 0, here * np.log(here / elsewhere), 0)
    order = np.argsort(-evidence, kind="stable")
    words = [schema[counted[place].attribute].word or schema[counted[place].attribute].name for place in order]
    if len(set(words)) < len(words):  # they come from several texts
        words = [schema[counted[place].attribute].name for place in order]
    columns = [
        Column("Word", words),
        Column("Ratio", ratios[order], "number", "Its probability in this class, divided by that in the others."),
        Column("In this class", counts[order, label], "weight", "How often it occurs in the training rows."),
        Column("In the others", counts[order][:, others].sum(axis=1), "weight"),
    ]
    note = (
        f"The ratio says how many times more likely a word is in the class {name} than in the others. "
        "Words that are common and have a high ratio come first."
    )
    table = Table(f"The words that are typical of {name}", columns, note)
    drawn = np.flatnonzero(np.isfinite(ratios[order]))[:MOST_DRAWN][::-1]
    if not len(drawn):
        return [table]
    points = Series("", ratios[order][drawn], np.arange(len(drawn)), "points", label)
    return [
        table,
        Chart("The most typical words", Axis("Ratio"), Axis("", [words[at] for at in drawn]), [points], [Guide(x=1)]),
    ]
