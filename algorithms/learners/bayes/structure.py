"""Which attributes are parents of which. Nodes are places among the inputs, and the class is every node's parent."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from algorithms.core import Bools, Dataset, Floats, Ints, KauriError, Run, first_highest, stats, wording
from algorithms.learners.bayes.graph import MOST_CELLS, refuse_cycles, refuse_large_table
from algorithms.numerics.own_labels import MANY_LABELS

TOLERANCE = 1e-10  # of the total weight: a later parent must win by more than rounding
BATCH_CELLS = 200_000

Parents = list[tuple[int, ...]]  # by node
# From counts (contexts by the child's labels by the labels of some candidates), a figure for each label.
Score = Callable[[Floats], Floats]


class Counter:
    """Counts over data whose inputs are all nominal. A row is skipped wherever it has a null."""

    def __init__(self, data: Dataset) -> None:
        self.data, inputs = data, data.schema.inputs
        self.names = [data.schema[index].name for index in inputs]
        self.sizes = np.array([max(len(data.schema[index].values), 1) for index in inputs], np.int64)
        self.codes = np.array([data.columns[index] for index in inputs], np.int32).reshape(len(inputs), len(data))
        self.classes, self.tolerance = len(data.schema.classes), TOLERANCE * float(data.weights.sum())

    def refuse_large(self, child: int, parents: Sequence[int]) -> None:
        names = [self.names[child], self.data.schema.target.name, *(self.names[node] for node in parents)]
        refuse_large_table(names, [self.classes, *self.sizes[[child, *parents]].tolist()])

    def table(self, child: int, parents: Sequence[int]) -> Floats:
        """Classes by combinations of the parents' labels by the child's labels."""
        cells, count = self._cells([*parents, child])
        counts = np.bincount(cells, self.data.weights, count + 1)[:count].astype(np.float64)
        return counts.reshape(self.classes, -1, self.sizes[child])

    def gains(self, child: int, parents: Sequence[int], candidates: Ints, score: Score, run: Run) -> Floats:
        """How much each candidate would add to the child's score, or -inf if their table is too large.

        The scores with and without a candidate come from the same rows, or else its nulls would count for it.
        """
        cells, count = self._cells([*parents, child])
        gains = np.full(len(candidates), -np.inf)
        fitting = np.flatnonzero(self.sizes[candidates] * count <= MOST_CELLS)
        work = np.cumsum(np.maximum(self.sizes[candidates[fitting]] * count, len(cells))) // BATCH_CELLS
        for batch in filter(len, np.split(fitting, np.flatnonzero(np.diff(work)) + 1)):
            run.check()
            # Each candidate's labels follow one column for its nulls.
            widths = self.sizes[candidates[batch]] + 1
            starts, width = np.cumsum(widths) - widths, int(widths.sum())
            places = self.codes[candidates[batch]] + (starts[:, None] + 1)
            places += cells * width
            weights = np.broadcast_to(self.data.weights, places.shape).ravel()
            counts = np.bincount(places.ravel(), weights, (count + 1) * width)[: count * width].astype(np.float64)
            joint = counts.reshape(-1, self.sizes[child], width)
            joint[:, :, starts] = 0
            gains[batch] = np.add.reduceat(score(joint), starts) - score(np.add.reduceat(joint, starts, axis=2))
        return gains

    def _cells(self, nodes: Sequence[int]) -> tuple[Ints, int]:
        """Each row's combination of class and labels, and how many there are: the place of the rows with a null."""
        cells, null = self.data.target.astype(np.int64), np.zeros(len(self.data), np.bool_)
        for node in nodes:
            cells = cells * self.sizes[node] + self.codes[node]
            null |= self.codes[node] < 0
        count = self.classes * math.prod(self.sizes[list(nodes)].tolist())
        cells[null] = count
        return cells, count


def _log_likelihood(counts: Floats) -> Floats:
    """In bits. A parent's gain in this is its conditional mutual information times the rows' weight."""
    bits: Floats = stats.xlog2x(counts).sum(axis=(0, 1)) - stats.xlog2x(counts.sum(axis=1)).sum(axis=0)
    return bits


def _bayes_score(prior_count: float) -> Score:
    """The log marginal likelihood with this added to every count. With 1, it is Cooper and Herskovits's K2 score."""
    from scipy.special import gammaln

    def score(counts: Floats) -> Floats:
        added = prior_count * counts.shape[1]
        contexts = gammaln(added) - gammaln(counts.sum(axis=1) + added)
        cells = gammaln(counts + prior_count) - gammaln(prior_count)
        total: Floats = contexts.sum(axis=0) + cells.sum(axis=(0, 1))
        return total

    return score


