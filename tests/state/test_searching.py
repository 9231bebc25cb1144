import pytest

from algorithms import Learner, registry
from algorithms.core.filter import Change
from workbench.state.searching import search
from workbench.state.suitability import starting_value

LEARNERS = {
    "PART": "PART", "JRip": "RIPPER", "cart": "CART", "C4.5": "C45", "trees > J48": "C45", "SMO": "SVM",
    "naive bayes": "NaiveBayes", "weka.classifiers.lazy.IBk -K 3": "KNN", "UserClassifier": "HandTree",
    "AttributeSelectedClassifier": "Filtered", "ThresholdSelector": "CostSensitive", "GridSearch": "Tuned",
}  # fmt: skip
CHANGES = {
    "Remove": "Remove", "RemoveWithValues": "DropRows", "Randomize": "Shuffle", "SMOTE": "Balance",
    "Ranker": "SelectBest", "BestFirst": "SelectSubset", "AddClassification": "AddPrediction",
}  # fmt: skip


@pytest.mark.parametrize(("kind", "meant"), [(Learner, LEARNERS), (Change, CHANGES)])
def test_a_name_finds_its_counterpart_first(kind, meant):
    found = {name: search(registry.entries(kind), name) for name in meant}
    assert {name: each.matches[0].entry.__name__ for name, each in found.items()} == meant
    assert not any(each.remark for each in found.values())


@pytest.mark.parametrize(
    ("text", "first", "remark"),
    [
        ("VotedPerceptron", ["SVM"], "The nearest is SVM."),
        ("JRipp", ["RIPPER"], 'Nothing matches "JRipp". The nearest names are "JRip"'),
        ("StringToWordVector", [], "Words, which is in the Preprocess tab"),
        ("Apriori", ["AprioriC"], "in the Associate tab"),
        ("boundary visualizer", [], "in the Visualize tab"),
    ],
)
def test_a_search_without_a_match_says_what_is_nearest(text, first, remark):
    found = search(registry.entries(Learner), text)
    assert [match.entry.__name__ for match in found.matches[:1]] == first
    assert remark in found.remark


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("K2", 'BayesNet(structure="k2", max_parents=1, prior_count=0.5)'),
        ("prism", "SequentialCovering(prism=True)"),
        ("multinomial", 'NaiveBayes(numeric="counts")'),
        ("naive", "NaiveBayes()"),
    ],
)
def test_wekas_name_brings_wekas_options(text, notation):
    match = search(registry.entries(Learner), text).matches[0]
    assert starting_value(match.entry, None, match.name).notation() == notation
