"""The one rule type. Rules share their conditions and lie in flat arrays, so that 80,000 take a few megabytes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core import (
    Array,
    Bools,
    Codes,
    Dataset,
    Floats,
    Ints,
    Lazy,
    Run,
    Schema,
    Stored,
    require,
    require_amounts,
    require_shape,
)
from algorithms.core.conditions import Antecedent, Condition, merged, sentence
from algorithms.numerics.bitsets import Antecedents, condition_bits, lay_out, pack, unpack

NO_RULE = -1
BITS_PER_BLOCK = 2**28  # conditions times rows held at once


@dataclass(frozen=True, eq=False)
class Rules(Stored, tag="rules"):
    """IF all of a rule's conditions hold THEN its outcome. How several rules decide is up to the model."""

    conditions: tuple[Condition, ...]
    starts: Ints  # rule r has the conditions `members[starts[r]:starts[r + 1]]`, at most one per attribute
    members: Codes
    outcomes: Floats  # the class's code, or the mean of a numeric target
    counts: Floats  # rules by classes: the training weight covered; one column for a numeric target
    totals: Floats  # the same of all the training rows
    deviations: Floats | None = None  # of a numeric target, in the rows covered

    @staticmethod
    def of(
        antecedents: Iterable[Iterable[Condition]],
        outcomes: Sequence[float] | Array,
        counts: Sequence[Array] | Array,
        totals: Array,
        deviations: Array | None = None,
    ) -> "Rules":
        """Conditions on the same attribute are merged."""
        places: dict[Condition, int] = {}
        members: list[int] = []
        starts = [0]
        for antecedent in antecedents:
            members += [places.setdefault(condition, len(places)) for condition in merged(antecedent)]
            starts.append(len(members))
        return Rules(
            tuple(places),
            np.array(starts, dtype=np.int64),
            np.array(members, dtype=np.int32),
            np.array(outcomes, dtype=np.float64),
            np.array(counts, dtype=np.float64).reshape(len(starts) - 1, len(totals)),
            np.array(totals, dtype=np.float64),
            None if deviations is None else np.array(deviations, dtype=np.float64),
        )

    def __len__(self) -> int:
        return len(self.outcomes)

    def check_against(self, schema: Schema) -> None:
        rules, width = self.outcomes.size, len(schema.classes) or 1
        require_shape(self.outcomes, (rules,), "the rules")
        require_shape(self.starts, (rules + 1,), "the rules")
        require_shape(self.counts, (rules, width), "the rules' counts")
        require_shape(self.totals, (width,), "the rules' totals")
        require(self.deviations is None or self.deviations.shape == (rules,), "the rules' deviations")
        require(self.starts[0] == 0 and (self.starts[1:] >= self.starts[:-1]).all(), "the order of the rules")
        require_shape(self.members, (int(self.starts[-1]),), "the rules' conditions")
        require((self.members >= 0) & (self.members < len(self.conditions)), "a rule's condition")
        require_amounts(self.counts, "a rule's counts")
        require_amounts(self.totals, "a rule's counts")
        sound = np.isin(self.outcomes, np.arange(width)) if schema.classes else np.isfinite(self.outcomes)
        require(sound, "a rule's outcome")
        for condition in self.conditions:
            condition.check_against(schema)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def classes(self) -> Codes:
        """The outcomes as codes, where the target is a class."""
        return self.outcomes.astype(np.int32)

    @cached_property
    def cover(self) -> Floats:
        cover: Floats = self.counts.sum(axis=1)
        return cover

    @cached_property
    def hits(self) -> Floats:
        """The weight covered in each rule's own class."""
        hits: Floats = self.counts[np.arange(len(self)), self.classes]
        return hits

    @cached_property
    def tested(self) -> tuple[int, ...]:
        return tuple(sorted({condition.attribute for condition in self.conditions}))

    def antecedent(self, rule: int) -> Antecedent:
        return tuple(self.conditions[member] for member in self._members_of(rule))

    def sentences(self, schema: Schema) -> Sequence[str]:
        """Each rule's conditions in words, made only when read."""
        texts: dict[int, str] = {}

        def text(member: int) -> str:
            if member not in texts:
                texts[member] = self.conditions[member].text(schema)
            return texts[member]

        return Lazy(len(self), lambda rule: sentence(map(text, self._members_of(rule))))

    def take(self, chosen: Array) -> "Rules":
        """The rules at these positions, in that order, with only the conditions that they need."""
        lengths = self.lengths[chosen]
        starts = np.append(0, np.cumsum(lengths))
        places = np.arange(starts[-1]) + np.repeat(self.starts[:-1][chosen] - starts[:-1], lengths)
        needed, members = np.unique(self.members[places], return_inverse=True)
        return replace(
            self,
            conditions=tuple(self.conditions[member] for member in needed.tolist()),
            starts=starts,
            members=members.astype(np.int32),
            outcomes=self.outcomes[chosen],
            counts=self.counts[chosen],
            deviations=None if self.deviations is None else self.deviations[chosen],
        )

    def and_default(self, outcome: float, counts: Floats) -> "Rules":
        """With one more rule, which has no condition."""
        return replace(
            self,
            starts=np.append(self.starts, self.starts[-1]),
            outcomes=np.append(self.outcomes, outcome),
            counts=np.vstack([self.counts, counts]),
            deviations=None if self.deviations is None else np.append(self.deviations, np.nan),
        )

    def covers(self, rule: int, data: Dataset) -> Bools:
        """Which rows meet one rule's conditions."""
        covered = np.ones(len(data), dtype=np.bool_)
        for condition in self.antecedent(rule):
            covered &= condition.holds(data.columns[condition.attribute])
        return covered

    def matches(self, data: Dataset, run: Run) -> Bools:
        """Rules by rows. Give it a block of rows where both are many."""
        conditions = condition_bits(self.conditions, data, run)
        bits = np.tile(pack(np.ones(len(data), dtype=np.bool_)), (len(self), 1))
        for place in range(self.lengths.max(initial=0)):
            longer = np.flatnonzero(self.lengths > place)
            bits[longer] &= conditions[self.members[self.starts[longer] + place]]
        return unpack(bits, len(data))

    def first_match(self, data: Dataset, run: Run) -> Codes:
        """For each row the first rule that it meets, or NO_RULE."""
        from algorithms.numerics import bit_kernels

        first = np.full(len(data), NO_RULE, dtype=np.int32)
        for block, rules in self._blocks(data, run):
            waiting = pack(first[block] == NO_RULE)
            for start, end in rules.pieces(run):
                bit_kernels.mark_first(rules, start, end, waiting, first[block])
        return first

    def add_up(self, data: Dataset, amounts: Floats, run: Run) -> Floats:
        """For each row the sum of the lines of `amounts` over the rules that it meets."""
        from algorithms.numerics import bit_kernels

        amounts, sums = np.array(amounts, dtype=np.float64, order="C"), np.zeros((len(data), amounts.shape[1]))
        for block, rules in self._blocks(data, run):
            everything = pack(np.ones(len(sums[block]), dtype=np.bool_))
            for start, end in rules.pieces(run):
                bit_kernels.add_amounts(rules, start, end, everything, amounts, sums[block])
        return sums

    def recounted(self, data: Dataset, run: Run) -> "Rules":
        """With the counts of all the rows of this data that each rule covers. Every row needs a target."""
        counts = np.zeros(self.counts.shape)
        for block in run.blocks(len(data), self._block_size):
            layout, placed = lay_out(data.take(block))
            rules = Antecedents.of(condition_bits(self.conditions, placed, run), self.starts, self.members)
            counts += rules.counts(layout, layout.everything, run)
        return replace(self, counts=counts)

    @property
    def _block_size(self) -> int:
        return min(max(BITS_PER_BLOCK // max(len(self.conditions), 1), 4096), 65_536)

    def _blocks(self, data: Dataset, run: Run) -> Iterator[tuple[slice, Antecedents]]:
        for block in run.blocks(len(data), self._block_size):
            bits = condition_bits(self.conditions, data.take(block), run)
            yield block, Antecedents.of(bits, self.starts, self.members)

    def _members_of(self, rule: int) -> list[int]:
        members: list[int] = self.members[self.starts[rule] : self.starts[rule + 1]].tolist()
        return members
