"""A row's neighbours as the terms of an explanation."""

from algorithms.core import Floats, Term, wording
from algorithms.numerics.neighbours import Memory, Neighbours

MOST_TERMS = 30


def neighbour_terms(memory: Memory, near: Neighbours, amounts: Floats) -> list[Term]:
    """`amounts` is neighbours by outputs. Past the first few, neighbours share one term."""
    rows, target = memory.rows, memory.rows.schema.target
    shown = len(amounts) if len(amounts) <= MOST_TERMS + 1 else MOST_TERMS
    terms = [
        Term(
            f"Row {rows.row_numbers[row]}",
            amount,
            f"{target.short_text(rows.target[row])}, at distance {wording.number(distance)}",
        )
        for row, distance, amount in zip(near.rows[:shown], near.distances, amounts, strict=False)
    ]
    if shown < len(amounts):
        detail = f"up to {wording.number(near.distances[-1])} away"
        terms.append(Term(f"{len(amounts) - shown:,} more neighbours", amounts[shown:].sum(axis=0), detail))
    return terms


def neighbourhood_text(memory: Memory, near: Neighbours) -> str:
    found = wording.count(len(near.rows), "nearest row")
    return f"{found} (k = {memory.k:,}, with ties)" if len(near.rows) > memory.k else found
