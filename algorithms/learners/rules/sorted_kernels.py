"""Work on presorted rows for RIPPER and PART: narrow them down, and score the conditions that RIPPER may add."""

import numpy as np

from algorithms.core.arrays import Codes, Floats, Ints
from algorithms.core.jit import kernel, lean_kernel
from algorithms.numerics.presorted import NULLS, Presorted

MARGIN = 1e-9  # by which a gain must be higher, so that rounding settles no tie


@lean_kernel
def bring_forward(
    source: Ints, target: Ints, start: int, end: int, case_bits: int, branch_of: Codes, branch: int, spare: Ints
) -> int:
    """Copy a stretch of each line with the rows of one branch first, both parts still in order. Gives their end."""
    row_mask, front = (1 << case_bits) - 1, np.uint64(0)
    for line in range(len(source)):
        entries = target[line][start:end]
        front = back = np.uint64(0)
        for entry in source[line][start:end]:
            chosen = np.uint64(branch_of[np.uint64(entry & row_mask)] == branch)
            entries[front] = spare[back] = entry  # no branch to mispredict
            front += chosen
            back += np.uint64(1) - chosen
        for at in range(back):
            entries[front + np.uint64(at)] = spare[at]
    return start + int(front)


@lean_kernel
def _gain(hits: float, cover: float, rate: float, to_beat: float) -> float:
    """FOIL's gain in nats, or 0 where ln x <= x - 1 shows that it is too low."""
    expected = rate * (cover + 1)
    if hits * (hits + 1 - expected) <= to_beat * expected:
        return 0.0
    return float(hits * np.log((hits + 1) / expected))


@kernel
def best_condition(
    data: Presorted, order: Ints, size: int, weights: Floats, own_weights: Floats, least_hits: float
) -> tuple[int, int, int, bool]:
    """Among the first `size` entries of each line. A row's `own_weights` is 0 outside the rule's class.

    Gives the input or -1, the label or the ranks on either side of the cut, and whether the
    condition keeps the rows above the cut.
    """
    row_mask, all_hits, all_cover = (1 << data.case_bits) - 1, 0.0, 0.0
    for entry in order[-1][:size]:
        all_hits += own_weights[entry & row_mask]
        all_cover += weights[entry & row_mask]
    rate, margin = (all_hits + 1) / (all_cover + 1), MARGIN * all_hits
    best, to_beat = (-1, 0, 0, False), margin
    for place in range(len(data.sorted_line)):
        if data.sorted_line[place] < 0:
            by_label = np.zeros((data.starts[place + 1] - data.starts[place] + 1, 2))
            for entry in order[-1][:size]:
                row = np.uint64(entry & row_mask)
                slot = np.uint64(data.codes[row, place] + 1)
                by_label[slot, 0] += own_weights[row]
                by_label[slot, 1] += weights[row]
            for label in range(len(by_label) - 1):
                gain = _gain(by_label[label + 1, 0], by_label[label + 1, 1], rate, to_beat)
                if gain > to_beat and by_label[label + 1, 0] >= least_hits:
                    best, to_beat = (place, label, label, False), gain + margin
            continue
        entries, known, known_hits, known_cover = order[data.sorted_line[place]], size, all_hits, all_cover
        while known and entries[known - 1] >= NULLS:
            known -= 1
            known_hits -= own_weights[entries[known] & row_mask]
            known_cover -= weights[entries[known] & row_mask]
        hits_below, cover_below, last_rank = 0.0, 0.0, entries[0] >> data.rank_shift
        for entry in entries[:known]:
            rank = entry >> data.rank_shift
            if rank != last_rank:
                gain = _gain(hits_below, cover_below, rate, to_beat)
                if gain > to_beat and hits_below >= least_hits:
                    best, to_beat = (place, last_rank, rank, False), gain + margin
                gain = _gain(known_hits - hits_below, known_cover - cover_below, rate, to_beat)
                if gain > to_beat and known_hits - hits_below >= least_hits:
                    best, to_beat = (place, last_rank, rank, True), gain + margin
            last_rank = rank
            hits_below += own_weights[np.uint64(entry & row_mask)]
            cover_below += weights[np.uint64(entry & row_mask)]
    return best


@kernel
def tally_branches(
    data: Presorted, entries: Ints, weights: Floats, place: int, cut: int, branch_of: Codes
) -> tuple[Floats, Floats, int]:
    """Note each row's branch of a test, whose `cut` is -1 for a branch per label. A null takes the heaviest.

    Gives the class counts and the entropy by branch, and the branch of the nulls, or -1 if there are none.
    """
    row_mask = (1 << data.case_bits) - 1
    branches = 2 if cut >= 0 else data.starts[place + 1] - data.starts[place]
    counts, sizes = np.zeros((branches + 1, data.classes)), np.zeros(branches + 1)  # the nulls come last
    for entry in entries:
        row = entry & row_mask
        code = data.codes[row, place]
        branch = branches if code < 0 else code if cut < 0 else int(code > cut)
        branch_of[row] = branch
        counts[branch, data.labels[row]] += weights[row]
        sizes[branch] += weights[row]
    null_branch = -1
    if sizes[branches] > 0:
        null_branch = 0
        for branch in range(branches):
            if sizes[branch] > sizes[null_branch]:
                null_branch = branch
        sizes[null_branch] += sizes[branches]
        for label in range(data.classes):
            counts[null_branch, label] += counts[branches, label]
        for entry in entries:
            if branch_of[entry & row_mask] == branches:
                branch_of[entry & row_mask] = null_branch
    entropies = np.full(branches, np.nan)  # stays so for a branch without rows
    for branch in range(branches):
        if sizes[branch] > 0:
            entropy = 0.0
            for count in counts[branch]:
                if count > 0:
                    entropy -= count / sizes[branch] * np.log2(count / sizes[branch])
            entropies[branch] = np.rint(entropy * 1e10) / 1e10  # so that noise never settles a tie
    return counts, entropies, null_branch
