"""The reasons of one row, from the average answer to its own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core import Attribute, Column, Exhibit, Table, wording
from algorithms.inspection.reasons.rows import Reasons

TITLE = "Reasons"
AVERAGE, PREDICTION = "Average prediction", "Prediction"


class Rung(NamedTuple):
    """One line of a waterfall. The first and the last are totals, which start where they end."""

    name: str
    start: float
    end: float
    figure: str
    is_total: bool = False


@dataclass(frozen=True, eq=False)
class Waterfall(Exhibit):
    title: str
    note: str
    target: Attribute
    names: list[str]  # each with its value; the largest amount comes first
    amounts: list[float]
    base: float
    prediction: float

    def rungs(self, most: int) -> list[Rung]:
        """At most that many lines. The smallest amounts share one."""
        pairs = [(name, amount) for name, amount in zip(self.names, self.amounts, strict=True) if amount]
        room = max(most - 2, 2)
        if len(pairs) > room:
            rest = pairs[room - 1 :]
            pairs = [*pairs[: room - 1], (wording.count(len(rest), "other input"), sum(amount for _, amount in rest))]
        rungs = [Rung(AVERAGE, self.base, self.base, answer_text(self.target, self.base), is_total=True)]
        for name, amount in pairs:
            rungs.append(Rung(name, rungs[-1].end, rungs[-1].end + amount, self._amount_text(amount)))
        last = Rung(PREDICTION, self.prediction, self.prediction, answer_text(self.target, self.prediction), True)
        return [*rungs, last]

    def table(self) -> Table:
        rungs = self.rungs(len(self.names) + 2)
        amounts = np.array([rung.end if rung.is_total else rung.end - rung.start for rung in rungs])
        if self.target.is_coded:  # in percentage points, as the note says
            amounts = (100 * amounts).round(2) + 0.0
        columns = [Column("Reason", [rung.name for rung in rungs]), Column("Amount", amounts, "number")]
        return Table(self.title, columns, self.note, highlight=[len(rungs) - 1])

    def _amount_text(self, amount: float) -> str:
        sign, size = "+" if amount > 0 else "−", abs(amount)
        if self.target.is_coded:
            return f"{sign}{100 * size:.1f}"
        if self.target.kind == "date":
            return f"{sign}{wording.amount(size / wording.MILLISECONDS_PER_DAY, 3)} days"
        return sign + wording.amount(size, 3)


def answer_text(target: Attribute, value: float) -> str:
    """A probability, a date or a number."""
    if target.is_coded:
        return wording.percent(value)
    return target.text(round(value, -3)) if target.kind == "date" else wording.amount(value)


def waterfall(found: Reasons, row: int = 0) -> Waterfall:
    target, order = found.rows.schema.target, found.largest(row)
    if found.classes:
        note = f"How each value moves the probability of {wording.quoted(found.classes[row])}, in percentage points."
    else:
        note = f"How each value moves the predicted {target.name}."
    if "sampling" in found.methods:
        note += f" The amounts are {'estimated' if len(found.methods) == 1 else 'partly estimated'} by sampling."
    names = [wording.equals(found.attributes[place], found.value_text(row, place)) for place in order]
    amounts = found.amounts[row, order].tolist()
    return Waterfall(TITLE, note, target, names, amounts, float(found.base[row]), float(found.prediction[row]))
