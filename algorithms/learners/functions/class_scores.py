"""What the models that give each class a linear score have in common."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from algorithms.core import Codes, Dataset, Explanation, Floats, Model, Run, Term, require, softmax
from algorithms.numerics.linear_form import NUMBER, LinearForm


@dataclass(frozen=True, eq=False)
class ClassScoreModel(Model):
    """The probabilities are the softmax of the scores. A class without training rows gets none."""

    form: LinearForm
    seen: Codes  # the class of each of the form's outputs

    def check(self) -> None:
        require(self.seen.ndim == 1 and self.seen.size > 0, "the list of classes")
        require((self.seen >= 0) & (self.seen < len(self.schema.classes)), "the list of classes")
        require(np.diff(self.seen) > 0, "the list of classes")
        self.form.check_against(self.schema, len(self.seen))

    def uses(self) -> Collection[int]:
        return self.form.spans.keys()

    @property
    def seen_names(self) -> list[str]:
        return [self.schema.classes[code] for code in self.seen]

    def linear_scores(self, attributes: Collection[int], origin: Floats | None = None) -> tuple[Floats, Floats]:
        """Each class's score over these numeric attributes, in the data's units, with all others at their means.

        Gives `intercepts` by class and `slopes` by class and attribute: at x the highest of
        intercepts + slopes @ (x − origin) wins. A class without training rows has the intercept −∞.
        The origin is 0 unless given; one near the data keeps the digits of values such as 1e12.
        """
        slopes, means = np.zeros((len(attributes), len(self.seen))), np.zeros(len(attributes))
        for place, index in enumerate(attributes):
            span = self.form.spans.get(index)
            if span and self.form.labels[span.start] == NUMBER:
                slopes[place], means[place] = self.form.coefficients[span.start], self.form.means[span.start]
        intercepts = self.form.average + ((0 if origin is None else origin) - means) @ slopes
        return self._by_class(intercepts, -np.inf), self._by_class(slopes, 0).T

    def _by_class(self, scores: Floats, absent: float) -> Floats:
        table = np.full((*scores.shape[:-1], len(self.schema.classes)), absent, dtype=np.float64)
        table[..., self.seen] = scores
        return table

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return self._by_class(softmax(self.form.scores(data, run)), 0)

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        terms = [Term("The average row", self._by_class(self.form.average, -np.inf))]
        terms += [Term(term.label, self._by_class(term.amounts, 0), term.detail) for term in self.form.terms(case)]
        return Explanation(
            "Each value moves the scores of the classes away from those of the average row.",
            self.outputs,
            terms,
            "logs",
        )
