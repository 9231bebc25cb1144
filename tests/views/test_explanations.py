"""What a reader sees of an explanation."""

import numpy as np
import pytest

from algorithms import C45, CN2, M5, Composite, Discretize, Filtered, Impute, Logistic, NaiveBayes
from tests.support import quiet, sample
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


def explained(learner, data, row=0):
    return learner.fit(data, quiet()).explain(data, row, quiet()).table()


@pytest.mark.parametrize("base", [C45(), CN2(significance=None, min_cover=0), NaiveBayes(), Logistic()], ids=str)
def test_a_bin_brings_its_own_sign(base):
    learner = Filtered(filters=[Impute(), Discretize()], base=base)
    text = "\n".join(explained(learner, sample("labor"), row).text() for row in range(3))
    assert "wage-increase-first-year > 2.65" in text and "= >" not in text and "= ≤" not in text


@pytest.mark.parametrize("learner", [C45(), CN2(significance=None, min_cover=0)], ids=str)
def test_a_leaf_or_rule_gives_its_record_in_words(learner):
    assert explained(learner, sample("tennis"), 2).columns[1].values[0] == "yes, correct for 4 of 4 rows"


def test_of_many_classes_the_likeliest_comes_first():
    data = sample("soybean")
    assert explained(NaiveBayes(), data, 682).columns[1].title == "herbicide-injury" == data.schema.classes[-1]


def test_a_composite_draws_its_own_fit_and_says_which_views_are_the_bases():
    data = sample("cpu")
    model = Composite(base=M5()).fit(data, quiet())
    views = {view.name: view for view in views_of(model)}
    fit, rules = (views[name].build(viewer_of(model, quiet(), data, None, {}))[0] for name in ("Fit", "Rules"))
    assert np.allclose(fit.series[0].y, model.score(data, quiet())[:, 0]) and "base model" in rules.note
