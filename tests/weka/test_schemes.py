"""The schemes are as Weka 3.9 prints them in its Explorer."""

import pytest

from algorithms import KauriError, registry
from algorithms.core.options import Configurable
from algorithms.weka import translate

J48 = "weka.classifiers.trees.J48"
EUCLID = r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
MDL = "weka.filters.supervised.attribute.Discretize -R first-last -precision 6"
FILL = "weka.filters.unsupervised.attribute.ReplaceMissingValues "
FUNCTIONS = "weka.classifiers.functions"
NET = "weka.classifiers.bayes"


@pytest.mark.parametrize(
    ("scheme", "notation"),
    [
        (f"{J48} -C 0.1 -M 5", "C45(confidence=0.1, min_leaf=5)"),
        (f"Scheme:       {J48} -C 0.25 -M 2", "C45()"),
        ("weka.classifiers.rules.JRip -F 3 -N 2.0 -O 2 -S 1", "RIPPER()"),
        ("JRip -F 4 -N 5.0 -O 1 -E", "RIPPER(min_cover=5.0, optimizations=1, folds=4, check_error=False)"),
        ("weka.classifiers.rules.PART -U -M 3 -C 0.25 -Q 1", "PART(min_leaf=3, pruned=False)"),
        ("weka.classifiers.rules.Prism", "SequentialCovering(prism=True)"),
        ("weka.classifiers.trees.REPTree -M 2 -V 0.001 -N 3 -S 1 -L -1 -I 0.0", "REPTree()"),
        ("REPTree -P -L 3", "REPTree(pruned=False, max_depth=3)"),
        ("weka.classifiers.meta.Bagging -I 5", 'Bagging(base=REPTree(), members=5, combine="distribution")'),
        (
            f'{FUNCTIONS}.SMO -C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1 -K "{FUNCTIONS}.supportVector.PolyKernel '
            f'-E 1.0 -C 250007" -calibrator "{FUNCTIONS}.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"',
            'SVM(scaling="range")',
        ),
        ('SMO -C 2 -N 1 -K "PolyKernel -E 3.0"', 'SVM(kernel="polynomial", cost=2, degree=3, gamma=1, offset=0)'),
        ('SMO -N 1 -K "PolyKernel -L -E 2"', 'SVM(kernel="polynomial", gamma=1)'),
        (
            f'{FUNCTIONS}.SMOreg -C 1.0 -N 0 -I "{FUNCTIONS}.supportVector.RegSMOImproved -T 0.001 -V -P 1.0E-12 '
            f'-L 0.001 -W 1" -K "{FUNCTIONS}.supportVector.RBFKernel -C 250007"',
            'SVM(kernel="rbf", gamma=0.01, epsilon=0.001, scaling="range")',
        ),
        (
            f"{FUNCTIONS}.MultilayerPerceptron -L 0.3 -M 0.2 -N 500 -V 0 -S 0 -E 20 -H a",
            "MLP(epochs=500, momentum=0.2)",
        ),
        ('MultilayerPerceptron -L 0.6 -V 20 -N 90 -H "4, 2"', "MLP(hidden=[4, 2], rate=0.02, momentum=0.2)"),
        ("weka.classifiers.meta.ClassificationViaRegression", "ByRegression()"),
        (
            f'CostSensitiveClassifier -cost-matrix "[0.0 1.0; 5.0 0.0]" -S 1 -W {J48} -- -C 0.1 -M 2',
            'CostSensitive(base=C45(confidence=0.1), costs={("#2", "#1"): 5}, method="reweight")',
        ),
        (
            'CostSensitiveClassifier -cost-matrix "[0 2; 1 0]" -M',
            'CostSensitive(base=ZeroR(), costs={("#1", "#2"): 2})',
        ),
        (
            "ThresholdSelector -C 5 -X 3 -E 1 -R 0 -M FMEASURE -S 1",
            'CostSensitive(base=Logistic(ridge=1e-8), positive="#yes", tune="f1")',
        ),
        (f"ThresholdSelector -C 2 -manual 0.3 -W {J48}", 'CostSensitive(base=C45(), positive="#2", threshold=0.3)'),
        ("J48 -U -A", 'C45(pruning="none", laplace=True)'),
        (f"weka.classifiers.lazy.IBk -K 3 -W 0 -I -A {EUCLID}", 'KNN(k=3, weighting="inverse")'),
        ("weka.classifiers.trees.M5P -R -M 4.0 -num-decimal-places 4", 'M5(leaves="mean")'),
        ("weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4", "Logistic(ridge=1e-8)"),
        ("weka.classifiers.functions.LinearRegression", 'LinearRegression(select="m5")'),
        (
            "weka.classifiers.trees.RandomForest -P 100 -I 50 -num-slots 1 -K 0 -M 1.0 -V 0.001 -S 1",
            "RandomForest(members=50)",
        ),
        (
            f"weka.classifiers.meta.AdaBoostM1 -P 100 -S 1 -I 20 -W {J48} -- -C 0.25 -M 4",
            "AdaBoostM1(base=C45(min_leaf=4), rounds=20)",
        ),
        (
            f'weka.classifiers.meta.Vote -S 1 -B "{J48} -M 3" -B "{NET}.NaiveBayes " -R MAJ',
            'Vote(members=[C45(min_leaf=3), NaiveBayes()], combine="uniform")',
        ),
        (
            "weka.classifiers.meta.FilteredClassifier "
            rf'-F "weka.filters.MultiFilter -F \"{FILL}\" -F \"{MDL}\"" -S 1 '
            f"-W weka.classifiers.meta.Bagging -- -P 50 -I 5 -W {J48} -- -U",
            'Filtered(filters=[Impute(), Discretize()], base=Bagging(base=C45(pruning="none"), members=5, '
            'fraction=0.5, combine="distribution"))',
        ),
        (
            f"{NET}.BayesNet -D -Q {NET}.net.search.local.K2 -- -P 3 -S BAYES "
            f"-E {NET}.net.estimate.SimpleEstimator -- -A 0.5",
            'BayesNet(structure="k2", max_parents=3, prior_count=0.5)',
        ),
        ("weka.classifiers.meta.FilteredClassifier", "Filtered(filters=[Discretize()], base=C45())"),
        (f"FilteredClassifier -W {NET}.NaiveBayes", "Filtered(filters=[Discretize()], base=NaiveBayes())"),
        (f'FilteredClassifier -F "{FILL}"', "Filtered(filters=[Impute()], base=C45())"),
        (f"Stacking -B {J48}", "Stacking(members=[C45()], meta=ZeroR())"),
        (f"BayesNet -Q {NET}.net.search.local.K2", 'BayesNet(structure="k2", max_parents=100000, prior_count=0.5)'),
        (f"BayesNet -Q {NET}.net.search.local.TAN", 'BayesNet(prior_count=0.5, score="bayes")'),
        (f"BayesNet -Q {NET}.net.search.local.TAN -- -S ENTROPY", "BayesNet(prior_count=0.5)"),
        (
            "weka.filters.unsupervised.attribute.Discretize -F -B 4 -M -1.0 -R first-last",
            'Discretize(method="frequency", bins=4)',
        ),
    ],
)
def test_a_scheme_becomes_its_counterpart(scheme, notation):
    assert registry.parse(scheme, Configurable) == registry.parse(notation, Configurable)


