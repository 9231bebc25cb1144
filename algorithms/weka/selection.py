"""The counterparts of Weka's attribute selection, where an evaluator and a search together make one filter."""

from algorithms.core import OptionError
from algorithms.weka.counterpart import WHOLE, Counterpart, Options, ignored, one_of, unless_negative

_NO_THRESHOLD = {"-T": "-1.7976931348623157E308"}
_PARTS = {"-E": "evaluator", "-S": "search"}
_USUAL_PARTS = {"-E": "CfsSubsetEval", "-S": "BestFirst"}
_MEASURES = {"ACC": "accuracy", "RMSE": "rmse", "MAE": "mae", "AUC": "auc"}


def _joined(options: Options) -> str:
    """Each of the two parts has become a call of the filter, with its share of the options."""
    name, _, judging = options["evaluator"].removesuffix(")").partition("(")
    search_name, _, searching = options["search"].removesuffix(")").partition("(")
    if (name, search_name) == ("PrincipalComponents", "SelectBest"):
        searching = searching.replace("k=", "most=")
    elif name != search_name:
        raise OptionError(
            "An evaluator of single attributes goes with Ranker, and an evaluator of subsets goes with BestFirst or "
            "GreedyStepwise."
        )
    return f"{name}({', '.join(filter(None, [judging, searching]))})"


def _ranking_by(measure: str) -> Counterpart:
    return Counterpart("SelectBest", start={"measure": f'"{measure}"'})


def _wrapper_measure(name: str) -> Options:
    return {} if name.upper() == "DEFAULT" else one_of("measure", _MEASURES)(name.upper())


SELECTION = {
    "AttributeSelection": Counterpart(
        "", nested=_PARTS, implied=_USUAL_PARTS, finish=lambda options: {WHOLE: _joined(options)}
    ),
    "AttributeSelectedClassifier": Counterpart(
        "Filtered",
        nested=_PARTS | {"-W": "base"},
        implied=_USUAL_PARTS | {"-W": "J48"},
        finish=lambda options: {"filters": _joined(options), "base": options["base"]},
    ),
    "InfoGainAttributeEval": _ranking_by("gain"),
    "GainRatioAttributeEval": _ranking_by("gain_ratio"),
    "ChiSquaredAttributeEval": _ranking_by("chi_square"),
    "CorrelationAttributeEval": _ranking_by("correlation"),
    "Ranker": Counterpart("SelectBest", {"-N": unless_negative("k")}, only=_NO_THRESHOLD, start={"k": "None"}),
    "CfsSubsetEval": Counterpart(
        "SelectSubset",
        {"-P": ignored, "-E": ignored},  # numbers of threads
        switches={"-L": {"locally_predictive": "False"}, "-Z": {}},
    ),
    "WrapperSubsetEval": Counterpart(
        "SelectSubset",
        {"-F": "folds", "-E": _wrapper_measure},
        only={"-T": "0.01", "-R": "1"},
        nested={"-B": "learner"},
        start={"method": '"wrapper"'},
        implied={"-B": "ZeroR"},
        passing_on=("-B",),
    ),
    "BestFirst": Counterpart(
        "SelectSubset", {"-D": one_of("search", {"0": "backward", "1": "best_first"})}, only={"-N": "5"}
    ),
    "GreedyStepwise": Counterpart(
        "SelectSubset",
        switches={"-B": {"search": '"backward"'}},
        only=_NO_THRESHOLD | {"-N": "-1"},
        start={"search": '"forward"'},
    ),
}
