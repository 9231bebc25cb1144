"""The counterparts of Weka's classifiers."""

import math
import re

from algorithms.core import OptionError
from algorithms.core.kinds import parse_number
from algorithms.core.options import write_value
from algorithms.weka import grids
from algorithms.weka.counterpart import (
    SEED,
    WHOLE,
    Counterpart,
    Options,
    ignored,
    one_of,
    split_words,
    unless_negative,
    unless_zero,
    without,
)


def _power(exponent: str) -> Options:
    return {} if parse_number(exponent) == 1 else {"kernel": '"polynomial"', "degree": exponent, "gamma": "1"}


def _with_offset(options: Options) -> Options:
    """Weka's polynomial has terms of lower degree only with -L. In a linear kernel they change nothing."""
    return {"offset": "0"} | options if "degree" in options else {}


def _hidden_layers(sizes: str) -> Options | None:
    """Weka's "a" suits the data, as None does."""
    if sizes in ("a", "0"):
        return {} if sizes == "a" else {"hidden": "[]"}
    return {"hidden": f"[{sizes}]"} if re.fullmatch(r" *[0-9]+( *, *[0-9]+)* *", sizes) else None


def _stopping_early(options: Options) -> Options:
    """With a validation set, Weka's -N is only the most epochs."""
    return without(options, "validation", "epochs") if "validation" in options else options


def _cost_matrix(matrix: str) -> Options:
    """As "[0 1; 5 0]", with a row for each actual class."""
    rows = [[parse_number(cell) for cell in row.replace(",", " ").split()] for row in matrix.strip("[] ").split(";")]
    if any(len(row) != len(rows) or not all(map(math.isfinite, row)) for row in rows):
        raise OptionError('The cost matrix needs one number for each pair of classes, as in "[0 1; 5 0]".')
    cells = {(f"#{i}", f"#{j}"): cost for i, row in enumerate(rows, 1) for j, cost in enumerate(row, 1)}
    unusual = {(actual, said): cost for (actual, said), cost in cells.items() if cost != (0 if actual == said else 1)}
    return {"costs": write_value(unusual)}


def _needing_costs(options: Options) -> Options:
    if "costs" not in options:
        raise OptionError('CostSensitiveClassifier needs its costs in the scheme, as in -cost-matrix "[0 1; 5 0]".')
    return options


def _unless_manual(options: Options) -> Options:
    return without(options, "tune") if "threshold" in options else options


