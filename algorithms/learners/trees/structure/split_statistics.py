"""The figures by which a learner chose its splits, kept with the model for the node boxes."""

import math
from dataclasses import dataclass, replace

from algorithms.core import Array, Column, Floats, Lazy, Stored, require, wording

SMALLEST_P = 1e-300
ORDER = "Order"  # as the first name: the turn in which each split was made


@dataclass(frozen=True, eq=False)
class SplitStatistics(Stored, tag="split-statistics"):
    names: tuple[str, ...]
    values: Floats  # nodes by names; a leaf's line means nothing

    def check(self) -> None:
        require(self.values.ndim == 2 and self.values.shape[1] == len(self.names) > 0, "the splits' statistics")

    def take(self, nodes: Array) -> "SplitStatistics":
        return replace(self, values=self.values[nodes])

    def text(self, node: int) -> str:
        return ", ".join(f"{column.title} {column.cell(0)}" for column in self.columns([node]))

    def columns(self, nodes: Array | list[int]) -> list[Column]:
        return [
            p_column(name, line) if "p" in name.split() else Column(name, line, "number")
            for name, line in zip(self.names, self.values[nodes].T, strict=True)
        ]


def p_text(p: float) -> str:
    return f"< {SMALLEST_P}" if p < SMALLEST_P else wording.number(p, 3)


def log_p_text(log_p: float) -> str:
    """From a natural logarithm, so that even the smallest p has its digits."""
    if log_p > math.log(SMALLEST_P):
        return p_text(math.exp(log_p))
    exponent, rest = divmod(log_p / math.log(10), 1)
    return f"{10**rest:.3g}e{exponent:.0f}"


def p_column(title: str, p: Floats, help: str = "", *, logs: bool = False) -> Column:
    return Column(title, Lazy(len(p), lambda row: (log_p_text if logs else p_text)(p[row])), help=help, sort_keys=p)
