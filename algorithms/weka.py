"""Read a Weka scheme, such as `weka.classifiers.trees.J48 -C 0.1 -M 5`, as Kauri's notation."""

import math
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from algorithms import weka_grids
from algorithms.core import OptionError, wording
from algorithms.core.errors import nearest
from algorithms.core.kinds import parse_number
from algorithms.core.notation import MOST_DEPTH
from algorithms.core.options import write_value

Options = dict[str, str]  # Kauri's options, each value in the notation
Setter = Callable[[str], Options]

_SCHEME = re.compile(r"\s*(?:Scheme:\s*)?(?:weka\.[\w.]+(?:\s|$)|[A-Z]\w*\s+-)")


@dataclass(frozen=True)
class Counterpart:
    name: str
    values: Mapping[str, str | Setter] = field(default_factory=dict)  # by flag: the option that takes its value
    switches: Mapping[str, Options] = field(default_factory=dict)
    only: Mapping[str, str] = field(default_factory=dict)  # flags whose one listed value is what Kauri does
    nested: Mapping[str, str] = field(default_factory=dict)  # flags that hold a scheme; "members" and "filters" repeat
    start: Options = field(default_factory=dict)  # where Weka's defaults are not Kauri's
    implied: Mapping[str, str] = field(default_factory=dict)  # the schemes that Weka takes for absent nested flags
    searched: tuple[str, ...] = ()  # flags that together say which values of the base's options are tried
    texts: Mapping[str, Callable[[str], Options | None]] = field(default_factory=dict)  # flags that hold free text
    finish: Callable[[Options], Options] = dict  # for flags that bear on each other

    def takes_value(self, flag: str) -> bool:
        return flag in (*self.values, *self.only, *self.nested, *self.searched, *self.texts, *_PRINTING)


def _unless_zero(option: str) -> Setter:
    return lambda value: {} if parse_number(value) == 0 else {option: value}


def _unless_negative(option: str) -> Setter:
    return lambda value: {} if float(value) < 0 else {option: value}


def _ignored(value: str) -> Options:
    return {}


def _one_of(option: str, meanings: Mapping[str, str]) -> Setter:
    return lambda value: {option: f'"{meanings[value]}"'}


def _formula(expression: str) -> Options:
    """Weka calls the first attribute a1."""
    text = re.sub(r"\b[aA]([0-9]+)\b", r"#\1", expression)
    for theirs, ours in (("&", " and "), ("|", " or "), ("!", " not ")):
        text = text.replace(theirs, ours)
    return {"expression": write_value(text)}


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
    dropped = ("validation", "epochs") if "validation" in options else ()
    return {name: value for name, value in options.items() if name not in dropped}


def _cost_matrix(matrix: str) -> Options:
    """As "[0 1; 5 0]", with a row for each actual class."""
    rows = [[parse_number(cell) for cell in row.replace(",", " ").split()] for row in matrix.strip("[] ").split(";")]
    if any(len(row) != len(rows) or not all(map(math.isfinite, row)) for row in rows):
        raise OptionError('The cost matrix needs one number for each pair of classes, as in "[0 1; 5 0]".')
    cells = {(f"#{i}", f"#{j}"): cost for i, row in enumerate(rows, 1) for j, cost in enumerate(row, 1)}
    return {"costs": write_value({pair: cost for pair, cost in cells.items() if cost != (pair[0] != pair[1])})}


def _needing_costs(options: Options) -> Options:
    if "costs" not in options:
        raise OptionError('CostSensitiveClassifier needs its costs in the scheme, as in -cost-matrix "[0 1; 5 0]".')
    return options


def _unless_manual(options: Options) -> Options:
    return {name: value for name, value in options.items() if name != "tune" or "threshold" not in options}


