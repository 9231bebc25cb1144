"""TreeSHAP (Lundberg and others, 2020), in the linear form of Yu and others (2022).

Take one leaf. For each input on its path, let `known` be the share of the row that passes that input's tests, and
`unknown` the share of the training rows that do. If each input is known with the chance t, the row reaches the leaf
with the product of the factors `unknown + t * (known - unknown)`. An input's Shapley value is the leaf's answer times
the derivative of that product by the input's own chance, integrated over t from 0 to 1.

The caller integrates. A lane is one row at one value of t, and the innermost loops run over the lanes.
"""

import numpy as np

from algorithms.core.arrays import Floats, Ints
from algorithms.core.jit import kernel

SMALLEST_FACTOR = 1e-100  # for a branch that neither the row nor any training row takes


@kernel
def add_shapley_lanes(
    roots: Ints,
    deepest: int,
    column: Ints,
    first_child: Ints,
    branches: Ints,
    cover: Floats,
    answers: Floats,
    taken: Floats,
    lane_row: Ints,
    lane_chance: Floats,
    amounts: Floats,
) -> None:
    """Add to `amounts`, which is columns by outputs by lanes. `cover` and `taken` are shares of a node's parent."""
    levels, outputs, lanes = deepest + 1, answers.shape[1], len(lane_row)
    # By depth, along the path that is being walked. Depth 0 also stands for an input that has not been tested yet.
    path, children_done = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    earlier_test = np.zeros(levels, np.int64)  # the depth that the last test of the same input led to
    unknown, known = np.ones(levels), np.ones((levels, lanes))
    inverse = np.ones((levels, lanes))  # 1 / factor
    slope = np.zeros((levels, lanes))  # the factor's derivative, over the factor
    reach = np.ones((levels, lanes))  # the product of the factors
    below = np.zeros((levels, outputs, lanes))  # answer times reach, summed over the leaves that are done

    for root in roots:
        depth = 0
        path[0], children_done[0] = root, 0
        while depth > 0 or children_done[0] < branches[root]:
            node = path[depth]
            if children_done[depth] < branches[node]:  # go down
                child, parent_depth = first_child[node] + children_done[depth], depth
                earlier = depth
                while earlier > 0 and column[path[earlier - 1]] != column[node]:
                    earlier -= 1
                children_done[depth] += 1
                depth += 1
                path[depth], children_done[depth], earlier_test[depth] = child, 0, earlier
                share = unknown[depth] = unknown[earlier] * cover[child]
                for lane in range(lanes):
                    passing = known[earlier, lane] * taken[child, np.uint64(lane_row[lane])]
                    factor = max(share + lane_chance[lane] * (passing - share), SMALLEST_FACTOR)
                    known[depth, lane], inverse[depth, lane] = passing, 1 / factor
                    slope[depth, lane] = (passing - share) * inverse[depth, lane]
                    reach[depth, lane] = reach[parent_depth, lane] * inverse[earlier, lane] * factor
                for output in range(outputs):
                    answer = answers[child, output] if branches[child] == 0 else 0.0
                    for lane in range(lanes):
                        below[depth, output, lane] = answer * reach[depth, lane]
            else:  # go up; for the leaves below, this test's slope replaces that of the earlier one
                tested, earlier, parent_depth = column[path[depth - 1]], earlier_test[depth], depth - 1
                for output in range(outputs):
                    for lane in range(lanes):
                        summed = below[depth, output, lane]
                        amounts[tested, output, lane] += summed * (slope[depth, lane] - slope[earlier, lane])
                        below[parent_depth, output, lane] += summed
                depth = parent_depth