@pytest.mark.parametrize(
    ("scheme", "says"),
    [
        (f"{J48} -B -C 0.25 -J", '"-B" and "-J"'),
        ("weka.classifiers.lazy.IBk -K 1 -W 50", '"-W 50"'),
        ("weka.classifiers.trees.RandomForest -S 7", "seed"),
        ("weka.classifiers.meta.Vote -R PROD", '"-R PROD"'),
        ("weka.classifiers.functions.VotedPerceptron -I 1", "The nearest is SVM"),
        ("weka.classifiers.functions.SMO -N 2", '"-N 2"'),
        ("MultilayerPerceptron -H t", '"-H t"'),
        ("CostSensitiveClassifier -M", "needs its costs"),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5]"', "each pair of classes"),
        ("weka.classifiers.rules.PART -B", '"-B"'),
        (f"BayesNet -Q {NET}.net.search.local.TAN -- -S MDL", '"-S MDL"'),
        (f"{J48} -C 7", "confidence must be"),
        (f"{J48} -C", "needs a value"),
        (f'{J48} -C "0.1, laplace=True"', "-C"),
    ],
)
def test_what_cannot_be_followed_is_named(scheme, says):
    with pytest.raises(KauriError, match=says):
        registry.parse(scheme, Configurable)


def test_the_older_flags_of_dbscan_are_read():
    package = "weka.clusterers.forOPTICSAndDBScan"
    scheme = f"DBSCAN -E 0.2 -I {package}.Databases.SequentialDatabase -D {package}.DataObjects."
    assert translate(f"{scheme}EuclideanDataObject") == "DBSCAN(radius=0.2, min_rows=6)"
    with pytest.raises(KauriError, match="ManhattanDataObject"):
        translate(f"{scheme}ManhattanDataObject")
