"""What to say about a name of Weka's that has no scheme in Kauri."""

from algorithms.core import wording
from algorithms.core.notation import CATALOG

NEAREST = {
    "VotedPerceptron": "SVM",
    "SGD": "SVM",
    "SimpleLogistic": "Logistic",
    "SimpleLinearRegression": "LinearRegression",
    "LMT": "ByRegression",
    "DecisionTable": "PART",
    "KStar": "KNN",
    "Cobweb": "Hierarchical",
    "XMeans": "KMeans",
    "OPTICS": "DBSCAN",
    "FarthestFirst": "KMeans",
    "Canopy": "KMeans",
    "MakeDensityBasedClusterer": "EM",
    "FPGrowth": "Apriori",
    "RemovePercentage": "Resample",
    "ReliefFAttributeEval": "SelectBest",
    "OneRAttributeEval": "SelectBest",
    "SymmetricalUncertAttributeEval": "SelectBest",
}
PLACES = {
    "Visualize All": "Weka's Visualize All is the button All histograms, in the Preprocess tab.",
    "BoundaryVisualizer": "Weka's BoundaryVisualizer is the page Boundary, in the Visualize tab.",
    "Experimenter": "Weka's Experimenter is the Experiment tab.",
    "KnowledgeFlow": "Kauri has no KnowledgeFlow. Use the steps in Preprocess, and Edit > Copy as Python.",
}
# What a name starts as in the chooser, where its scheme without flags is of no use. Empty for Kauri's usual start.
STARTS = {
    "K2": "weka.classifiers.bayes.BayesNet",
    "TAN": "BayesNet -Q local.TAN",
    "WrapperSubsetEval": "WrapperSubsetEval -B J48",
    "AddClassification": "AddClassification -W J48",
    "SpreadSubsample": "SpreadSubsample -M 1",
    "RemoveWithValues": "",
    "AddExpression": "",
}


def no_scheme(name: str) -> str:
    """Empty for a name that Kauri knows nothing of."""
    if name in NEAREST:
        return f"Kauri has no counterpart of Weka's {wording.quoted(name)}. The nearest is {NEAREST[name]}."
    for own_name, entry in CATALOG.items():
        if name == own_name or name in entry.aliases:
            return f"Kauri cannot read Weka's flags for {name}. Choose {own_name} from the list, and set its options."
    return PLACES.get(name, "")
