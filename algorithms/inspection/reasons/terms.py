"""The models whose score is a sum of terms already."""

import numpy as np

from algorithms.core import Dataset, Floats, Run, shares
from algorithms.inspection.reasons.split import Split
from algorithms.learners.bayes.naive import NaiveBayesModel
from algorithms.meta.boosting.additive_model import AdditiveModel
from algorithms.meta.boosting.terms import AdditiveTerm
from algorithms.numerics.linear_form import LinearForm

IMPOSSIBLE = -1e4  # in the place of the logarithm of 0


def linear_split(form: LinearForm) -> Split:
    def amounts(rows: Dataset, _: Run) -> Floats:
        found = np.zeros((len(rows), len(rows.schema), len(form.average)))
        for index in form.spans:
            found[:, index] = form.moves(rows, index)
        return found

    return Split(form.average, amounts, frozenset(["terms"]))


def naive_bayes_split(model: NaiveBayesModel) -> Split:
    def amounts(rows: Dataset, _: Run) -> Floats:
        found = np.zeros((len(rows), len(rows.schema), len(model.priors)))
        for density in model.densities:
            found[:, density.attribute] = np.maximum(density.logs(rows.columns[density.attribute]).T, IMPOSSIBLE)
        return found

    log_priors = np.log(model.priors, out=np.full(len(model.priors), IMPOSSIBLE), where=model.priors > 0)
    return Split(log_priors, amounts, frozenset(["terms"]))


def additive_split(model: AdditiveModel) -> Split:
    tables = [_by_input(term) for term in model.terms]

    def amounts(rows: Dataset, run: Run) -> Floats:
        found = np.zeros((len(rows), len(rows.schema), model.loss.outputs))
        bins = model.bins.by_column(rows, run.part(0))
        for term, parts in zip(model.terms, tables, strict=True):
            cells = term.grid.cells(bins)
            for column, part in zip(term.grid.columns, parts, strict=True):
                found[:, model.bins.attributes[column]] += part[cells]
        return found

    return Split(model.start, amounts, frozenset(["terms"]))


def _by_input(term: AdditiveTerm) -> list[Floats]:
    """A pair's inputs each get what they do alone, and half of the rest."""
    if len(term.grid.columns) == 1:
        return [term.values]
    values, weight = term.values.reshape(*term.grid.shape, -1), term.weight.reshape(term.grid.shape)
    first_alone = np.einsum("abo,b->ao", values, shares(weight.sum(axis=0)))[:, None]
    second_alone = np.einsum("abo,a->bo", values, shares(weight.sum(axis=1)))[None]
    first = ((values + first_alone - second_alone) / 2).reshape(term.values.shape)
    return [first, term.values - first]
