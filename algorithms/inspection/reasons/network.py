"""The sampled Shapley values of a network, found quickly: one step of a walk only adds to the first layer's sums."""

import numpy as np

from algorithms.core import Dataset, Floats, Run, one_hot
from algorithms.inspection.reasons.sampling import walks_from
from algorithms.inspection.reasons.split import Split
from algorithms.learners.functions.mlp.model import MlpModel

CELLS_PER_BLOCK = 200_000


def network_split(model: MlpModel, background: Dataset, run: Run) -> Split:
    """The same amounts as `sampled_split` gives."""
    used, first = sorted(model.uses()), model.layers[0]
    starts, orders, portions = walks_from(background, len(used), run)
    turns, walks = np.argsort(orders, axis=1), np.arange(len(starts))[:, None]
    placing = one_hot(model.seen, len(model.outputs)) if model.schema.classes else np.array([[model.scale]])

    def parts(rows: Dataset) -> Floats:
        """Rows by inputs by units: what each input adds to the first layer's sums."""
        scaled, found = model.scaled(rows), np.empty((len(rows), len(used), len(first)))
        for place, index in enumerate(used):
            columns = np.flatnonzero(model.encoder.attributes == index)
            found[:, place] = scaled[:, columns] @ first[:, 1 + columns].T
        return found

    start_parts = parts(background)[starts]
    start_sums, given_up = first[:, 0] + start_parts.sum(axis=1), start_parts[walks, orders]

    def walked(own: Floats) -> Floats:
        """Rows by inputs by outputs."""
        sums = np.empty((len(used) + 1, len(own), *start_sums.shape))  # steps by rows by walks by units
        sums[0] = start_sums
        for step in range(len(used)):
            sums[step + 1] = sums[step] + (own[:, orders[:, step]] - given_up[:, step])
        answers = model.from_first_sums(sums.reshape(-1, len(first))).reshape(*sums.shape[:3], -1)
        changes = np.diff(answers, axis=0)[turns, :, walks]
        return np.asarray(np.einsum("w,wiro->rio", portions, changes) @ placing)

    def amounts(rows: Dataset, run: Run) -> Floats:
        found = np.zeros((len(rows), len(rows.schema), len(model.outputs)))
        size = max(CELLS_PER_BLOCK // max(given_up.size, 1), 1)
        for batch in run.part(0).blocks(len(rows), 64):
            own, batch_amounts = parts(rows.take(batch)), found[batch]
            for block in run.part(0).blocks(len(own), size):
                batch_amounts[block, used] = walked(own[block])
        return found

    return Split(portions @ model.score(background, run.part(0))[starts], amounts, frozenset(["sampling"]))
