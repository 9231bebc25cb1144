from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from algorithms.core import (
    Accepts,
    Dataset,
    Explanation,
    Floats,
    Learner,
    Model,
    Option,
    Run,
    Term,
    require,
    require_shape,
    shares,
    softmax,
    wording,
)
from algorithms.learners.bayes.counts import occurrences
from algorithms.learners.bayes.densities import ByClass, Density, Histogram, LabelCounts
from algorithms.learners.bayes.kernel_density import KernelDensity
from algorithms.learners.bayes.normal import Gaussian

BLOCK_ROWS, BLOCK_CELLS = 32_768, 2_000_000


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner):
    """Predict by Bayes' rule, assuming that the attributes are independent within each class."""

    family = "Bayes"
    aliases = ("NaiveBayesMultinomial",)
    reference = "John and Langley (1995), Estimating continuous distributions in Bayesian classifiers"
    accepts = Accepts("class")

    numeric: Annotated[
        Literal["gaussian", "histogram", "kernel", "counts"],
        Option(
            'How to model a numeric attribute in each class: with one normal distribution ("gaussian"), a '
            'histogram, or a small normal curve on each value ("kernel"). Use "counts" for numbers that count '
            "something, such as words."
        ),
    ] = "gaussian"
    prior_count: Annotated[
        float,
        Option(
            "This is added to every count, so that no probability is 0. With 0, the plain frequencies are used.",
            low=0,
            high=1e12,
            sweep=(0, 10),
        ),
    ] = 1.0
    bins: Annotated[
        int,
        Option(
            "The number of intervals in a histogram.",
            low=1,
            high=10_000,
            sweep=(2, 50),
            only_for=("numeric", "histogram"),
        ),
    ] = 10

    def _fit(self, data: Dataset, run: Run) -> "NaiveBayesModel":
        by_class = ByClass(data)
        counted = occurrences(data, self.prior_count, run) if self.numeric == "counts" else {}

        def density(index: int, part: Run) -> Density:
            if index in counted:
                return counted[index]
            if data.schema[index].is_nominal:
                return LabelCounts(index, np.ascontiguousarray(data.by_class(index).T) + self.prior_count)
            if self.numeric == "histogram":
                return Histogram.fit(data, index, self.bins, self.prior_count)
            if self.numeric == "kernel":
                return KernelDensity.fit(by_class.sample(index), index, part)
            return Gaussian.fit(by_class.sample(index), index)

        densities = tuple(run.for_rows(len(data)).map(density, data.schema.inputs))
        return NaiveBayesModel(data.schema, shares(data.class_counts() + self.prior_count), densities)


@dataclass(frozen=True, eq=False)
class NaiveBayesModel(Model, tag="naive-bayes"):
    priors: Floats
    densities: tuple[Density, ...]

    def check(self) -> None:
        require(self.schema.task == "class", "the target")
        require_shape(self.priors, (len(self.schema.classes),), "the prior")
        require(((self.priors >= 0) & (self.priors <= 1)).all() and self.priors.any(), "the prior")
        for density in self.densities:
            density.check_against(self.schema)

    def describe(self) -> str:
        rows = [["", *self.schema.classes], ["prior", *(f"{share:.4f}" for share in self.priors)]]
        for density in self.densities:
            attribute = self.schema[density.attribute]
            rows.append([attribute.name, *[""] * len(self.priors)])
            rows += [[f"  {label}", *cells] for label, *cells in density.figures(attribute)]
        return f"Naive Bayes\n\n{wording.aligned(rows)}"

    def _predict(self, data: Dataset, run: Run) -> Floats:
        scores = np.empty((len(data), len(self.priors)))
        size = min(max(BLOCK_CELLS // len(self.priors), 1), BLOCK_ROWS)

        def score(start: int, part: Run) -> None:
            block = slice(start, start + size)
            logs = np.tile(self._log_priors()[:, None], len(scores[block]))
            for density in self.densities:
                part.check()
                logs += density.logs(data.columns[density.attribute][block])
            logs[:, np.isneginf(logs).all(axis=0)] = self._log_priors()[:, None]
            scores[block] = softmax(logs.T)

        run.map(score, range(0, len(data), size))
        return scores

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        terms = [Term("Prior", self._log_priors())]
        for density in self.densities:
            attribute, column = self.schema[density.attribute], case.columns[density.attribute]
            if density.is_evidence(case):
                label = wording.equals(attribute.name, attribute.text(column[0]))
                terms.append(Term(label, density.logs(column)[:, 0]))
        headline = "Each known value adds its log likelihood to each class."
        if np.isneginf(np.sum([term.amounts for term in terms], axis=0)).all():
            headline, terms = "Every class has probability 0 for these values, so the prior decides.", terms[:1]
        return Explanation(headline, self.outputs, terms, "logs")

    def _log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)
