import math

import numpy as np
import pytest
from scipy.special import ndtr

from algorithms import NaiveBayes, evaluate
from algorithms.core import Attribute, Dataset
from algorithms.learners.bayes.normal import distinct_count
from tests.support import beside, mixed, quiet, sample, table, worked

SHAPES = ["gaussian", "histogram", "kernel"]


def scores(learner, training, new):
    return learner.fit(training, quiet()).predict(new, quiet()).scores


def test_antennae_of_3_7_and_5():
    grasshopper = scores(NaiveBayes(prior_count=0), worked("antennae"), worked("antennae-new"))[:, 0]
    assert grasshopper == pytest.approx([0.833, 0.25, 0.5], abs=5e-4)


def test_the_new_tennis_day_factor_by_factor():
    model = NaiveBayes(prior_count=0).fit(sample("tennis"), quiet())
    explanation = model.explain(worked("tennis-new"), 0, quiet())
    assert np.exp(explanation.total()) == pytest.approx([0.00529, 0.02057], abs=5e-6)
    assert explanation.scores()[1] == pytest.approx(0.7954, abs=5e-5)
    yes = beside(model, worked("tennis-new"))[0].columns[1].values
    assert yes == ["0.6429", "2/9 = 0.2222", *["3/9 = 0.3333"] * 3, "0.005291", "0.2046"]
    assert scores(NaiveBayes(), sample("tennis"), worked("tennis-new"))[0, 1] == pytest.approx(0.7353, abs=5e-5)


def test_a_product_too_small_for_a_float_is_still_written():
    data = table(**{f"x{i}": [0, 1, 1000, 1001] for i in range(7)}, y=list("aabb"))
    product = beside(NaiveBayes().fit(data, quiet()), data)[0].columns[2].values[-2]
    mantissa, exponent = product.split("e")
    assert math.log10(float(mantissa)) + int(exponent) == pytest.approx(math.log10(0.5) + 7 * math.log10(ndtr(-15)))


@pytest.mark.parametrize(("name", "right"), [("iris", 144), ("labor", 51), ("diabetes", 586), ("soybean", 635)])
def test_cross_validation_gives_wekas_figures(name, right):
    assert evaluate(NaiveBayes(), sample(name), quiet()).measures.accuracy == pytest.approx(right / len(sample(name)))


def plain_logs(shape, values, labels, queries):
    step = np.ptp(values) / (len(np.unique(values)) - 1)
    values, queries = step * np.rint(values / step), step * np.rint(queries / step)
    logs = []
    for own in (values[labels == label] for label in np.unique(labels)):
        gaussian = shape == "gaussian"
        centres, deviation = (own.mean(), own.std()) if gaussian else (own, np.ptp(own) / math.sqrt(len(own)))
        below, deviation = -np.abs(queries[:, None] - centres), max(deviation, step / 6)
        masses = ndtr((below + step / 2) / deviation) - ndtr((below - step / 2) / deviation)
        logs.append(np.log(np.maximum(masses.mean(axis=1), 1e-75)))
    return np.array(logs)


@pytest.mark.parametrize("shape", ["gaussian", "kernel"])
@pytest.mark.parametrize(("rows", "decimals"), [(12, 3), (300, 0), (500, 1), (400, 9), (3000, 2), (20_000, 9)])
def test_a_density_is_its_definition_far_into_the_tails(shape, rows, decimals):
    random = np.random.default_rng(rows)
    labels = np.arange(rows) % 3
    values = (random.normal(size=rows) * np.array([1, 3, 0.01])[labels] + labels).round(decimals)
    data = Dataset.of([(Attribute("x"), values), (Attribute("y", "nominal", ("a", "b", "c")), labels)])
    density = NaiveBayes(numeric=shape).fit(data, quiet()).densities[0]
    for queries in (np.linspace(-70, 70, 150), np.linspace(3, 20, 150), random.normal(2, 0.05, 150)):
        assert density.logs(queries) == pytest.approx(plain_logs(shape, values, labels, queries), abs=1e-9)
    if shape == "kernel":
        assert len(density.bumps[1].centres) < 4 * math.sqrt(rows) + 200


@pytest.mark.parametrize("decimals", [0, 2, 3, 12])
@pytest.mark.parametrize("offset", [0, -1e6, 1e12])
def test_distinct_values_are_counted_exactly_on_and_off_the_grid(decimals, offset):
    values = (np.random.default_rng(0).normal(size=5000) + offset).round(decimals)
    for some in (values, np.append(values, np.nextafter(values[0], np.inf))):
        assert distinct_count(some, some.min(), some.max()) == len(set(some.tolist()))


def test_a_histogram_counts_equal_ranges_and_its_ends_reach_outwards():
    data = table(x=[0, 1, 2, 3, 6], y=list("aaabb"))
    learner = NaiveBayes(numeric="histogram", bins=3)  # a has 3, 0, 0 and b has 0, 1, 1
    low, high = np.array([4 / 7 * 4 / 6, 3 / 7 * 1 / 5]), np.array([4 / 7 * 1 / 6, 3 / 7 * 2 / 5])
    expected = [low[0] / low.sum()] * 2 + [high[0] / high.sum()] * 2
    assert scores(learner, data, table(x=[-50, 2, 2.1, 50]))[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_null_is_skipped(shape):
    data, new = mixed(), mixed(seed=1)
    blank = new.with_fields({0: (new.schema[0], np.full(len(new), np.nan))})
    learner = NaiveBayes(numeric=shape)
    assert scores(learner, data, blank) == pytest.approx(scores(learner, data.without([0]), new))
    whole, known = (learner.fit(rows, quiet()).densities[0] for rows in (data, data.take(data.known(0))))
    assert whole.logs(new.columns[0]) == pytest.approx(known.logs(new.columns[0]))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_weight_is_a_repetition(shape):
    data, new, learner = mixed(), mixed(seed=1), NaiveBayes(numeric=shape)
    weights = np.random.default_rng(0).integers(1, 4, len(data))
    repeated = data.take(np.repeat(np.arange(len(data)), weights))
    assert scores(learner, data.with_weights(weights), new) == pytest.approx(scores(learner, repeated, new))


@pytest.mark.parametrize("shape", SHAPES)
def test_values_near_1e12_and_at_the_ends_of_the_floats(shape):
    x, y = np.array([0, 1, 2, 3, 5, 6, 7, 4.0]), list("aaaabbbb")
    learner, near, far = NaiveBayes(numeric=shape), table(x=x, y=y), table(x=x + 1e12, y=y)
    assert scores(learner, far, far) == pytest.approx(scores(learner, near, near))
    widest = table(x=(x - 3.5) * 5e307, y=y)
    assert np.isfinite([scores(learner, widest, widest), scores(learner, table(x=x * 1e-300, y=y), widest)]).all()


def test_when_every_class_is_ruled_out_the_prior_decides():
    model = NaiveBayes(prior_count=0).fit(table(u=list("ppq"), v=list("rrs"), y=list("aab")), quiet())
    new = table(u=["p"], v=["s"])
    assert model.predict(new, quiet()).scores[0] == pytest.approx([2 / 3, 1 / 3])
    assert model.explain(new, 0, quiet()).scores() == pytest.approx([2 / 3, 1 / 3])
