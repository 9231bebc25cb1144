import numpy as np
import pytest

from algorithms.numerics.ranks import Ranking


@pytest.mark.parametrize(
    ("values", "ranks", "distinct"),
    [([5, np.nan, -1, 5, 0], [2, -1, 0, 2, 1], [-1, 0, 5]), ([np.nan], [-1], []), ([], [], [])],
)
def test_equal_values_share_a_rank_and_missing_ones_have_none(values, ranks, distinct):
    ranked = Ranking.of(np.array(values, np.float64))
    assert (ranked.by_row().tolist(), ranked.distinct.tolist()) == (ranks, distinct)
