import numpy as np
import pytest

from algorithms.core import Attribute, Dataset
from algorithms.filters.ranking import main_worth, worth
from algorithms.numerics.uncut import surely_uncut
from tests.support import quiet


@pytest.mark.parametrize(("classes", "is_weighted"), [(2, False), (5, False), (3, True)])
def test_passing_over_uncut_numbers_changes_no_score(classes, is_weighted):
    random = np.random.default_rng(classes)
    target = random.integers(classes, size=80)
    values = (random.normal(size=(120, 80)) + np.linspace(0, 2.5 / classes, 120)[:, None] * target).round(1)
    values[random.random(values.shape) < 0.1] = np.nan
    values[0], values[1] = np.nan, 1.0
    fields = [(Attribute(f"x{number}"), column) for number, column in enumerate(values)]
    labels = tuple("abcde"[:classes])
    data = Dataset.of([*fields, *((Attribute(name, "nominal", labels), target) for name in ("copy", "y"))])
    if is_weighted:
        data = data.with_weights(random.uniform(0.1, 2, 80))
    inputs = data.schema.inputs

    expected = worth(data, inputs, quiet())["net_gain"]
    assert main_worth(data, inputs, quiet()).tolist() == expected.tolist()
    assert np.count_nonzero(expected) > 15 and surely_uncut(data, inputs, quiet()).sum() > 30
