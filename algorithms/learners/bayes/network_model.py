"""A Bayesian network over binned inputs. Nodes are places among the inputs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core import (
    Attribute,
    Codes,
    Dataset,
    Explanation,
    Floats,
    Model,
    Run,
    Stored,
    Table,
    Term,
    require,
    require_shape,
    shares,
    softmax,
    wording,
)
from algorithms.learners.bayes.graph import conditional_table, refuse_cycles
from algorithms.learners.bayes.inference import Factor, Inference
from algorithms.numerics.binning import Binning

MOST_ROWS_PRINTED = 40  # of each table


@dataclass(frozen=True, eq=False)
class Node(Stored, tag="network-node"):
    parents: tuple[int, ...]  # besides the class
    counts: Floats  # classes by combinations of the parents' labels by its own labels, with the prior count added


@dataclass(frozen=True, eq=False)
class NetworkModel(Model, tag="bayes-net"):
    title: str
    binning: Binning
    priors: Floats
    nodes: tuple[Node, ...]
    prior_count: float

    def check(self) -> None:
        require(self.schema.task == "class" and self.binning.schema == self.schema, "the network's data")
        require(self.binning.indices == self.schema.numeric_inputs, "the binning")
        require_shape(self.priors, (len(self.schema.classes),), "the prior")
        require((self.priors > 0) & (self.priors <= 1), "the prior")
        sizes = [max(len(attribute.values), 1) for attribute in self.node_attributes]
        require(len(self.nodes) == len(sizes), "the number of nodes")
        for node, size in zip(self.nodes, sizes, strict=True):
            require([0 <= parent < len(sizes) for parent in node.parents], "an arc")
            require(len(set(node.parents)) == len(node.parents), "an arc")
            combinations = math.prod(sizes[parent] for parent in node.parents)
            require_shape(node.counts, (len(self.priors), combinations, size), "a table")
            require(np.isfinite(node.counts) & (node.counts > 0), "a count")
        refuse_cycles(self.arcs)

    @property
    def arcs(self) -> list[tuple[str, str]]:
        """Between attributes, as the option `arcs` takes them."""
        names = [attribute.name for attribute in self.node_attributes]
        return [(names[parent], names[child]) for child, node in enumerate(self.nodes) for parent in node.parents]

    def facts(self) -> dict[str, Any]:
        return {"arcs": len(self.arcs)}

    def describe(self) -> str:
        priors = [[name, f"{share:.3f}"] for name, share in zip(self.schema.classes, self.priors, strict=True)]
        parts = [
            self.title,
            "\n".join(f"{parent} -> {child}" for parent, child in self.arcs) or "No arcs between attributes.",
            f"Cuts\n{self.binning.describe()}" if self.binning.indices else "",
            f"P({self.schema.target.name})\n{wording.aligned(priors)}",
            *(self.node_table(node).text(MOST_ROWS_PRINTED) for node in range(len(self.nodes))),
        ]
        return "\n\n".join(filter(None, parts))

    def _predict(self, data: Dataset, run: Run) -> Floats:
        return softmax(self._inference.total(self._codes(data, run), len(self.priors), run) + np.log(self.priors))

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        codes = self._codes(case, run)
        factors = sorted(self._inference.factors(codes, run), key=lambda factor: min(factor.tables))
        terms = [Term("Prior", np.log(self.priors)), *(self._term(factor, codes[:, 0]) for factor in factors)]
        headline = "Each known value adds its log likelihood, given its parents, to each class."
        return Explanation(headline, self.outputs, terms, "logs")

    def _term(self, factor: Factor, codes: Codes) -> Term:
        def values(nodes: set[int]) -> str:
            known = [(self.node_attributes[node], codes[node]) for node in sorted(nodes) if codes[node] >= 0]
            return ", ".join(wording.equals(attribute.name, attribute.text(code)) for attribute, code in known)

        own = set(factor.tables)
        parents = {parent for node in own for parent in self.nodes[node].parents} - own
        nulls = [self.node_attributes[node].name for node in sorted(own | parents) if codes[node] < 0]
        given = f"given {values(parents)}" if values(parents) else ""
        summed = f"with the missing {wording.listing(nulls)} summed out" if nulls else ""
        return Term(values(own) or "Missing values", factor.logs[0], ", ".join(filter(None, [given, summed])))

    def _codes(self, data: Dataset, run: Run) -> Codes:
        """Nodes by rows."""
        binned = self.binning.apply(data, run)
        columns = [binned.columns[index] for index in self.schema.inputs]
        return np.array(columns, np.int32).reshape(len(columns), len(data))

    @cached_property
    def node_attributes(self) -> list[Attribute]:
        binned = self.binning.binned_schema
        return [binned[index] for index in self.schema.inputs]

    @cached_property
    def _inference(self) -> Inference:
        names, logs = [a.name for a in self.node_attributes], [np.log(shares(node.counts)) for node in self.nodes]
        return Inference(names, [node.parents for node in self.nodes], logs)

    def node_table(self, place: int) -> Table:
        node = self.nodes[place]
        given = [self.schema.target, *(self.node_attributes[parent] for parent in node.parents)]
        probabilities = shares(node.counts).reshape(-1, node.counts.shape[2])
        return conditional_table(self.node_attributes[place], given, probabilities)
