"""One row's product of prior and likelihoods, factor by factor."""

import math
from collections.abc import Sequence

from algorithms.core import Column, Explanation, Floats, Table, softmax, wording
from algorithms.learners.bayes.graph import ADDED


def product_table(explanation: Explanation, factors: Sequence[Sequence[str]] = ()) -> Table:
    """The terms hold logs. `factors` may word each term's likelihoods, as fractions for instance."""
    terms, total = explanation.terms, explanation.total()
    cells = [*(factors or [plain_factors(term.amounts) for term in terms]), plain_factors(total)]
    cells.append([f"{share:.4f}" for share in softmax(total)])
    labels = [f"× {term.label}" if place else term.label for place, term in enumerate(terms)]
    columns = [Column("Factor", [*labels, "Product", "Posterior probability"])]
    columns += [Column(name, [row[place] for row in cells]) for place, name in enumerate(explanation.outputs)]
    return Table("The product", columns, ADDED, highlight=[len(cells) - 1])


def plain_factors(logs: Floats) -> list[str]:
    """Also those too small for a float."""
    texts = []
    for log in logs.tolist():
        if log > -700 or math.isinf(log):
            texts.append(wording.number(math.exp(log)))
        else:
            exponent, rest = divmod(log / math.log(10), 1)
            texts.append(f"{10**rest:.4g}e{exponent:.0f}")
    return texts
