"""The equations of M5 and Cubist as SQL."""

import math

import numpy as np

from algorithms.core import Run, Schema
from algorithms.export import syntax
from algorithms.export.columns import Filled, Recoded, Source, Sources, conjunction
from algorithms.export.regions import Region
from algorithms.export.rule_sql import weighted_mean
from algorithms.export.syntax import Lines
from algorithms.learners.rules.cubist.model import CubistModel
from algorithms.learners.trees.model_trees.encoding import UNSEEN, Encoding
from algorithms.learners.trees.model_trees.equations import Terms, Written
from algorithms.numerics.linear_form import NUMBER


def encoded(encoding: Encoding, schema: Schema, sources: Sources) -> Sources:
    """With nulls filled, as are the labels that no training row had."""
    filled: dict[str, Source] = {}
    for index in schema.inputs:
        source, ranks = sources[schema[index].name], encoding.ranks[index]
        if schema[index].is_nominal:
            source = Recoded(source, np.where(ranks == UNSEEN, np.nan, np.arange(len(ranks))))
        filled[schema[index].name] = Filled(source, float(encoding.fills[index]))
    return filled


def equation(written: Written, terms: Terms, schema: Schema, filled: Sources) -> str:
    parts = [syntax.real(written.intercept)]
    for term, slope in zip(written.used.tolist(), written.slopes.tolist(), strict=True):
        index, step = terms.attributes[term], terms.steps[term]
        source = filled[schema[index].name]
        if step == NUMBER:
            origin = terms.variable(schema, term).origin
            value = f"({source.value()} {syntax.signed(-origin)})" if origin else source.value()
            parts.append(f"{syntax.real(slope)} * {value}")
        else:
            test = source.test(Region.of_labels(terms.encoding.ranks[index] > step))
            parts.append(syntax.either(test, syntax.real(slope)))
    return " ".join(syntax.chain(parts, "+"))


def kept_within(value: str, low: float, high: float) -> str:
    ends = [(sign, syntax.real(end)) for sign, end in (("<", low), (">", high)) if math.isfinite(end)]
    return syntax.inline(syntax.case([(f"{value} {sign} {end}", end) for sign, end in ends], value))


def committee(model: CubistModel, sources: Sources, run: Run) -> Lines:
    schema, lines = model.schema, list[str]()
    filled = encoded(model.members[0].equations.terms.encoding, schema, sources)
    for member in model.members:
        tests, answers = [], []
        for rule, (low, high) in enumerate(member.limits.tolist()):
            run.check()
            raw = equation(member.written(rule, schema, model.deviation), member.equations.terms, schema, filled)
            tests.append(conjunction(member.rules.antecedent(rule), schema, filled))
            answers.append(kept_within(raw, low, high))
        first, *rest = weighted_mean(tests, answers, np.ones(len(tests)), model.mean)
        lines += [("+ " if lines else "") + first, *rest]
    return lines if len(model.members) == 1 else ["(", *syntax.indented(lines), f") / {len(model.members)}"]