_SCALING = _one_of("scaling", {"0": "range", "1": "standard"})
_SEED = {"-S": "1"}
_PRINTING = {
    "-num-decimal-places",
    "-batch-size",
    "-num-slots",
    "-precision",
}  # each takes a value, and changes no model
COUNTERPARTS = {
    "J48": Counterpart(
        "C45",
        {"-C": "confidence", "-M": "min_leaf"},
        {
            "-U": {"pruning": '"none"'},
            "-R": {"pruning": '"reduced_error"'},
            "-S": {"raising": "False"},
            "-A": {"laplace": "True"},
        },
        {"-N": "3", "-Q": "1"},
    ),
    "Id3": Counterpart("ID3"),
    "REPTree": Counterpart(
        "REPTree",
        {"-M": "min_leaf", "-V": "min_variance", "-N": "folds", "-L": _unless_negative("max_depth")},
        {"-P": {"pruned": "False"}},
        _SEED | {"-I": "0"},
    ),
    "JRip": Counterpart(
        "RIPPER",
        {"-F": "folds", "-N": "min_cover", "-O": "optimizations"},
        {"-P": {"pruned": "False"}, "-E": {"check_error": "False"}, "-D": {}},
        _SEED,
    ),
    "PART": Counterpart(
        "PART", {"-C": "confidence", "-M": "min_leaf"}, {"-U": {"pruned": "False"}}, {"-N": "3", "-Q": "1"}
    ),
    "Prism": Counterpart("SequentialCovering", start={"prism": "True"}),
    "SimpleCart": Counterpart(
        "CART",
        {"-M": "min_leaf", "-N": "folds"},
        {"-U": {"pruning": '"none"'}, "-A": {"se": "1"}},
        _SEED | {"-C": "1"},
        start={"min_split": "2", "min_leaf": "2", "folds": "5", "complexity": "0"},
    ),
    "M5P": Counterpart(
        "M5", {"-M": "min_leaf"}, {"-N": {"pruned": "False"}, "-U": {"smoothing": "False"}, "-R": {"leaves": '"mean"'}}
    ),
    "M5Rules": Counterpart("Cubist", only={"-M": "4"}),
    "DecisionStump": Counterpart("DecisionStump"),
    "ZeroR": Counterpart("ZeroR"),
    "OneR": Counterpart("OneR", {"-B": "min_bucket"}),
    "NaiveBayes": Counterpart("NaiveBayes", switches={"-K": {"numeric": '"kernel"'}}),
    "BayesNet": Counterpart(
        "BayesNet",
        switches={"-D": {}},
        nested={"-Q": "", "-E": ""},
        start={"structure": '"k2"', "max_parents": "1", "prior_count": "0.5"},
    ),
    "local.K2": Counterpart(
        "", {"-P": "max_parents"}, only={"-S": "BAYES"}, start={"structure": '"k2"', "max_parents": "100000"}
    ),
    "local.TAN": Counterpart(
        "",
        {"-S": _one_of("score", {"BAYES": "bayes", "ENTROPY": "entropy"})},
        start={"structure": '"tan"', "max_parents": "2", "score": '"bayes"'},
    ),
    "SimpleEstimator": Counterpart("", {"-A": "prior_count"}),
    "IBk": Counterpart("KNN", {"-K": "k"}, {"-I": {"weighting": '"inverse"'}}, {"-W": "0"}, {"-A": ""}),
    "LinearNNSearch": Counterpart("", nested={"-A": ""}),
    "EuclideanDistance": Counterpart("", only={"-R": "first-last"}),
    "LDA": Counterpart("FisherDiscriminant", only={"-R": "1e-6"}),
    "Logistic": Counterpart("Logistic", {"-R": "ridge"}, only={"-M": "-1"}, start={"ridge": "1e-8"}),
    "LinearRegression": Counterpart(
        "LinearRegression",
        {"-R": "ridge", "-S": _one_of("select", {"0": "m5", "1": "none"})},
        {"-C": {}},
        start={"select": '"m5"'},
    ),
    "SMO": Counterpart(
        "SVM",
        {"-C": "cost", "-N": _SCALING, "-G": "gamma"},  # -G is its kernel's, and here for GridSearch
        {"-M": {}, "-no-checks": {}},
        {"-L": "0.001", "-P": "1e-12", "-V": "-1", "-W": "1"},
        {"-K": ""},
        {"scaling": '"range"'},
        texts={"-calibrator": lambda scheme: {} if _words(scheme)[0].endswith("functions.Logistic") else None},
    ),
    "SMOreg": Counterpart(
        "SVM",
        {"-C": "cost", "-N": _SCALING, "-G": "gamma"},
        nested={"-K": "", "-I": ""},
        start={"scaling": '"range"', "epsilon": "0.001"},
    ),
    "RegSMOImproved": Counterpart("", {"-L": "epsilon"}, {"-V": {}}, {"-T": "0.001", "-P": "1e-12", "-W": "1"}),
    "PolyKernel": Counterpart("", {"-E": _power, "-C": _ignored}, {"-L": {"offset": "1"}}, finish=_with_offset),
    "RBFKernel": Counterpart("", {"-G": "gamma", "-C": _ignored}, start={"kernel": '"rbf"', "gamma": "0.01"}),
    "MultilayerPerceptron": Counterpart(
        "MLP",
        {
            "-L": lambda rate: {"rate": f"{float(rate) / 30:.6g}"},  # so that Weka's usual rate becomes Kauri's
            "-M": "momentum",
            "-N": "epochs",
            "-V": _unless_zero("validation"),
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
        only=_SEED,
        nested={"-W": "base"},
        start={"method": '"reweight"'},
        implied={"-W": "ZeroR"},
        texts={"-cost-matrix": _cost_matrix},
        finish=_needing_costs,
    ),
    "ThresholdSelector": Counterpart(
        "CostSensitive",
        {
            "-C": _one_of("positive", {"1": "#1", "2": "#2", "3": "#rarest", "5": "#yes"}),
            "-M": _one_of("tune", {"FMEASURE": "f1", "ACCURACY": "accuracy"}),
            "-manual": _unless_negative("threshold"),
        },
        only=_SEED | {"-X": "3", "-R": "0"},
        nested={"-W": "base"},
        start={"positive": '"#yes"', "tune": '"f1"'},
        implied={"-W": "Logistic"},
        texts={"-E": lambda mode: {} if mode in ("0", "1") else None},  # on all inner folds, or on one
        finish=_unless_manual,
    ),
    "RandomTree": Counterpart(
        "RandomTree",
        {"-K": _unless_zero("tried"), "-M": "min_leaf", "-depth": _unless_zero("max_depth")},
        only=_SEED | {"-V": "0.001"},
    ),
    "RandomForest": Counterpart(
        "RandomForest",
        {"-I": "members", "-K": _unless_zero("tried"), "-M": "min_leaf", "-depth": _unless_zero("max_depth")},
        {"-O": {}, "-attribute-importance": {}},
        _SEED | {"-P": "100", "-V": "0.001"},
    ),
    "Bagging": Counterpart(
        "Bagging",
        {"-I": "members", "-P": lambda percent: {"fraction": repr(float(percent) / 100)}},
        {"-O": {}},
        _SEED,
        {"-W": "base"},
        {"combine": '"distribution"'},
        {"-W": "REPTree"},
    ),
    "AdaBoostM1": Counterpart(
        "AdaBoostM1", {"-I": "rounds"}, {"-Q": {"resample": "True"}}, _SEED | {"-P": "100"}, {"-W": "base"}
    ),
    "Vote": Counterpart(
        "Vote",
        {"-R": _one_of("combine", {"AVG": "distribution", "MAJ": "uniform"})},
        {},
        _SEED,
        {"-B": "members"},
        implied={"-B": "ZeroR"},
    ),
    "Stacking": Counterpart(
        "Stacking", {"-X": "folds"}, {}, _SEED, {"-M": "meta", "-B": "members"}, implied={"-M": "ZeroR", "-B": "ZeroR"}
    ),
    "FilteredClassifier": Counterpart(
        "Filtered",
        only=_SEED,
        nested={"-F": "filters", "-W": "base"},
        implied={"-F": "supervised.attribute.Discretize", "-W": "J48"},
    ),
    "CVParameterSelection": Counterpart(
        "Tuned",
        {"-X": "folds"},
        only=_SEED,
        nested={"-W": "base"},
        start={"folds": "10"},
        implied={"-W": "ZeroR"},
        searched=("-P",),
    ),
    "GridSearch": Counterpart(
        "Tuned",
        {"-E": _one_of("measure", weka_grids.MEASURES), "-max-grid-extensions": _ignored, "-traversal": _ignored},
        only=_SEED | {"-sample-size": "100", "-filter": "weka.filters.AllFilter"},
        nested={"-W": "base"},
        start={"folds": "10"},
        implied={"-W": "LinearRegression"},
        searched=(*weka_grids.AXIS_FLAGS, "-log-file"),
    ),
    "MultiFilter": Counterpart("*filters", only=_SEED, nested={"-F": "filters"}),
    "ReplaceMissingValues": Counterpart("Impute"),
    "supervised.attribute.Discretize": Counterpart("Discretize", only={"-R": "first-last"}),
    "unsupervised.attribute.Discretize": Counterpart(
        "Discretize",
        {"-B": "bins"},
        {"-F": {"method": '"frequency"'}},
        {"-R": "first-last", "-M": "-1"},
        start={"method": '"width"'},
    ),
    "Normalize": Counterpart("Normalize", only={"-S": "1", "-T": "0"}),
    "AddExpression": Counterpart(
        "Formula",
        start={"name": '"expression"', "expression": '"#1^2"'},
        texts={"-E": _formula, "-N": lambda name: {"name": write_value(name)}},
    ),
    "Standardize": Counterpart("Standardize"),
    "NumericToNominal": Counterpart("NumericToNominal", only={"-R": "first-last"}),
    "unsupervised.attribute.NominalToBinary": Counterpart("Indicators", only={"-R": "first-last"}),
    "unsupervised.instance.Resample": Counterpart(
        "Resample", {"-Z": "percent"}, {"-no-replacement": {"replacement": "False"}}, _SEED
    ),
    "ClassBalancer": Counterpart("Balance", only={"-num-intervals": "10"}),
}
_NEAREST = {
    "VotedPerceptron": "SVM",
}


def is_scheme(text: str) -> bool:
    return bool(_SCHEME.match(text))


def translate(scheme: str) -> str:
    """A flag that Kauri cannot follow is an error that names it."""
    counterpart, options = _read(_words(scheme.strip().removeprefix("Scheme:")), 1)
    return _call(counterpart, options)


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text) or [""]
    except ValueError:
        raise OptionError("The Weka scheme has a quote that is never closed.") from None


