"""The equation of `ShortEquation`."""

from algorithms.core import Schema
from algorithms.export import syntax
from algorithms.export.columns import Filled, Sources, conjunction
from algorithms.export.writing import SqlScores, Writing, scores_sql
from algorithms.learners.functions.short_equation.factors import Ramp
from algorithms.learners.functions.short_equation.model import EquationModel, EquationTerm


@scores_sql.register
def _equation_scores(model: EquationModel, writing: Writing) -> SqlScores:
    parts: list[list[str]] = [[] for _ in model.outputs]
    for term in model.terms:
        parts[term.output].append(_term(term, model.schema, writing.sources))
    sums = writing.query.named("equation", [syntax.total(own) for own in parts])
    low, high = syntax.real(model.low), syntax.real(model.high)
    if not model.schema.classes:
        (total,) = sums
        return SqlScores([syntax.case([(f"{total} < {low}", low), (f"{total} > {high}", high)], total)])
    (floor,) = writing.query.named("least_score", [[*syntax.highest(sums), syntax.signed(model.low)]])
    return SqlScores([[syntax.either(f"{total} < {floor}", floor, total)] for total in sums], are_logs=True)


def _term(term: EquationTerm, schema: Schema, sources: Sources) -> str:
    numbers = [_ramp(factor, schema, sources) for factor in term.factors if isinstance(factor, Ramp)]
    amount = " * ".join([syntax.real(term.coefficient), *numbers])
    conditions = [factor for factor in term.factors if not isinstance(factor, Ramp)]
    return syntax.either(conjunction(conditions, schema, sources), amount) if conditions else amount


def _ramp(ramp: Ramp, schema: Schema, sources: Sources) -> str:
    value, knot = Filled(sources[schema[ramp.attribute].name], ramp.fill).value(), syntax.real(ramp.knot)
    if ramp.side == "below":
        return syntax.either(f"{value} < {knot}", f"{knot} - {value}")
    distance = f"{value} {syntax.signed(-ramp.knot)}"
    if ramp.side == "above":
        return syntax.either(f"{value} > {knot}", distance)
    return f"({distance})" if ramp.knot else value
