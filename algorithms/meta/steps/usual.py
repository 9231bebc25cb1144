"""The learner of a step that was given none. It is trained many times, so it must be quick."""

from algorithms.core import Dataset, Learner
from algorithms.learners.bayes.naive import NaiveBayes
from algorithms.learners.functions.regression import LinearRegression

USUAL_HELP = "If no learner is given, NaiveBayes is used for a class and LinearRegression for a number."


def usual_learner(data: Dataset) -> Learner:
    return NaiveBayes() if data.schema.task == "class" else LinearRegression()
