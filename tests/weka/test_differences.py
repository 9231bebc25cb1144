import pytest


@pytest.mark.parametrize(
    ("data", "learner", "reason"),
    [
        ("iris", "IBk -K 3", "widen the range"),
        ("iris", "KNN(k=3)", None),
        ("iris", "J48 -C 0.25", None),
        ("servo", "weka.classifiers.functions.LinearRegression", "nominal attribute as a whole"),
        ("cpu", "weka.classifiers.functions.LinearRegression", None),
    ],
)
def test_only_a_scheme_whose_figures_differ_says_why(kauri, data, learner, reason):
    status, output, _ = kauri("evaluate", f"sample:{data}", "--learner", learner, "--training")
    lines = [line for line in output.splitlines() if "differ from Weka's" in line]
    assert status == 0
    assert [reason in line for line in lines] == ([True] if reason else [])
