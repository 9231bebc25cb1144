"""The views of the Bayesian models."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Explanation, Run, Schema, Table, shares
from algorithms.learners.bayes.counts import Occurrences
from algorithms.learners.bayes.densities import Density, Histogram, LabelCounts
from algorithms.learners.bayes.graph import ADDED, conditional_table
from algorithms.learners.bayes.naive import NaiveBayesModel
from algorithms.learners.bayes.network_model import NetworkModel
from algorithms.learners.bayes.normal import SteppedDensity
from workbench.views.base.viewer import View, Viewer
from workbench.views.bayes.densities import density_view
from workbench.views.bayes.evidence import plain_factors, product_table
from workbench.views.bayes.graph import Graph
from workbench.views.bayes.words import telling_words
from workbench.views.registry import beside_explanation, views_of


@views_of.register
def _naive_views(model: NaiveBayesModel) -> list[View]:
    schema, densities = model.schema, model.densities
    nodes = [schema.target, *(schema[density.attribute] for density in densities)]
    graph = Graph(
        "Naive Bayes",
        "",
        [node.name for node in nodes],
        [len(node.values) for node in nodes],
        (),
        lambda node: _density_table(densities[node - 1], schema) if node else _class_table(model),
    )
    counted = [density for density in densities if isinstance(density, Occurrences)]
    others = [density for density in densities if not isinstance(density, Occurrences)]
    views = [View("Typical words", partial(telling_words, model, counted), key="words")] if counted else []
    if others:
        views.append(View("Densities", partial(density_view, schema, model.priors, others)))
    return [*views, *(replace(view, minor=bool(counted)) for view in _graph_views(graph))]


@views_of.register
def _network_views(model: NetworkModel) -> list[View]:
    nodes = [model.schema.target, *model.node_attributes]
    graph = Graph(
        model.title,
        "",
        [node.name for node in nodes],
        [len(node.values) for node in nodes],
        [(parent + 1, child + 1) for child, node in enumerate(model.nodes) for parent in node.parents],
        lambda node: model.node_table(node - 1) if node else _class_table(model),
        model.prior_count,
    )
    return _graph_views(graph)


@beside_explanation.register
def _naive_product(model: NaiveBayesModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    prior, *likelihoods = explanation.terms  # there are none where the prior decides
    factors = [plain_factors(prior.amounts)]
    if likelihoods:
        known = [density for density in model.densities if density.is_evidence(case)]
        factors += [density.factor_texts(case.columns[density.attribute]) for density in known]
    return [product_table(explanation, factors)]


@beside_explanation.register
def _network_product(model: NetworkModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    return [product_table(explanation)]


def _graph_views(graph: Graph) -> list[View]:
    def tables(viewer: Viewer) -> list[Exhibit]:
        return [graph.node_table(viewer.choice("Node", graph.names, min(1, len(graph.names) - 1)))]

    return [View("Graph", lambda _: [graph]), View("Tables", tables)]


def _class_table(model: NaiveBayesModel | NetworkModel) -> Table:
    columns = [_class_column(model.schema), Column("Probability", model.priors, "probability")]
    return Table(
        f"P({model.schema.target.name})", columns, f"The prior probabilities, before any value is known. {ADDED}"
    )


def _density_table(density: Density, schema: Schema) -> Table:
    attribute = schema[density.attribute]
    if isinstance(density, LabelCounts):
        return conditional_table(attribute, [schema.target], shares(density.counts))
    if isinstance(density, Histogram):
        return conditional_table(density.binned(attribute), [schema.target], shares(density.counts))
    if isinstance(density, Occurrences):
        columns = [Column("Count", density.counts, "weight"), Column("Probability", density.chances, "number")]
        return Table(f"How often {attribute.name} occurs in each class", [_class_column(schema), *columns])
    assert isinstance(density, SteppedDensity)
    columns = [Column(name, values, "number") for name, values in density.parameters().items()]
    return Table(f"The density of {attribute.name} in each class", [_class_column(schema), *columns])


def _class_column(schema: Schema) -> Column:
    return Column.of(schema.target, np.arange(len(schema.classes)))
