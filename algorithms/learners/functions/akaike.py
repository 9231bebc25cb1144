"""Drop attributes from a linear regression as M5 does."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core import Floats, Run, Schema, Stored, require
from algorithms.numerics.design import DesignMatrix

_STEADYING_RIDGE = 1e-7  # of the rows' weight; it lets collinear columns be inverted


@dataclass(frozen=True)
class AkaikeSteps(Stored, tag="akaike-steps"):
    tried: tuple[int, ...]  # attributes; all were dropped, except a last one that did not lower the criterion
    criteria: tuple[float, ...]  # with every attribute, and after each try

    def check_against(self, schema: Schema) -> None:
        require(len(self.criteria) == len(self.tried) + 1 and set(self.tried) <= set(schema.inputs), "the selection")

    @property
    def dropped(self) -> list[int]:
        return [index for step, index in enumerate(self.tried) if self.criteria[step + 1] < self.criteria[step]]


def akaike_steps(design: DesignMatrix, target: Floats, run: Run) -> AkaikeSteps:
    """Try the attribute with the least standardised effect, until that no longer lowers the criterion.

    The criterion is the squared error over the full equation's error variance, plus twice the terms. `target` is
    standardised, and the rows' weight must exceed the terms.
    """
    weights, owners = design.data.weights, design.encoder.attributes
    total, terms_of = float(weights.sum()), design.terms_by_attribute()
    products = np.zeros((design.width, design.width))
    for rows, block in design.blocks(run.part(0.5)):
        products += (block.T * weights[rows]) @ block
    inverse = run.wait_for(partial(np.linalg.inv, products + _STEADYING_RIDGE * total * np.eye(design.width)))
    coefficients = inverse @ design.sums((target * weights)[:, None])[:, 0]
    squared_error = float(weights @ np.square(target - design.times(coefficients[:, None])[:, 0]))
    terms = 1 + sum(terms_of.values())
    variance = max(squared_error / (total - terms), 1e-10)
    within_attributes = np.where(owners[:, None] == owners, products, 0)

    tried, criteria = [], [squared_error / variance + 2 * terms]
    while terms_of:
        run.check()
        effects = np.bincount(owners, coefficients * (within_attributes @ coefficients))
        weakest = min(terms_of, key=lambda index: effects[index])
        columns = np.flatnonzero(owners == weakest)
        # Holding these coefficients at 0 changes the others, and the inverse, in a known way: no new fit is needed.
        own_inverse = inverse[np.ix_(columns, columns)]
        pull = np.linalg.solve(own_inverse, coefficients[columns])
        squared_error += float(coefficients[columns] @ pull)
        terms -= terms_of.pop(weakest)
        tried.append(weakest)
        criteria.append(squared_error / variance + 2 * terms)
        if criteria[-1] >= criteria[-2]:
            break
        coefficients -= inverse[:, columns] @ pull
        inverse -= inverse[:, columns] @ np.linalg.solve(own_inverse, inverse[columns])
    return AkaikeSteps(tuple(tried), tuple(criteria))
