"""Stand-ins for the binary tests of a tree, which route a row whose tested value is missing."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Bools, Codes, Floats, Ints, Schema, Stored, require, require_shape


@dataclass(frozen=True, eq=False)
class Surrogates(Stored, tag="surrogates"):
    """In the order of their nodes, and within a node the best first."""

    node: Codes
    attribute: Codes
    upper: Floats  # a number up to this takes the first branch
    flipped: Bools  # or else the second
    label_start: Codes  # for labels: where the map to branches starts
    label_branch: Codes  # those maps, end to end; -1 leaves the row to the next surrogate
    agreement: Floats  # the share of the rows with the tested value known that it sends the same way

    @staticmethod
    def none() -> "Surrogates":
        codes, floats = np.empty(0, np.int32), np.empty(0)
        return Surrogates(codes, codes, floats, np.empty(0, np.bool_), codes, codes, floats)

    def of(self, node: int) -> range:
        return range(*np.searchsorted(self.node, [node, node + 1]))

    def check_against(self, schema: Schema, branches: Codes) -> None:
        for array in (self.node, self.attribute, self.upper, self.flipped, self.label_start, self.agreement):
            require_shape(array, (self.node.size,), "the surrogates")
        require((self.node >= 0) & (self.node < len(branches)), "a surrogate's node")
        require((np.diff(self.node) >= 0).all() and (branches[self.node] == 2).all(), "a surrogate's node")
        require(np.isin(self.attribute, schema.inputs), "a surrogate's attribute")
        require(self.label_branch.ndim == 1 and np.isin(self.label_branch, [-1, 0, 1]).all(), "a surrogate's labels")
        labels = label_counts(schema)[self.attribute]
        fits = (self.label_start >= 0) & (self.label_start + labels <= len(self.label_branch))
        require(fits[np.isin(self.attribute, schema.nominal_inputs)], "a surrogate's labels")


def label_counts(schema: Schema) -> Ints:
    """By attribute, with a last 0 for the index -1 of a leaf."""
    return np.array([*(len(a.values) if a.is_nominal else 0 for a in schema.attributes), 0], dtype=np.int64)
