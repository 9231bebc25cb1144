"""The multilayer perceptron, which Auto often has in its mix."""

import numpy as np

from algorithms.core import Floats
from algorithms.export import syntax
from algorithms.export.lookup_sql import label_place, number_at, sum_of
from algorithms.export.syntax import Lines
from algorithms.export.writing import RULED_OUT, SqlScores, Writing, scores_sql
from algorithms.learners.functions.mlp.model import MlpModel

FLAT = 20  # beyond this, tanh is 1 to the last digit


@scores_sql.register
def _network_scores(model: MlpModel, writing: Writing) -> SqlScores:
    sums = _first_sums(model, writing)
    for layer in model.layers[1:]:
        units = writing.query.named("unit", [_tanh(name) for name in writing.query.named("unit_sum", sums)])
        sums = [sum_of(weights[0], _products(weights[1:], units, writing)) for weights in layer]
    if not model.schema.classes:
        (output,) = writing.query.named("output", sums)
        return SqlScores([[f"{syntax.real(model.scale)} * {output} {syntax.signed(model.centre)}"]])
    seen, unseen = dict(zip(model.seen.tolist(), sums, strict=True)), [syntax.real(RULED_OUT)]
    return SqlScores([seen.get(code, unseen) for code in range(len(model.outputs))], are_logs=True)


def _first_sums(model: MlpModel, writing: Writing) -> list[Lines]:
    encoder, sources = model.encoder, writing.sources
    scaled = [
        [f"(COALESCE({sources[model.schema[index].name].value()}, {syntax.real(mean)}) {syntax.signed(-centre)})"]
        for index, mean, centre in zip(encoder.numeric.tolist(), encoder.means, encoder.centres, strict=True)
    ]
    codes = [
        label_place(sources[model.schema[each.attribute].name], each.line_of[:-1], int(each.line_of[-1]))
        for each in encoder.nominals
    ]
    names = writing.query.named("encoded", [*scaled, *codes])
    numbers, places = names[: len(scaled)], names[len(scaled) :]
    sums = []
    for unit in model.layers[0]:
        bias, weights = unit[0], unit[1:]
        parts = _products(weights[: len(numbers)] / encoder.scales, numbers, writing)
        for nominal, place in zip(encoder.nominals, places, strict=True):
            own = np.flatnonzero(encoder.attributes == nominal.attribute)
            parts.append(writing.spent(number_at(place, nominal.lines @ weights[own])))
        sums.append(sum_of(bias, parts))
    return sums


def _products(weights: Floats, names: list[str], writing: Writing) -> list[Lines]:
    pairs = zip(weights.tolist(), names, strict=True)
    return [writing.spent([f"{syntax.real(weight)} * {name}"]) for weight, name in pairs]


def _tanh(name: str) -> Lines:
    """Not every database has TANH."""
    ends = [(f"{name} > {FLAT}", syntax.real(1.0)), (f"{name} < -{FLAT}", syntax.real(-1.0))]
    return syntax.case(ends, f"1 - 2 / (EXP(2 * {name}) + 1)")
