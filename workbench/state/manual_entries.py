"""Where the manual describes each learner and filter."""

import re
from itertools import takewhile

from algorithms.core.options import Configurable
from workbench.state import manual
from workbench.state.manual import Place

FAMILY_PAGES = {
    "Trees": Place("methods/trees.md"),
    "Rules": Place("methods/rules.md"),
    "Bayes": Place("methods/bayes.md"),
    "Functions": Place("methods/linear.md"),
    "Neighbours": Place("methods/neighbours.md"),
    "Ensembles": Place("methods/ensembles.md"),
    "Baselines": Place("methods/baselines.md"),
    "Wrappers": Place("methods/auto.md"),
    "Clusters": Place("clusters.md"),
    "Associations": Place("associations.md"),
    "Filters": Place("preprocess.md", "edits-and-steps"),
    "Edits": Place("preprocess.md", "edits-and-steps"),
}
# Those that are not on their family's page, or under a heading without their name.
OTHER_PAGES = {
    Place("methods/attributes.md"): ["PrincipalComponents", "SelectSubset"],
    Place("methods/auto.md"): ["Auto"],
    Place("methods/baselines.md"): ["DecisionStump", "OneR"],
    Place("methods/boosting.md"): ["Additive", "GradientBoosting"],
    Place("methods/ensembles.md"): ["RandomTree"],
    Place("methods/linear.md"): ["ByRegression"],
    Place("methods/model-trees.md"): ["Cubist", "M5"],
    Place("methods/svm-and-mlp.md"): ["MLP", "SVM"],
    Place("methods/text.md"): ["Words"],
    Place("clusters.md"): ["AddCluster"],
    Place("curves-and-costs.md", "calibration"): ["Calibrated"],
    Place("curves-and-costs.md", "costs-and-thresholds"): ["CostSensitive"],
    Place("formulas.md"): ["Formula"],
    Place("formulas.md", "parts-of-dates"): ["DateParts"],
    Place("preprocess.md", "edits-and-steps"): ["Filtered"],
    Place("preprocess.md", "ranking"): ["SelectBest"],
    Place("ranges.md"): ["WithRange"],
    Place("tree-diagram.md", "growing-a-tree-by-hand"): ["HandTree"],
}


def options_place(entry: type[Configurable]) -> Place:
    return Place("learners.md", manual.anchor_of(entry.__name__))


def method_place(entry: type[Configurable]) -> Place:
    """The page that says how it works, at the heading with its name if there is one before the fine print."""
    name = entry.__name__
    place = next((place for place, names in OTHER_PAGES.items() if name in names), FAMILY_PAGES[entry.family])
    teaching = takewhile(lambda section: section.heading != "Fine print", manual.sections_of(place.page))
    own = [section.place for section in teaching if name in re.findall(r"\w+", section.heading)]
    return own[0] if own else place