def tan_by_information(counter: Counter, prior_count: float, run: Run) -> Parents:
    """The tree of most conditional mutual information, grown from the first attribute."""

    def information(parent: int, children: Ints) -> Floats:
        return counter.gains(parent, (), children, _log_likelihood, run)

    return _spanning_tree(counter, 0, information, prior_count, run)


def tan_by_bayes(counter: Counter, prior_count: float, run: Run) -> Parents:
    """A pair is worth the better of its two arcs. The tree is grown from the parent of the best arc of all."""
    nodes, score = np.arange(len(counter.sizes)), _bayes_score(prior_count)
    if not len(nodes):
        return []

    def gains_of(child: int, part: Run) -> Floats:
        return counter.gains(child, (), nodes, score, part)

    gains = np.array(run.part(0.9).for_rows(len(counter.data)).map(gains_of, range(len(nodes))))
    np.fill_diagonal(gains, -np.inf)
    root = int(first_highest(gains.max(axis=0), counter.tolerance))
    worth = np.maximum(gains, gains.T)
    return _spanning_tree(counter, root, lambda parent, children: worth[parent, children], prior_count, run.part(0.1))


def _spanning_tree(
    counter: Counter, root: int, worth_of: Callable[[int, Ints], Floats], prior_count: float, run: Run
) -> Parents:
    """Prim's maximum spanning tree, less the arcs whose tables would be too large or too thinly filled."""
    nodes = len(counter.sizes)
    parents: Parents = [()] * nodes
    waiting, joined = np.flatnonzero(np.arange(nodes) != root), root
    best, links, fits = np.full(nodes, -np.inf), np.zeros(nodes, np.int64), np.zeros(nodes, np.bool_)
    while len(waiting):
        run.progress(1 - (len(waiting) / nodes) ** 2)
        worth = worth_of(joined, waiting)
        fits[waiting] |= np.isfinite(worth)
        worth[_too_thin(counter, joined, waiting, prior_count, run)] = -np.inf
        better = worth > best[waiting] + counter.tolerance
        best[waiting[better]], links[waiting[better]] = worth[better], joined
        joined = int(waiting[first_highest(best[waiting], counter.tolerance)])
        if np.isfinite(best[joined]):
            parents[joined] = (int(links[joined]),)
        elif not fits[joined]:
            run.warn(
                f"{wording.quoted(counter.names[joined])} has only the class as its parent, because its table would "
                "be too large with more parents."
            )
        waiting = waiting[waiting != joined]
    return parents


def _too_thin(counter: Counter, parent: int, children: Ints, prior_count: float, run: Run) -> Bools:
    """A parent with many labels seems to explain anything, so its arcs must also raise the Bayesian score."""
    if counter.sizes[parent] <= MANY_LABELS:
        return np.zeros(len(children), np.bool_)
    score, only = _bayes_score(prior_count), np.array([parent])
    gains = np.concatenate([counter.gains(child, (), only, score, run) for child in children.tolist()])
    return gains <= counter.tolerance


def k2(counter: Counter, max_parents: int, prior_count: float, run: Run) -> Parents:
    score = _bayes_score(prior_count)

    def choose(child: int, part: Run) -> tuple[int, ...]:
        parents: list[int] = []
        while len(parents) < min(max_parents - 1, child):
            candidates = np.delete(np.arange(child), parents)
            gains = counter.gains(child, parents, candidates, score, part)
            best = int(first_highest(gains, counter.tolerance))
            if gains[best] <= counter.tolerance:
                break
            parents.append(int(candidates[best]))
        return tuple(sorted(parents))

    return run.for_rows(len(counter.data)).map(choose, range(len(counter.sizes)))


def drawn(counter: Counter, arcs: Sequence[tuple[str, str]]) -> Parents:
    """An arc from the class is there anyway, and one to the class closes a cycle."""
    schema = counter.data.schema
    pairs = {(schema.index(parent), schema.index(child)): None for parent, child in arcs}
    unusable = [schema[index].name for pair in pairs for index in pair if not schema[index].is_learnable]
    if unusable:
        raise KauriError(f"No arc can join {wording.quoted(unusable[0])}, which is free text or an identifier.")
    from_class = [(schema.target.name, name) for name in counter.names]
    refuse_cycles([*from_class, *((schema[parent].name, schema[child].name) for parent, child in pairs)])
    nodes = {index: node for node, index in enumerate(schema.inputs)}
    parents: Parents = [()] * len(nodes)
    for parent, child in sorted(pairs):
        if parent in nodes:
            parents[nodes[child]] += (nodes[parent],)
    return parents
