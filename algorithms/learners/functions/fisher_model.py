from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.core import Floats, Ints, require, require_shape, wording
from algorithms.learners.functions.class_scores import ClassScoreModel
from algorithms.numerics import equation_text as equations
from algorithms.numerics.linear_form import NUMBER, LinearForm


@dataclass(frozen=True, eq=False)
class FisherModel(ClassScoreModel, tag="fisher"):
    """`linear_scores` gives what is needed to draw the boundaries exactly."""

    priors: Floats
    positions: Floats  # classes in use by discriminant axes: the class means, in deviations within a class

    def check(self) -> None:
        super().check()
        require_shape(self.priors, self.seen.shape, "the priors")
        require(self.positions.ndim == 2 and len(self.positions) == len(self.seen), "the class means")
        require(np.isfinite(self.positions).all() and (self.priors > 0).all(), "the class means")

    @cached_property
    def neighbours(self) -> list[tuple[int, int]]:
        """Pairs of outputs that lie side by side on the first discriminant axis, from its upper end down."""
        order: Ints = np.argsort(self.positions[:, 0] if self.positions.size else self.priors, kind="stable")
        return list(pairwise(order[::-1].tolist()))

    @property
    def discriminants(self) -> LinearForm:
        """A row's place on each discriminant axis."""
        # The scores' linear parts are the positions times these places, so least squares undoes that.
        mixture = np.asarray(np.linalg.pinv(self.positions).T, dtype=np.float64)
        places = self.form.combined(mixture)
        return replace(places, average=np.zeros(len(places.average)))

    def lead(self, upper: int, lower: int) -> LinearForm:
        """By how much one output's score exceeds another's."""
        mixture = np.zeros((len(self.seen), 1))
        mixture[[upper, lower], 0] = 1, -1
        return self.form.combined(mixture)

    def boundary(self, upper: int, lower: int) -> list[str]:
        """Where the first output beats the second, in pieces: 3.8 * abdomen + 1.3 * antenna > 23.5."""
        names, coefficients, (intercept,) = self.lead(upper, lower).printed(self.schema)
        terms = equations.parts(None, zip(coefficients[:, 0], names, strict=True))
        return [*terms, f"> {wording.number(-intercept, 5)}"]

    def solved_boundary(self, upper: int, lower: int) -> list[str]:
        """The same, solved for the last number that matters: width > 3.286 - 0.328 * length."""
        lead = self.lead(upper, lower)
        names, coefficients, (intercept,) = lead.printed(self.schema)
        weights = np.abs(lead.coefficients[:, 0] * lead.deviations)
        candidates = np.flatnonzero((lead.labels == NUMBER) & (weights > 1e-3 * weights.max(initial=0)))
        if not len(candidates):
            return self.boundary(upper, lower)
        subject = candidates[-1]
        slope = coefficients[subject, 0]
        others = [(-coefficients[term, 0] / slope, name) for term, name in enumerate(names) if term != subject]
        return [f"{names[subject]} {'>' if slope > 0 else '<'}", *equations.parts(-intercept / slope, others)]

    def rule_text(self, width: int = equations.PAGE_WIDTH) -> str:
        names, target = self.seen_names, self.schema.target.name
        if not self.neighbours:
            return f"{target} = {names[0]}"
        lines = [
            equations.wrapped(
                "ELSEIF" if place else "IF",
                [*self.solved_boundary(*pair), f"THEN {target} = {names[pair[0]]}"],
                width=width,
            )
            for place, pair in enumerate(self.neighbours)
        ]
        return "\n".join([*lines, f"ELSE {target} = {names[self.neighbours[-1][1]]}"])

    def boundary_text(self, width: int = equations.PAGE_WIDTH) -> str:
        names = self.seen_names
        return "\n".join(
            equations.wrapped(f"{names[upper]} rather than {names[lower]} if", self.boundary(upper, lower), width=width)
            for upper, lower in self.neighbours
        )

    def describe(self) -> str:
        caveat = "The highest score decides. These rules compare only neighbours on the first discriminant axis."
        parts = ["Fisher's linear discriminant", self.boundary_text(), self.rule_text()]
        if len(self.seen) > 2:
            parts.append(caveat)
        return "\n\n".join(filter(None, parts))
