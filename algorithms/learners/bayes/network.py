from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from algorithms.core import Accepts, Dataset, KauriError, Learner, Option, OptionError, Run, shares
from algorithms.learners.bayes import structure
from algorithms.learners.bayes.graph import refuse_cycles
from algorithms.learners.bayes.network_model import NetworkModel, Node
from algorithms.numerics.binning import Binning

MOST_SEARCHED = 5_000  # inputs; the work grows with their square
TITLES = {"tan": "Tree-augmented network", "k2": "Network found by K2", "manual": "Network with drawn arcs"}


@dataclass(frozen=True, kw_only=True)
class BayesNet(Learner):
    """Naive Bayes with arcs between the attributes that depend on each other."""

    family = "Bayes"
    aliases = ("TAN", "K2")
    reference = "Friedman, Geiger and Goldszmidt (1997), Bayesian network classifiers; Cooper and Herskovits (1992)"
    accepts = Accepts("class")

    structure: Annotated[
        Literal["tan", "k2", "manual"],
        Option('How the arcs are chosen: as the best tree ("tan"), by a greedy search ("k2"), or by you ("manual").'),
    ] = "tan"
    max_parents: Annotated[
        int,
        Option('For "k2": the largest number of parents of an attribute, including the class.', low=1, sweep=(1, 5)),
    ] = 2
    arcs: Annotated[
        Sequence[tuple[str, str]],
        Option('For "manual": the arcs, as pairs ("parent", "child"). You can also draw them in the view Graph.'),
    ] = ()
    prior_count: Annotated[
        float,
        Option("This is added to every count, so that no probability is 0.", low=1e-6, high=1e12, sweep=(0.1, 10)),
    ] = 1.0
    score: Annotated[
        Literal["entropy", "bayes"],
        Option(
            'For "tan": how an arc is scored, by mutual information or by how much it raises the Bayesian score.',
            advanced=True,
            only_for=("structure", "tan"),
        ),
    ] = "entropy"

    def _check_options(self) -> None:
        if self.arcs and self.structure != "manual":
            raise OptionError('BayesNet: arcs can only be used with structure="manual".', "arcs")
        try:
            refuse_cycles(self.arcs)
        except KauriError as error:
            raise OptionError(f"BayesNet: {error}", "arcs") from None

    def _refuse_long_search(self, inputs: int) -> None:
        tries_every_pair = self.structure == "tan" or (self.structure == "k2" and self.max_parents > 1)
        if tries_every_pair and inputs > MOST_SEARCHED:
            raise KauriError(
                f"BayesNet would search for arcs between every pair of {inputs:,} inputs, but the limit is "
                f"{MOST_SEARCHED:,} inputs. Put SelectBest before it, or use NaiveBayes."
            )

    def _fit(self, data: Dataset, run: Run) -> NetworkModel:
        self._refuse_long_search(len(data.schema.inputs))
        binning = Binning.automatic(data, run.part(0.4))
        counter = structure.Counter(binning.apply(data, run))
        for node in range(len(counter.names)):
            counter.refuse_large(node, ())
        if self.structure == "tan":
            search = structure.tan_by_bayes if self.score == "bayes" else structure.tan_by_information
            parents = search(counter, self.prior_count, run.part(0.5))
        elif self.structure == "k2":
            parents = structure.k2(counter, self.max_parents, self.prior_count, run.part(0.5))
        else:
            parents = structure.drawn(counter, self.arcs)
        nodes = []
        for node, some in enumerate(parents):
            run.check()
            counter.refuse_large(node, some)
            nodes.append(Node(some, counter.table(node, some) + self.prior_count))
        priors = shares(data.class_counts() + self.prior_count)
        return NetworkModel(data.schema, TITLES[self.structure], binning, priors, tuple(nodes), self.prior_count)