def _call(counterpart: Counterpart, options: Options) -> str:
    if counterpart.name == "*filters":
        return options.get("filters", "")
    lists = {
        name: f"[{value}]"
        for name, value in options.items()
        if name == "filters" or (name == "members" and "(" in value)
    }
    return f"{counterpart.name}({', '.join(f'{name}={value}' for name, value in (options | lists).items())})"


def _read(words: list[str], depth: int) -> tuple[Counterpart, Options]:
    if depth > MOST_DEPTH:
        raise OptionError(f"The scheme is nested deeper than the limit of {MOST_DEPTH} levels.")
    name, counterpart = words[0].rpartition(".")[2], _counterpart(words[0])
    options, rest, refused = dict(counterpart.start), words[1:], []
    searches: list[tuple[str, str]] = []
    base = _counterpart(counterpart.implied["-W"]) if counterpart.searched else counterpart
    while rest:
        flag = rest.pop(0)
        if flag in counterpart.switches:
            options |= counterpart.switches[flag]
            continue
        takes_value = counterpart.takes_value(flag)
        if takes_value and not rest:
            raise OptionError(f"{name}'s {flag} needs a value.")
        value = rest.pop(0) if takes_value or (rest and not re.match("-[A-Za-z-]", rest[0])) else ""
        if flag in counterpart.searched:
            searches.append((flag, value))
        elif flag in counterpart.nested:
            inner, inner_options = _read(_words(value) + _passed_on(flag, rest), depth + 1)
            option, base = counterpart.nested[flag], inner
            earlier = [options[option]] if option in ("members", "filters") and option in options else []
            options |= {option: ", ".join([*earlier, _call(inner, inner_options)])} if option else inner_options
        elif flag not in _PRINTING and (found := _options_of(counterpart, flag, value)) is None:
            refused.append(f"{flag} {value}".strip())
        elif flag not in _PRINTING:
            options |= found or {}
    if refused:
        is_seeded = counterpart.only.get("-S") == "1" and name != "Normalize"
        seed = " The seed is a test option." * (is_seeded and any(each.startswith("-S ") for each in refused))
        listed = wording.listing(refused, 10)
        raise OptionError(f"Kauri has no counterpart of {name}'s {listed}.{seed} Take that out to go on without it.")
    for flag, scheme in counterpart.implied.items():
        if counterpart.nested[flag] not in options:
            try:
                options[counterpart.nested[flag]] = translate(scheme)
            except OptionError as error:
                raise OptionError(f"Without {flag}, Weka's {name} uses {scheme}. {error}") from None
    if counterpart.searched:
        options["grid"] = _grid(name, base, searches)
    return counterpart, counterpart.finish(options)


