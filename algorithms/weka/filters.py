"""The counterparts of Weka's filters."""

import re
from collections.abc import Callable

from algorithms.core import OptionError
from algorithms.core.kinds import parse_number
from algorithms.core.options import write_value
from algorithms.core.positions import is_range
from algorithms.weka.counterpart import SEED, WHOLE, Counterpart, Options, ignored, unless_negative, without

_ALL = "first-last"
_INVERTING = {"-V": {"inverted": "True"}}
_USUAL_DELIMITERS = set(" \r\n\t.,;:'\"()?!")


def attribute_range(option: str) -> Callable[[str], Options | None]:
    """The option holds the range as Weka writes it, until `finish` has seen the other flags."""

    def read(text: str) -> Options | None:
        stretches = text.replace(" ", "").lower()
        return {option: stretches} if is_range(f"#{stretches}") else None

    return read


_ATTRIBUTES = {"-R": attribute_range("range")}


def _on_range(options: Options) -> Options:
    stretches, rest = options.get("range", _ALL), without(options, "range", "inverted")
    if "inverted" in options:
        return rest | {"attributes": f'["#not {stretches}"]'}
    return rest if stretches == _ALL else rest | {"attributes": f'["#{stretches}"]'}


def _removing(options: Options) -> Options:
    if "range" not in options:
        raise OptionError("Remove needs the numbers of the attributes, as in Remove -R 1,3-5.")
    return {"attributes": f'["#{_ALL}"]'} | _on_range(options)


def _dropping(options: Options) -> Options:
    """Weka reads -L for a nominal attribute and -S for a numeric one. The flag that was changed shows which it is."""
    is_inverted, labels, threshold = "inverted" in options, options["labels"], options["threshold"]
    attribute = {"attribute": f'"#{options["attribute"]}"'}
    if "missing" in options:
        if not is_inverted or labels != _ALL or parse_number(threshold) != 0:
            raise OptionError('Remove -M. To drop the rows with a missing value, use DropRows(test="missing").')
        return attribute | {"test": '"missing"'}
    if labels == _ALL:
        return attribute | {"test": '">="' if is_inverted else '"<"', "value": f'"{threshold}"'}
    if parse_number(threshold) != 0:
        raise OptionError("RemoveWithValues takes -L for a nominal attribute, or -S for a numeric one, but not both.")
    return attribute | {"test": '"!="' if is_inverted else '"="', "value": f'"#{labels}"'}


def _noise(options: Options) -> Options:
    """The last attribute is where Weka has the class."""
    if options["range"] == "last":
        return without(options, "range") | {"on": '"target"'}
    return _on_range(options)


def _spreading(options: Options) -> Options:
    if "method" not in options:
        raise OptionError("Kauri follows SpreadSubsample only with -M 1, which gives all classes the same size.")
    return options


def _formula(expression: str) -> Options:
    """Weka calls the first attribute a1."""
    text = re.sub(r"\b[aA]([0-9]+)\b", r"#\1", expression)
    for theirs, ours in (("&", " and "), ("|", " or "), ("!", " not ")):
        text = text.replace(theirs, ours)
    return {"expression": write_value(text)}


def _named(ending: str) -> Callable[[str], Options | None]:
    return lambda scheme: {} if scheme.strip().endswith(ending) else None


FILTERS = {
    "MultiFilter": Counterpart(
        "", only=SEED, nested={"-F": "filters"}, finish=lambda options: {WHOLE: options.get("filters", "")}
    ),
    "Remove": Counterpart("Remove", switches=_INVERTING, texts=_ATTRIBUTES, finish=_removing),
    "RemoveUseless": Counterpart("RemoveUseless", {"-M": "percent"}),
    "RemoveWithValues": Counterpart(
        "DropRows",
        {"-S": "threshold"},
        switches=_INVERTING | {"-M": {"missing": "True"}},
        start={"attribute": "last", "labels": _ALL, "threshold": "0"},
        texts={"-C": attribute_range("attribute"), "-L": attribute_range("labels")},
        finish=_dropping,
    ),
    "Randomize": Counterpart("Shuffle", {"-S": "seed"}),
    "ReplaceMissingValues": Counterpart("Impute"),
    "supervised.attribute.Discretize": Counterpart(
        "Discretize", switches=_INVERTING | {"-D": {"binary_attributes": "True"}}, texts=_ATTRIBUTES, finish=_on_range
    ),
    "unsupervised.attribute.Discretize": Counterpart(
        "Discretize",
        {"-B": "bins"},
        switches=_INVERTING | {"-F": {"method": '"frequency"'}, "-D": {"binary_attributes": "True"}},
        only={"-M": "-1"},
        start={"method": '"width"'},
        texts=_ATTRIBUTES,
        finish=_on_range,
    ),
    "Normalize": Counterpart("Normalize", only={"-S": "1", "-T": "0"}),
    "AddExpression": Counterpart(
        "Formula",
        start={"name": '"expression"', "expression": '"#1^2"'},
        texts={"-E": _formula, "-N": lambda name: {"name": write_value(name)}},
    ),
    "Standardize": Counterpart("Standardize"),
    "NumericToNominal": Counterpart("NumericToNominal", switches=_INVERTING, texts=_ATTRIBUTES, finish=_on_range),
    "NominalToBinary": Counterpart("Indicators", switches=_INVERTING, texts=_ATTRIBUTES, finish=_on_range),
    "PrincipalComponents": Counterpart(
        "PrincipalComponents",
        {"-R": "variance", "-M": unless_negative("most"), "-A": ignored},  # -A only shortens the names
        switches={"-C": {"standardize": "False"}},
    ),
    "StringToWordVector": Counterpart(
        "Words",
        {"-W": "most"},
        switches=_INVERTING | {"-C": {"counts": "True"}, "-L": {"lower_case": "True"}, "-O": {}},
        only={"-prune-rate": "-1", "-N": "0", "-M": "1"},
        nested={"-tokenizer": ""},
        start={"counts": "False", "lower_case": "False"},
        texts=_ATTRIBUTES | {"-stemmer": _named("NullStemmer"), "-stopwords-handler": _named("Null")},
        finish=_on_range,
    ),
    "WordTokenizer": Counterpart(
        "", texts={"-delimiters": lambda marks: {} if set(marks) == _USUAL_DELIMITERS else None}
    ),
    "AddNoise": Counterpart(
        "AddNoise",
        {"-P": "percent"},
        only=SEED,
        start={"range": "last"},
        texts={"-C": attribute_range("range")},
        finish=_noise,
    ),
    "AddClassification": Counterpart(
        "AddPrediction",
        switches={"-classification": {}, "-distribution": {"probabilities": "True"}},
        nested={"-W": "learner"},
        implied={"-W": "ZeroR"},
    ),
    "Resample": Counterpart(
        "Resample", {"-Z": "percent"}, switches={"-no-replacement": {"replacement": "False"}}, only=SEED | {"-B": "0"}
    ),
    "ClassBalancer": Counterpart("Balance", only={"-num-intervals": "10"}),
    "SpreadSubsample": Counterpart(
        "Balance",
        {"-M": lambda spread: {"method": '"under"'} if float(spread) == 1 else {}},
        only=SEED | {"-X": "0"},
        finish=_spreading,
    ),
    "SMOTE": Counterpart(
        "Balance",
        {"-K": "neighbours", "-P": "percent"},
        only=SEED | {"-C": "0"},
        start={"method": '"smote"', "percent": "100"},
    ),
}
