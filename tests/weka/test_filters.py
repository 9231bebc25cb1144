"""Filters as a sheet for Weka gives them. The expected rows are what Weka 3.9.7 gave."""

import pytest

from algorithms import KauriError, Learner, evaluate, registry
from algorithms.core.filter import Change
from algorithms.core.options import Configurable
from tests.support import cells, quiet, sample

SELECTION = "weka.attributeSelection"
TOKENIZER = r'''"weka.core.tokenizers.WordTokenizer -delimiters \" \\r\\n\\t.,;:\\\'\\\"()?!\""'''
WORDS = (
    "weka.filters.unsupervised.attribute.StringToWordVector -R first-last -W 1000 -prune-rate -1.0 -N 0 -stemmer "
    f"weka.core.stemmers.NullStemmer -stopwords-handler weka.core.stopwords.Null -M 1 -tokenizer {TOKENIZER}"
)


def filtered(scheme):
    return registry.parse(scheme, Change).apply(sample("weather.numeric"), quiet())


def quoted(scheme):
    for mark in "\\'\"":
        scheme = scheme.replace(mark, f"\\{mark}")
    return f'"{scheme}"'


@pytest.mark.parametrize(
    ("scheme", "names"),
    [
        ("Remove -R 3", "outlook temperature windy play"),
        ("Remove –R first-2,4", "humidity play"),
        ("weka.filters.unsupervised.attribute.Remove -V -R 2,last", "temperature play"),
        ("Remove -R last", "outlook temperature humidity windy"),
    ],
)
def test_remove_takes_a_range(scheme, names):
    assert list(filtered(scheme).schema.names) == names.split()


@pytest.mark.parametrize(
    ("flags", "numeric"), [("-R 2", [2]), ("-R 1-2", [2]), ("-V -R 2", [1]), ("-R first-last", [])]
)
def test_a_range_passes_over_what_does_not_suit(flags, numeric):
    assert list(filtered(f"Discretize -B 3 {flags}").schema.numeric_inputs) == numeric


@pytest.mark.parametrize(
    ("scheme", "temperatures"),
    [
        ("RemoveWithValues -S 0.0 -C 1 -L 1,3", [83, 64, 72, 81]),
        ("RemoveWithValues -C 1 -L 1 -V", [85, 80, 72, 69, 75]),
        ("RemoveWithValues -S 80.0 -C 3 -L first-last", [85, 80, 83, 70, 68, 72, 75, 72, 71]),
        ("RemoveWithValues -C 3 -S 80 -V", [65, 64, 69, 75, 81]),
        ("Randomize -S 42", [75, 75, 71, 68, 64, 80, 70, 83, 81, 72, 65, 85, 72, 69]),
    ],
)
def test_the_rows_are_wekas(scheme, temperatures):
    assert cells(filtered(scheme), "temperature") == temperatures


def test_positions_count_after_the_earlier_filters():
    both = quoted('MultiFilter -F "Remove -R 1" -F "Remove -R 2"')
    model = registry.parse(f"FilteredClassifier -F {both} -W J48", Learner).fit(sample("iris"), quiet())
    assert model.inner.schema.names == ("sepalwidth", "petalwidth", "class")


def test_a_ranker_without_a_limit_keeps_every_attribute():
    learner = registry.parse('AttributeSelectedClassifier -E InfoGainAttributeEval -S "Ranker -N -1"', Learner)
    assert evaluate(learner, sample("iris"), quiet(), cv=10).measures.accuracy == pytest.approx(0.96)


@pytest.mark.parametrize(
    ("scheme", "notation"),
    [
        ("Discretize -R 1", 'Discretize(attributes=["#1"])'),
        ("Discretize -D -B 2", 'Discretize(method="width", bins=2, binary_attributes=True)'),
        ("J48", "C45()"),
        ("trees.J48 -M 5", "C45(min_leaf=5)"),
        ("AddNoise -C last -P 20 -S 1", 'AddNoise(percent=20, on="target")'),
        ("SMOTE -C 0 -K 3 -P 200.0 -S 1", 'Balance(method="smote", neighbours=3, percent=200)'),
        ("PrincipalComponents -R 0.9 -A 5 -M -1 -C", "PrincipalComponents(variance=0.9, standardize=False)"),
        ('AddClassification -classification -W "J48 -M 3"', "AddPrediction(learner=C45(min_leaf=3))"),
        (
            f"FilteredClassifier -F {quoted(WORDS + ' -C')} -W weka.classifiers.bayes.NaiveBayesMultinomial",
            'Filtered(filters=[Words(lower_case=False)], base=NaiveBayes(numeric="counts"))',
        ),
        (
            f'AttributeSelectedClassifier -E "{SELECTION}.CfsSubsetEval -P 1 -E 1" -S "{SELECTION}.BestFirst -D 1 '
            '-N 5" -W weka.classifiers.trees.J48 -- -C 0.1 -M 2',
            "Filtered(filters=[SelectSubset()], base=C45(confidence=0.1))",
        ),
        (
            f'AttributeSelection -E "{SELECTION}.WrapperSubsetEval -B weka.classifiers.trees.J48 -F 10 -T 0.01 -R 1 '
            '-E DEFAULT -- -C 0.25 -M 4" -S "GreedyStepwise -B"',
            'SelectSubset(method="wrapper", learner=C45(min_leaf=4), folds=10, search="backward")',
        ),
        (
            'AttributeSelection -E GainRatioAttributeEval -S "Ranker -T -1.7976931348623157E308 -N 3"',
            'SelectBest(k=3, measure="gain_ratio")',
        ),
    ],
)
def test_a_scheme_becomes_its_counterpart(scheme, notation):
    assert registry.parse(scheme, Configurable) == registry.parse(notation, Configurable)


@pytest.mark.parametrize(
    ("scheme", "says"),
    [
        ("Remove -R 9", "numbered from 1 to 5"),
        ("Remove -R 0", "numbered from 1 to 5"),
        ("Remove -R two", '"-R two"'),
        ("Remove -V -R first-last", "contains no attribute"),
        ("Discretize -B 3 -R 1", '"outlook" is nominal'),
        ("RemoveWithValues -C 1 -L 4", "no label 4"),
        ("RemoveWithValues -C 1,2 -L 1", "tests one attribute"),
        ("AttributeSelection -E InfoGainAttributeEval", "goes with Ranker"),
        ("StringToWordVector -I", '"-I"'),
        ("RemoveRange -R 1-3", "Choose DropRows"),
    ],
)
def test_what_cannot_be_followed_is_named(scheme, says):
    with pytest.raises(KauriError, match=says):
        filtered(scheme)


def test_add_cluster_leaves_out_the_ignored_attributes():
    step = registry.parse('AddCluster -W "weka.clusterers.SimpleKMeans -N 3" -I 1-2,last', Change)
    assert list(step.with_names(sample("iris").schema).attributes) == ["petallength", "petalwidth"]
