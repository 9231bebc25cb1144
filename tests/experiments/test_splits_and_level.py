import re

import numpy as np
import pytest
from scipy import stats

from algorithms import KauriError, NaiveBayes, OneR, ZeroR, compare, evaluate
from tests.support import quiet, sample
from workbench.state.latex import latex_table, latex_text


def test_repeated_splits_are_those_of_evaluate_and_the_level_decides_the_verdict():
    data, learners = sample("labor"), [OneR(), NaiveBayes()]
    base, other = (
        np.array([evaluate(each, data, quiet(seed), split=66).measures.accuracy for seed in range(1, 7)])
        for each in learners
    )
    gaps = other - base
    p = 2 * stats.t.sf(abs(gaps.mean()) / np.sqrt((1 / 6 + 34 / 66) * gaps.var(ddof=1)), 5)
    for level, verdict in ((1.01 * p, "win"), (0.99 * p, "tie")):
        found = compare(learners, data, quiet(), split=66, repeats=6, level=level)
        assert found["mean"].tolist() == pytest.approx([base.mean(), other.mean()])
        assert (found["p_value"][1], found["verdict"][1]) == (pytest.approx(p), verdict)


@pytest.mark.parametrize("wrong", [{"level": 5}, {"split": 100}, {"split": 0}, {"split": 66, "cv": 5}])
def test_a_wrong_design_is_refused(wrong):
    with pytest.raises(KauriError):
        compare([ZeroR()], sample("iris"), quiet(), **wrong)


def test_resuming_does_not_take_another_splits_cells(kauri, tmp_path):
    def printed(*flags):
        return str(kauri("compare", "sample:iris", "--learner", "ZeroR", "--learner", "OneR", "--repeats", "2", *flags))

    kept = "--resume", str(tmp_path / "cells.bin")
    printed("--split", "80", *kept)
    fresh = printed("--split", "50", "--level", "0.01")
    assert "2 splits with 50% to train" in fresh and "t-test, 0.01" in fresh
    assert printed("--split", "50", "--level", "0.01", *kept) == fresh


def test_latex_puts_columns_that_do_not_fit_into_another_table():
    text = latex_table(["Data", *"ABCDE"], [["iris", *["94.73 ± 5.30 ▲"] * 5]], [], "Accuracy")
    assert re.findall(r"^Data & (.*) \\\\", text, re.MULTILINE) == ["A & B & C", "D & E"]


def test_latex_has_no_letter_that_a_plain_document_lacks():
    without_t2a = re.sub(r"\\ifcsname.*?\\else (.*?)\\fi\{\}", r"\1", latex_text("Щука Müller 水_1"))
    assert without_t2a == r"Shchuka M\"{u}ller (U+6C34)\_1"
