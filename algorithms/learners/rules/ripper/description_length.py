"""How many bits it takes to send a class's rules, and then the rows on which they err."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core import Dataset

REDUNDANCY = 0.5  # Cohen halves the bits of a rule, since many conditions say much the same


def subset_bits(size: float, chosen: float, chance: float) -> float:
    """To say which elements of a set are chosen, if each is by this chance."""
    chance = min(max(chance, 1e-12), 1 - 1e-12)
    return -chosen * math.log2(chance) - (size - chosen) * math.log2(1 - chance)


def possible_conditions(data: Dataset, distinct: list[int]) -> int:
    """One for each label, and two for each value of a number. `distinct` counts those by input."""
    sides = [1 if data.schema[index].is_nominal else 2 for index in data.schema.inputs]
    return int(np.dot(sides, distinct))


@dataclass(frozen=True)
class Coding:
    conditions: int  # that a rule could have
    positives: float  # the weight of the class
    total: float  # and of all the rows

    def rule_bits(self, length: int) -> float:
        count_bits = math.log2(length) + (2 * math.log2(math.log2(length)) if length > 1 else 0)
        return REDUNDANCY * (count_bits + subset_bits(self.conditions, length, length / self.conditions))

    def error_bits(self, hits: float, cover: float) -> float:
        """Quinlan's (1995) code, for rules that together cover this weight, of which `hits` is in the class."""
        uncovered, false_positives, false_negatives = self.total - cover, cover - hits, self.positives - hits
        errors, share = false_positives + false_negatives, self.positives / self.total
        if cover > uncovered:
            covered_chance = share * errors / cover
            uncovered_chance = false_negatives / uncovered if uncovered > 0 else 0
        else:
            covered_chance = false_positives / cover if cover > 0 else 0
            uncovered_chance = (1 - share) * errors / uncovered
        bits = subset_bits(cover, false_positives, covered_chance)
        return math.log2(self.total + 1) + bits + subset_bits(uncovered, false_negatives, uncovered_chance)
