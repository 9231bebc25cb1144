"""Naive Bayes: for each class, the sum of the log likelihoods of a row's values."""

import math

import numpy as np

from algorithms.core import Floats
from algorithms.export import syntax
from algorithms.export.lookup_sql import interval_place, label_place, number_at, sum_of
from algorithms.export.syntax import Lines
from algorithms.export.writing import RULED_OUT, SqlScores, Writing, refusal, scores_sql
from algorithms.learners.bayes.counts import Occurrences
from algorithms.learners.bayes.densities import Density, Histogram, LabelCounts
from algorithms.learners.bayes.naive import NaiveBayesModel
from algorithms.learners.bayes.normal import LEAST_MASS, Gaussian

FLOOR = math.log(LEAST_MASS)
REACH = 19  # deviations; every step that is further from the mean has the least mass
NARROW = 4  # steps; a narrower bell is listed step by step
POINTS = 6  # of Gauss's rule, which then gives a step's mass under a wider bell to 8 digits


@scores_sql.register
def _naive_bayes_scores(model: NaiveBayesModel, writing: Writing) -> SqlScores:
    if any(isinstance(density, Occurrences) for density in model.densities):
        raise refusal(model, 'numeric="counts" is not supported there')
    if not all(isinstance(density, LabelCounts | Histogram | Gaussian) for density in model.densities):
        raise refusal(model, 'numeric="kernel" needs every training value')
    bells = [density for density in model.densities if isinstance(density, Gaussian)]
    tables = [density for density in model.densities if not isinstance(density, Gaussian)]
    by_density = [*_counted_logs(model, tables, writing), *_bell_logs(model, bells, writing)]
    with np.errstate(divide="ignore"):
        priors = np.maximum(np.log(model.priors), RULED_OUT).tolist()
    sums = [sum_of(prior, [logs[code] for logs in by_density]) for code, prior in enumerate(priors)]
    if all(np.isfinite(_table_of(density)).all() for density in tables):
        return SqlScores(sums, are_logs=True)
    writing.notes.append("If every class has probability 0 for a row's values, the prior decides.")
    names = writing.query.named("evidence", sums)
    test = syntax.any_of(f"{name} > {syntax.real(RULED_OUT / 2)}" for name in names)
    (is_possible,) = writing.query.named("possible", [[syntax.either(test, "1")]])
    pairs = zip(names, priors, strict=True)
    return SqlScores([[syntax.either(f"{is_possible} = 1", name, syntax.real(prior))] for name, prior in pairs], True)


def _table_of(density: Density) -> Floats:
    """Classes by places: a missing value, and then each label or interval."""
    if isinstance(density, Histogram):
        return density.logs(np.array([np.nan, *density.cuts, np.inf]))
    assert isinstance(density, LabelCounts)
    return density.logs(np.arange(-1, density.counts.shape[1]))


def _counted_logs(model: NaiveBayesModel, densities: list[Density], writing: Writing) -> list[list[Lines]]:
    """By density and class."""
    places = []
    for density in densities:
        attribute = model.schema[density.attribute]
        source = writing.sources[attribute.name]
        if isinstance(density, Histogram):
            places.append(interval_place(source, density.cuts))
        else:
            places.append(label_place(source, np.arange(1, len(attribute.values) + 1), 0))
    return [
        [writing.spent(number_at(name, logs)) for logs in np.maximum(_table_of(density), RULED_OUT)]
        for density, name in zip(densities, writing.query.named("place", places), strict=True)
    ]


def _bell_logs(model: NaiveBayesModel, bells: list[Gaussian], writing: Writing) -> list[list[Lines]]:
    """By density and class."""
    quotients = []
    for bell in bells:
        value = writing.sources[model.schema[bell.attribute].name].value()
        quotients.append([f"({value} {syntax.signed(-bell.origin)}) / {syntax.real(bell.step)}"])
    steps = writing.query.named("step", [[_rounded(name)] for name in writing.query.named("quotient", quotients)])
    return [
        [
            writing.spent(
                [f"CASE WHEN {step} IS NULL THEN 0 ELSE", *syntax.indented(_log_mass(bell, code, step)), "END"]
            )
            for code in range(len(bell.means))
        ]
        for bell, step in zip(bells, steps, strict=True)
    ]


def _rounded(number: str) -> str:
    """A half goes to the even side, as in numpy."""
    whole = f"FLOOR({number})"
    is_even = f"{whole} = 2 * FLOOR({number} / 2)"
    goes_down = f"{number} - {whole} < 0.5e0 OR ({number} - {whole} = 0.5e0 AND {is_even})"
    return syntax.either(goes_down, whole, f"{whole} + 1")


def _log_mass(bell: Gaussian, code: int, step: str) -> Lines:
    """Databases share no function for the area under a bell."""
    mean, deviation = float(bell.means[code]), float(bell.deviations[code])
    if deviation < NARROW:
        first, last = math.floor(mean - REACH * deviation) - 1, math.ceil(mean + REACH * deviation) + 1
        return number_at(step, bell.log_masses(first + np.arange(last - first + 1.0))[code], first)
    points, weights = np.polynomial.legendre.leggauss(POINTS)
    heights = weights / (2 * deviation * math.sqrt(2 * math.pi))
    distance, scale = f"{step} {syntax.signed(-mean)}", syntax.real(-0.5 / deviation**2)
    parts = [
        f"{syntax.real(height)} * EXP({scale} * POWER({distance} {syntax.signed(point / 2)}, 2))"
        for point, height in zip(points.tolist(), heights.tolist(), strict=True)
    ]
    # The distance at which the mass falls to the least one.
    distances = np.linspace(0, REACH * deviation, 400)
    masses = np.exp(-0.5 * np.square((distances[:, None] + points / 2) / deviation)) @ heights
    reach = float(np.interp(-FLOOR, -np.log(masses), distances))
    is_near = f"ABS({distance}) < {syntax.real(reach)}"
    return syntax.case([(is_near, f"LN({' + '.join(parts)})")], syntax.real(FLOOR))
