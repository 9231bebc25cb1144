"""Why the figures of a counterpart are not always Weka's."""

from collections.abc import Sequence

from algorithms.core import Schema
from algorithms.core.filter import Filter
from algorithms.core.options import Configurable

_OTHER_SAMPLES = "Kauri draws different random samples of the rows"
_OTHER_INNER_FOLDS = "Kauri draws different inner folds"
_OTHER_STARTS = "Kauri tries several random starts and keeps the best one"
_OTHER_SCORES = "Weka's evaluators accept more cuts of a numeric attribute, and count missing values differently"
_REASONS = {
    "KNN": "IBk lets test rows widen the range of an attribute, while Kauri keeps the range of the training rows",
    "M5": "M5 chooses the terms of its equations and prunes in a different way from M5P",
    "Cubist": "Cubist makes all its rules from one tree and lets them overlap, while M5Rules makes an ordered list",
    "CART": "Kauri draws different inner folds for pruning, and treats missing values as rpart does",
    "REPTree": "Kauri holds out different random rows for pruning, and scores a cut as C45 does",
    "RIPPER": "Kauri holds out different random rows for pruning each rule",
    "PART": "Kauri cuts a number midway between two values, and sends a missing value down one branch only",
    "SequentialCovering": "a row that meets no rule gets the most common class, while Prism leaves it unclassified",
    "RandomTree": "Kauri draws different random attributes",
    "RandomForest": "Kauri draws different random rows and attributes",
    "Bagging": _OTHER_SAMPLES,
    "Stacking": _OTHER_INNER_FOLDS,
    "Tuned": _OTHER_INNER_FOLDS,
    "BayesNet": "Kauri sums over a missing value where Weka fills it in, and some arcs can point the other way",
    "Logistic": "where the classes can be separated almost perfectly, the two programs find different coefficients",
    "SVM": "Kauri uses another solver, and for a class it always gives probabilities",
    "MLP": "Kauri's network has tanh units, its own default size and starting weights, and learns in batches",
    "SelectSubset": _OTHER_SCORES,
    "Words": "Kauri splits a text into words differently, and its word limit is a total, not a limit per class",
    "AddNoise": "Kauri changes different random rows, and never changes the test rows",
    "AddPrediction": "a training row gets the prediction of a model that did not learn from it",
    "Resample": _OTHER_SAMPLES,
    "Balance": "Kauri balances only the training rows, and corrects the probabilities to the real class shares",
    "KMeans": _OTHER_STARTS,
    "EM": _OTHER_STARTS,
    "Apriori": "Weka rounds the minimum support to whole rows, so it can keep sets that are just below it",
}
_LEARNING_NOTHING = ("Remove", "Formula")


def difference(made: Configurable, schema: Schema) -> str:
    """One line, about the outermost part that differs. Empty if none does."""
    reason = _first_reason(made, schema)
    return _line(reason) if reason else ""


def difference_of_steps(steps: Sequence[Filter]) -> str:
    """For filters that were applied in Preprocess, and then tested by folds or by a split."""
    if all(step.type_name in _LEARNING_NOTHING for step in steps):
        return ""
    return _line(
        "Weka's Preprocess filters the test rows too, while Kauri fits each step to the training rows only "
        "(to do it as Weka does, see More in the test options)"
    )


def _line(reason: str) -> str:
    return f"The figures can differ from Weka's, because {reason}."


def _first_reason(made: Configurable, schema: Schema) -> str:
    return next(filter(None, (_reason(part, schema) for part in made.walk())), "")


def _reason(part: Configurable, schema: Schema) -> str:
    name, options = part.type_name, {spec.name: getattr(part, spec.name) for spec in part.options()}
    if name == "C45" and options["pruning"] == "reduced_error":
        return "Kauri holds out different random rows for pruning"
    if name == "NaiveBayes" and options["numeric"] == "kernel":
        return "Kauri gives the kernels another width"
    if name == "LinearRegression" and options["select"] == "m5" and schema.nominal_inputs:
        return "Kauri keeps or drops a nominal attribute as a whole, while Weka can drop some of its labels"
    if name == "AdaBoostM1" and options["resample"]:
        return _OTHER_SAMPLES
    if name == "AdaBoostM1" and options["base"].type_name != "DecisionStump":
        return "Kauri keeps a later member that makes no error, and rounding in the weights can change a member"
    if name == "CostSensitive" and options["tune"]:
        return "Kauri chooses the threshold on different inner folds"
    if name == "CostSensitive":
        probabilities = "the costs change only Kauri's decisions, and not the probabilities behind MAE, RMSE and AUC"
        return _first_reason(options["base"], schema) or probabilities
    if name == "EM" and options["k"] is None:
        return "Kauri chooses the number of clusters by BIC, while Weka chooses it by cross-validation"
    if name == "SelectSubset" and options["method"] == "wrapper":
        return _OTHER_INNER_FOLDS
    if name == "SelectBest" and options["measure"] != "correlation":
        return _OTHER_SCORES
    if name == "Discretize" and options["method"] == "frequency":
        return "Kauri places the cuts of equal frequency by another rule"
    return _REASONS.get(name, "")