def _grid(tuner: str, base: Counterpart, searches: list[tuple[str, str]]) -> str:
    axes = [weka_grids.parameter_values(value) for flag, value in searches if flag == "-P"]
    flags = dict(searches)
    axes += [weka_grids.axis_values(axis, flags, base.name) for axis in "xy" if f"-{axis}-property" in flags]
    if not axes:
        raise OptionError(f"This {tuner} names no option to try. Tuned(base={base.name}()) tries the usual ranges.")
    grid: dict[str, list[str]] = {}
    for flag, values in axes:
        settings = [_options_of(base, flag, value) if flag in base.values else None for value in values]
        names = {name for setting in settings for name in setting or ()}
        if None in settings or len(names) != 1:
            raise OptionError(f"Kauri's {base.name} has no counterpart of the {flag} that {tuner} is to try.")
        (name,) = names
        grid[name] = [(setting or {}).get(name, "None") for setting in settings]
    return "{" + ", ".join(f'"{name}": [{", ".join(values)}]' for name, values in grid.items()) + "}"


def _passed_on(flag: str, rest: list[str]) -> list[str]:
    """What follows `--` belongs to the scheme named before it. BayesNet's search keeps it only up to -E."""
    if "--" not in rest or flag not in ("-W", "-Q", "-E"):
        return []
    start = rest.index("--")
    end = rest.index("-E") if flag == "-Q" and "-E" in rest else len(rest)
    passed = rest[start + 1 : end]
    del rest[start:end]
    return passed


def _options_of(counterpart: Counterpart, flag: str, value: str) -> Options | None:
    if flag in counterpart.only:
        usual = counterpart.only[flag]
        return {} if value == usual or parse_number(value) == parse_number(usual) else None
    if flag in counterpart.texts:
        return counterpart.texts[flag](value)
    setter = counterpart.values.get(flag)
    if setter is None or not re.fullmatch(r"[\w.+-]+", value):
        return None
    try:
        return {setter: value} if isinstance(setter, str) else setter(value)
    except (KeyError, ValueError):
        return None


def _counterpart(path: str) -> Counterpart:
    for ending, counterpart in COUNTERPARTS.items():
        if f".{path}".endswith(f".{ending}"):
            return counterpart
    name = path.rpartition(".")[2]
    offer = (
        f" The nearest is {_NEAREST[name]}." if name in _NEAREST else "" if "." in path else nearest(name, COUNTERPARTS)
    )
    raise OptionError(f"Kauri has no counterpart of Weka's {wording.quoted(name)}.{offer}")
