"""Loops over bitsets of rows."""

import numpy as np

from algorithms.core.arrays import Bools, Codes, Floats
from algorithms.core.jit import kernel, lean_kernel, shared_kernel
from algorithms.numerics.bitsets import COVER, HITS, MERIT, OTHER, Antecedents, Bits, Layout

ONE = np.uint64(1)


@lean_kernel
def _ones(word: np.uint64) -> int:
    """The number of set bits, in the form that the compiler turns into one instruction."""
    word -= (word >> ONE) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@shared_kernel
def lowest_bit(word: np.uint64) -> int:
    return _ones(~word & (word - ONE))


@lean_kernel
def _cover(rules: Antecedents, rule: int, among: Bits, covered: Bits) -> None:
    for at in range(len(among)):
        covered[at] = among[at]
    for place in range(rules.starts[rule], rules.starts[rule + 1]):
        line = rules.bits[rules.members[place]]
        for at in range(len(among)):
            covered[at] &= line[at]


@kernel
def mark_first(rules: Antecedents, start: int, end: int, waiting: Bits, first: Codes) -> None:
    """Give each waiting row the first rule that covers it, and take it out of `waiting`."""
    covered = np.empty_like(waiting)
    for rule in range(start, end):
        _cover(rules, rule, waiting, covered)
        for at in range(len(covered)):
            word = covered[at]
            waiting[at] ^= word
            while word:
                first[64 * at + lowest_bit(word)] = rule
                word &= word - ONE


@kernel
def add_amounts(rules: Antecedents, start: int, end: int, among: Bits, amounts: Floats, sums: Floats) -> None:
    covered = np.empty_like(among)
    for rule in range(start, end):
        _cover(rules, rule, among, covered)
        for column in range(amounts.shape[1]):
            amount = amounts[rule, column]
            if amount == 0:
                continue
            for at in range(len(covered)):
                word = covered[at]
                while word:
                    sums[64 * at + lowest_bit(word), column] += amount
                    word &= word - ONE


@lean_kernel
def _weight(layout: Layout, at: int, word: np.uint64) -> float:
    if layout.unweighted:
        return float(_ones(word))
    weight = 0.0
    while word:
        weight += layout.weights[64 * at + lowest_bit(word)]
        word &= word - ONE
    return weight


@shared_kernel
def group_weight(layout: Layout, group: int, first: Bits, second: Bits) -> float:
    """Of the group's rows that are in both sets."""
    start, end = layout.group_starts[group], layout.group_starts[group + 1]
    first, second = first[start:end], second[start:end]
    if layout.unweighted:  # a loop of its own, which the compiler vectorises
        rows = 0
        for at in range(len(first)):
            rows += _ones(first[at] & second[at])
        return float(rows)
    weight = 0.0
    for at in range(len(first)):
        weight += _weight(layout, start + at, first[at] & second[at])
    return weight


@kernel
def add_counts(rules: Antecedents, start: int, end: int, layout: Layout, among: Bits, counts: Floats) -> None:
    covered = np.empty_like(among)
    for rule in range(start, end):
        _cover(rules, rule, among, covered)
        for group in range(counts.shape[1]):
            counts[rule, group] += group_weight(layout, group, covered, among)


@kernel
def count_relaxed(conditions: Bits, layout: Layout, counts: Floats) -> None:
    """Line c of `counts` is for the rule without its condition c, and the last for the whole rule."""
    meet_all, miss_one = layout.everything.copy(), np.zeros_like(layout.everything)
    for line in conditions:
        for at in range(len(line)):
            miss_one[at] = (miss_one[at] & line[at]) | (meet_all[at] & ~line[at])
            meet_all[at] &= line[at]
    for group in range(counts.shape[1]):
        counts[:, group] = group_weight(layout, group, meet_all, meet_all)
        for at in range(layout.group_starts[group], layout.group_starts[group + 1]):
            if miss_one[at]:
                for condition in range(len(conditions)):
                    counts[condition, group] += _weight(layout, at, miss_one[at] & ~conditions[condition, at])


@lean_kernel
def _moments(layout: Layout, first: Bits, second: Bits) -> tuple[float, float, float]:
    """The weight, mean and variance of the targets in both sets. Equal targets give a variance of exactly 0."""
    weight, origin, total, squares = 0.0, 0.0, 0.0, 0.0
    for at in range(len(first)):
        word = first[at] & second[at]
        while word:
            place = 64 * at + lowest_bit(word)
            origin = origin if weight else layout.targets[place]
            offset = layout.targets[place] - origin
            weight += layout.weights[place]
            total += layout.weights[place] * offset
            squares += layout.weights[place] * offset * offset
            word &= word - ONE
    return weight, origin + total / weight, max(squares / weight - (total / weight) ** 2, 0.0)


@kernel
def measure(
    bits: Bits, itemsets: Codes, layout: Layout, label: int, numeric: bool, least: float, figures: Floats
) -> None:
    """Fill in the figures of the itemsets with that weight in the class. Neighbours share the work on a prefix."""
    prefix, length = layout.everything.copy(), itemsets.shape[1]
    for rule in range(len(itemsets)):
        changed = rule == 0
        for place in range(length - 1):
            changed = changed or itemsets[rule, place] != itemsets[rule - 1, place]
        for place in range(length - 1 if changed else 0):
            line, so_far = bits[itemsets[rule, place]], prefix if place else layout.everything
            for at in range(len(prefix)):
                prefix[at] = so_far[at] & line[at]
        last = bits[itemsets[rule, length - 1]] if length else prefix
        hits = group_weight(layout, label, prefix, last)
        if hits < least or hits == 0:
            continue
        cover, top = hits, hits
        for group in range(len(layout.group_starts) - 1):
            if group != label:
                weight = group_weight(layout, group, prefix, last)
                cover, top = cover + weight, max(top, weight)
        merit, other = hits / cover, top / cover
        if numeric:
            _, other, variance = _moments(layout, prefix, last)
            merit = -variance
        figures[rule, COVER], figures[rule, HITS], figures[rule, MERIT], figures[rule, OTHER] = (
            cover,
            hits,
            merit,
            other,
        )


@kernel
def cover_classes(
    rules: Antecedents,
    start: int,
    end: int,
    layout: Layout,
    labels: Codes,
    most: int,
    remaining: Bits,
    times: Codes,
    kept: Bools,
) -> None:
    covered = np.empty_like(remaining)
    for rule in range(start, end):
        _cover(rules, rule, remaining, covered)
        kept[rule] = group_weight(layout, np.int64(labels[rule]), covered, covered) > 0  # type: ignore[arg-type]
        for at in range(len(covered) if kept[rule] else 0):
            word = covered[at]
            while word:
                place = 64 * at + lowest_bit(word)
                times[place] += 1
                if times[place] > most:
                    remaining[at] ^= word & ~(word - ONE)
                word &= word - ONE


@kernel
def cover_numbers(
    rules: Antecedents, start: int, end: int, layout: Layout, means: Floats, remaining: Bits, kept: Bools
) -> None:
    """Keep a rule if its mean suits the remaining rows that it covers better than that of all remaining rows."""
    covered = np.empty_like(remaining)
    left, default, _ = _moments(layout, remaining, remaining)
    for rule in range(start, end):
        _cover(rules, rule, remaining, covered)
        weight, mean, _ = _moments(layout, covered, covered)
        kept[rule] = weight > 0 and abs(mean - means[rule]) < abs(mean - default) - 1e-9
        if kept[rule]:
            for at in range(len(covered)):
                remaining[at] ^= covered[at]
            left -= weight
            default += (default - mean) * weight / left