_SCALING = one_of("scaling", {"0": "range", "1": "standard"})
LEARNERS = {
    "J48": Counterpart(
        "C45",
        {"-C": "confidence", "-M": "min_leaf"},
        switches={
            "-U": {"pruning": '"none"'},
            "-R": {"pruning": '"reduced_error"'},
            "-S": {"raising": "False"},
            "-A": {"laplace": "True"},
        },
        only={"-N": "3", "-Q": "1"},
    ),
    "Id3": Counterpart("ID3"),
    "REPTree": Counterpart(
        "REPTree",
        {"-M": "min_leaf", "-V": "min_variance", "-N": "folds", "-L": unless_negative("max_depth")},
        switches={"-P": {"pruned": "False"}},
        only=SEED | {"-I": "0"},
    ),
    "JRip": Counterpart(
        "RIPPER",
        {"-F": "folds", "-N": "min_cover", "-O": "optimizations"},
        switches={"-P": {"pruned": "False"}, "-E": {"check_error": "False"}, "-D": {}},
        only=SEED,
    ),
    "PART": Counterpart(
        "PART",
        {"-C": "confidence", "-M": "min_leaf"},
        switches={"-U": {"pruned": "False"}},
        only={"-N": "3", "-Q": "1"},
    ),
    "Prism": Counterpart("SequentialCovering", start={"prism": "True"}),
    "SimpleCart": Counterpart(
        "CART",
        {"-M": "min_leaf", "-N": "folds"},
        switches={"-U": {"pruning": '"none"'}, "-A": {"se": "1"}},
        only=SEED | {"-C": "1"},
        start={"min_split": "2", "min_leaf": "2", "folds": "5", "complexity": "0"},
    ),
    "M5P": Counterpart(
        "M5",
        {"-M": "min_leaf"},
        switches={"-N": {"pruned": "False"}, "-U": {"smoothing": "False"}, "-R": {"leaves": '"mean"'}},
    ),
    "M5Rules": Counterpart("Cubist", only={"-M": "4"}),
    "DecisionStump": Counterpart("DecisionStump"),
    "UserClassifier": Counterpart("HandTree"),
    "ZeroR": Counterpart("ZeroR"),
    "OneR": Counterpart("OneR", {"-B": "min_bucket"}),
    "NaiveBayes": Counterpart(
        "NaiveBayes",
        switches={"-K": {"numeric": '"kernel"'}, "-D": {WHOLE: "Filtered(filters=[Discretize()], base=NaiveBayes())"}},
    ),
    "NaiveBayesMultinomial": Counterpart("NaiveBayes", start={"numeric": '"counts"'}),
    "BayesNet": Counterpart(
        "BayesNet",
        switches={"-D": {}},
        nested={"-Q": "", "-E": ""},
        start={"structure": '"k2"', "max_parents": "1", "prior_count": "0.5"},
        passing_on=("-Q", "-E"),
    ),
    "local.K2": Counterpart(
        "", {"-P": "max_parents"}, only={"-S": "BAYES"}, start={"structure": '"k2"', "max_parents": "100000"}
    ),
    "local.TAN": Counterpart(
        "",
        {"-S": one_of("score", {"BAYES": "bayes", "ENTROPY": "entropy"})},
        start={"structure": '"tan"', "max_parents": "2", "score": '"bayes"'},
    ),
    "SimpleEstimator": Counterpart("", {"-A": "prior_count"}),
    "IBk": Counterpart(
        "KNN", {"-K": "k"}, switches={"-I": {"weighting": '"inverse"'}}, only={"-W": "0"}, nested={"-A": ""}
    ),
    "IB1": Counterpart("KNN"),
    "LinearNNSearch": Counterpart("", nested={"-A": ""}),
    "EuclideanDistance": Counterpart("", only={"-R": "first-last"}),
    "LDA": Counterpart("FisherDiscriminant", only={"-R": "1e-6"}),
    "Logistic": Counterpart("Logistic", {"-R": "ridge"}, only={"-M": "-1"}, start={"ridge": "1e-8"}),
    "LinearRegression": Counterpart(
        "LinearRegression",
        {"-R": "ridge", "-S": one_of("select", {"0": "m5", "1": "none"})},
        switches={"-C": {}, "-additional-stats": {}},
        start={"select": '"m5"'},
    ),
    "SMO": Counterpart(
        "SVM",
        {"-C": "cost", "-N": _SCALING, "-G": "gamma"},  # -G is its kernel's, and here for GridSearch
        switches={"-M": {}, "-no-checks": {}},
        only={"-L": "0.001", "-P": "1e-12", "-V": "-1", "-W": "1"},
        nested={"-K": ""},
        start={"scaling": '"range"'},
        texts={"-calibrator": lambda scheme: {} if split_words(scheme)[0].endswith("functions.Logistic") else None},
    ),
    "SMOreg": Counterpart(
        "SVM",
        {"-C": "cost", "-N": _SCALING, "-G": "gamma"},
        nested={"-K": "", "-I": ""},
        start={"scaling": '"range"', "epsilon": "0.001"},
    ),
    "RegSMOImproved": Counterpart(
        "", {"-L": "epsilon"}, switches={"-V": {}}, only={"-T": "0.001", "-P": "1e-12", "-W": "1"}
    ),
    "PolyKernel": Counterpart("", {"-E": _power, "-C": ignored}, switches={"-L": {"offset": "1"}}, finish=_with_offset),
    "RBFKernel": Counterpart("", {"-G": "gamma", "-C": ignored}, start={"kernel": '"rbf"', "gamma": "0.01"}),
    "MultilayerPerceptron": Counterpart(
        "MLP",
        {
            "-L": lambda rate: {"rate": f"{float(rate) / 30:.6g}"},  # so that Weka's usual rate becomes Kauri's
            "-M": "momentum",
            "-N": "epochs",
            "-V": unless_zero("validation"),
        },
        only={"-S": "0", "-E": "20"},
        start={"epochs": "500", "momentum": "0.2"},
        texts={"-H": _hidden_layers},
        finish=_stopping_early,
    ),
    "ClassificationViaRegression": Counterpart("ByRegression", nested={"-W": "base"}, implied={"-W": "M5P"}),
    "CostSensitiveClassifier": Counterpart(
        "CostSensitive",
        switches={"-M": {"method": '"decide"'}},
        only=SEED,
        nested={"-W": "base"},
        start={"method": '"reweight"'},
        implied={"-W": "ZeroR"},
        texts={"-cost-matrix": _cost_matrix, "-N": ignored},
        finish=_needing_costs,
    ),
    "ThresholdSelector": Counterpart(
        "CostSensitive",
        {
            "-C": one_of("positive", {"1": "#1", "2": "#2", "3": "#rarest", "5": "#yes"}),
            "-M": one_of("tune", {"FMEASURE": "f1", "ACCURACY": "accuracy"}),
            "-manual": unless_negative("threshold"),
        },
        only=SEED | {"-X": "3", "-R": "0"},
        nested={"-W": "base"},
        start={"positive": '"#yes"', "tune": '"f1"'},
        implied={"-W": "Logistic"},
        texts={"-E": lambda mode: {} if mode in ("0", "1") else None},  # on all inner folds, or on one
        finish=_unless_manual,
    ),
    "RandomTree": Counterpart(
        "RandomTree",
        {"-K": unless_zero("tried"), "-M": "min_leaf", "-depth": unless_zero("max_depth")},
        only=SEED | {"-V": "0.001"},
    ),
    "RandomForest": Counterpart(
        "RandomForest",
        {"-I": "members", "-K": unless_zero("tried"), "-M": "min_leaf", "-depth": unless_zero("max_depth")},
        switches={"-O": {}, "-attribute-importance": {}},
        only=SEED | {"-P": "100", "-V": "0.001"},
    ),
    "Bagging": Counterpart(
        "Bagging",
        {"-I": "members", "-P": lambda percent: {"fraction": repr(float(percent) / 100)}},
        switches={"-O": {}},
        only=SEED,
        nested={"-W": "base"},
        start={"combine": '"distribution"'},
        implied={"-W": "REPTree"},
    ),
    "AdaBoostM1": Counterpart(
        "AdaBoostM1",
        {"-I": "rounds"},
        switches={"-Q": {"resample": "True"}},
        only=SEED | {"-P": "100"},
        nested={"-W": "base"},
    ),
    "Vote": Counterpart(
        "Vote",
        {"-R": one_of("combine", {"AVG": "distribution", "MAJ": "uniform"})},
        only=SEED,
        nested={"-B": "members"},
        implied={"-B": "ZeroR"},
    ),
    "Stacking": Counterpart(
        "Stacking",
        {"-X": "folds"},
        only=SEED,
        nested={"-M": "meta", "-B": "members"},
        implied={"-M": "ZeroR", "-B": "ZeroR"},
    ),
    "FilteredClassifier": Counterpart(
        "Filtered",
        only=SEED,
        nested={"-F": "filters", "-W": "base"},
        implied={"-F": "supervised.attribute.Discretize", "-W": "J48"},
    ),
    "CVParameterSelection": Counterpart(
        "Tuned",
        {"-X": "folds"},
        only=SEED,
        nested={"-W": "base"},
        start={"folds": "10"},
        implied={"-W": "ZeroR"},
        searched=("-P",),
    ),
    "GridSearch": Counterpart(
        "Tuned",
        {"-E": one_of("measure", grids.MEASURES), "-max-grid-extensions": ignored, "-traversal": ignored},
        only=SEED | {"-sample-size": "100", "-filter": "weka.filters.AllFilter"},
        nested={"-W": "base"},
        start={"folds": "10"},
        implied={"-W": "LinearRegression"},
        searched=(*grids.AXIS_FLAGS, "-log-file"),
    ),
}
