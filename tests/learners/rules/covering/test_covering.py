import itertools
import math

import numpy as np
import pytest
from scipy.stats import chi2

from algorithms import AQ, CBA, CN2, SequentialCovering
from algorithms.core import stats
from algorithms.core.conditions import Condition, merged
from algorithms.learners.rules.covering import beam_kernels
from algorithms.learners.rules.covering.beam import BeamSearch, BeamSettings
from algorithms.learners.rules.covering.star import NULL, OPEN, Ranks, StarSearch
from algorithms.learners.rules.model import RuleModel
from algorithms.learners.rules.rule import Rules
from tests.support import mixed, quiet, sample, table
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of
from workbench.views.rules.table import model_table

PLAIN = {"significance": None, "min_cover": 0}
LECTURE = CN2(beam_width=2, **PLAIN)


def listing(model):
    return list(
        zip(model.rules.sentences(model.schema), (model.schema.classes[c] for c in model.rules.classes), strict=True)
    )


def trace(model, data, **settings):
    view = next(view for view in views_of(model) if view.name == "Search")
    return view.build(viewer_of(model, quiet(), data, None, settings))[0]


def score(heuristic, counts, totals=(9, 5), m=2.0):
    return beam_kernels.score(BeamSettings(heuristic, 1, m).goal(0, np.array(totals, float)), np.array(counts, float))


def test_the_four_scores_of_overcast():
    scores = [score(heuristic, [4, 0]) for heuristic in ("frequency", "laplace", "m_estimate", "entropy")]
    assert scores == pytest.approx([1, 0.833, 0.881, 0], abs=5e-4)


def test_the_m_estimate_includes_the_other_two():
    assert score("m_estimate", [6, 1], m=0.0) == score("frequency", [6, 1]) == pytest.approx(6 / 7)
    assert score("m_estimate", [6, 1, 2], (4, 4, 4), m=3.0) == score("laplace", [6, 1, 2], (4, 4, 4))
    assert score("laplace", [0, 0]) == 0.5


def test_cn2_on_tennis():
    model = LECTURE.fit(sample("tennis"))
    assert listing(model) == [
        ("outlook = overcast", "yes"),
        ("temp = hot", "no"),
        ("humidity = normal and wind = false", "yes"),
        ("temp = cool", "no"),
        ("humidity = normal", "yes"),
        ("outlook = sunny", "no"),
        ("wind = true", "no"),
    ]
    assert "OTHERWISE play = yes" in model.describe()


def test_the_trace_shows_the_tennis_search():
    data = sample("tennis")
    model = LECTURE.fit(data)
    first, second = trace(model, data, Step=1), trace(model, data, Step=2)
    scores = {
        step.columns[0].cell(row): step.columns[1].cell(row) for step in (first, second) for row in range(len(step))
    }
    assert [first.columns[0].cell(row) for row in first.highlight] == ["outlook = overcast", "humidity = normal"]
    assert [scores[text] for text in ("outlook = overcast", "humidity = normal", "outlook = sunny")] == [
        "0.000",
        "-0.592",
        "-0.971",
    ]
    assert [scores[f"humidity = normal and {text}"] for text in ("wind = true", "temp = cool")] == ["-0.918", "-0.811"]
    assert "The best stays: outlook = overcast" in second.note


@pytest.mark.parametrize("learner", [CN2(), CN2(ordered=False), SequentialCovering(beam_width=2)], ids=str)
def test_each_trace_ends_in_its_rule(learner):
    data = mixed(rows=60)
    model = learner.fit(data)
    for rule, text in enumerate(model.rules.sentences(model.schema), 1):
        last = int(trace(model, data, Rule=rule).title.split()[-1])
        assert f": {text} (" in trace(model, data, Rule=rule, Step=last).note


def test_a_rule_of_a_list_picks_only_the_rows_that_reach_it():
    data = sample("tennis")
    rules = model_table(LECTURE.fit(data))
    picked = [data.row_numbers[rules.pick(row)(data)].tolist() for row in range(len(rules))]
    assert picked[1] == [1, 2] and sorted(itertools.chain(*picked)) == list(range(1, 15))


def plain_conditions(data, rows):
    for index in data.schema.inputs:
        column = data.numbers(index)
        values = np.unique(column[rows & ~np.isnan(column)]).tolist()
        if data.schema[index].is_nominal:
            yield from (Condition(index, (int(value),)) for value in values)
            continue
        for low, high in itertools.pairwise(values):
            if len(set(data.target[rows & ((column == low) | (column == high))])) > 1:
                cut = round(float(low + high) / 2, 10)
                yield from (Condition(index, high=cut), Condition(index, low=cut))


def plain_search(data, remaining, learner, label):
    """Every candidate of every step, with nothing skipped."""
    priors = data.class_counts() / data.weights.sum()

    def entry(conditions, rows, before):
        left = np.bincount(data.target[before], data.weights[before], 3)
        counts = np.bincount(data.target[rows], data.weights[rows], 3)
        own = counts.argmax() if label is None else label
        value = {
            "frequency": counts[own] / counts.sum(),
            "laplace": (counts[own] + 1) / (counts.sum() + 3),
            "m_estimate": (counts[own] + 2 * priors[own]) / (counts.sum() + 2),
            "entropy": -stats.entropy(counts) if counts[own] == counts.max() else counts[own] / counts.sum() - 9,
        }[learner.heuristic]
        sides = [side for side in (counts, left - counts) if side.any()]
        ratio = 2 * math.log(2) * (left.sum() * stats.entropy(left) - sum(s.sum() * stats.entropy(s) for s in sides))
        corrected = chi2.sf(ratio, max(np.count_nonzero(left) - 1, 1)) * len(data.schema.inputs)
        corrected *= max(math.log(left.sum() / 20), 1)
        significant = learner.significance is None or corrected < learner.significance
        acceptable = significant and counts.argmax() == own
        return round(float(value), 10), counts.sum(), conditions, rows, acceptable, significant

    beam = [best := entry((), remaining, remaining)]
    while beam:
        found = {}
        for _, _, conditions, rows, *_ in beam:
            for condition in plain_conditions(data, rows):
                fewer, longer = (
                    rows & condition.holds(data.columns[condition.attribute]),
                    merged([*conditions, condition]),
                )
                if fewer.sum() < rows.sum() and data.weights[fewer].sum() >= learner.min_cover:
                    candidate = entry(longer, fewer, rows)
                    if candidate[5]:
                        found.setdefault(frozenset(longer), candidate)
        ranked = sorted(found.values(), key=lambda e: (-e[0], -e[1]))
        best = next((e for e in ranked if e[4] and e[0] > best[0]), best)
        beam = ranked[: learner.beam_width]
    return best[2:4]


@pytest.mark.parametrize("heuristic", ["frequency", "laplace", "m_estimate", "entropy"])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (CN2, {"beam_width": 3, **PLAIN}),
        (CN2, {"beam_width": 2, "significance": 0.3, "min_cover": 4}),
        (SequentialCovering, PLAIN),
    ],
)
def test_the_search_agrees_with_scoring_every_candidate(kind, options, heuristic):
    learner, seed = kind(heuristic=heuristic, **options), len(heuristic)
    data = mixed(rows=45, seed=seed).without([2])
    data = data.with_fields({0: (data.schema[0], data.columns[0].round(seed % 3))})
    data = data.with_weights(np.random.default_rng(seed).integers(1, 4, len(data)) / 2)
    totals, remaining, expected = data.class_counts(), np.ones(len(data), bool), []
    for label in [None] if kind is CN2 else [c for c in np.argsort(totals, kind="stable") if c != totals.argmax()]:
        while remaining.any() and (found := plain_search(data, remaining, learner, label))[0]:
            expected.append(set(found[0]))
            remaining = remaining & ~found[1]
    rules = learner.fit(data).rules
    assert [set(rules.antecedent(rule)) for rule in range(len(rules))] == expected != []


def test_a_large_set_lists_the_best_cuts_of_all():
    random, rows = np.random.default_rng(0), 2 * beam_kernels.FEWEST_SAMPLED
    x = random.normal(size=(3, rows))
    data = table(a=x[0], b=x[1], c=x[2], y=np.where(x[0] - x[1] > random.normal(size=rows), "yes", "no").tolist())
    scores = []
    for column, step in itertools.product(x, (1, -1)):
        is_hit = data.target[np.argsort(column)[::step]] == 0
        cover = np.flatnonzero(is_hit[1:] != is_hit[:-1]) + 1
        scores += ((is_hit.cumsum()[cover - 1] + 1) / (cover + 2))[cover >= 900].tolist()
    settings = BeamSettings("laplace", 8, min_cover=900, max_length=1)
    _, first = BeamSearch(data, settings, quiet()).steps(settings.goal(0, data.class_counts()), 8)
    assert [candidate.score for candidate in first.candidates] == pytest.approx(sorted(scores)[::-1][:8], abs=1e-10)


@pytest.mark.parametrize("learner", [AQ(), CN2(ordered=False)], ids=str)
def test_a_set_adds_up_the_training_counts_of_the_rules_met(learner):
    data, new = mixed(), mixed(seed=1, nulls=0.4)
    model = learner.fit(data)
    counts = model.rules.matches(data, quiet()) @ data.class_weights()
    sums = model.rules.matches(new, quiet()).T @ counts
    sums[sums.sum(axis=1) == 0] = data.class_counts()
    assert model.predict(new).scores == pytest.approx(sums / sums.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("width", [1, 5])
def test_aq_covers_every_row_and_no_row_of_another_class(width):
    data = mixed(rows=200, nulls=0)
    rules = AQ(beam_width=width).fit(data).rules
    matches = rules.matches(data, quiet())
    assert matches.any(axis=0).all() and not (matches & (rules.classes[:, None] != data.target)).any()


@pytest.mark.parametrize("weighted", [False, True])
def test_aq_counts_in_its_index_what_the_rules_words_cover(weighted, monkeypatch):
    monkeypatch.setattr("algorithms.learners.rules.covering.star.FEWEST_DROPPED", 10)
    data = mixed(rows=300, nulls=0.4)
    data = data.with_weights(1 + np.arange(300) % 3) if weighted else data
    model = AQ().fit(data, quiet())
    matches = model.rules.matches(data, quiet())
    assert np.array_equal(model.rules.counts, matches @ data.class_weights())
    assert np.array_equal(model.uncovered, ~matches.any(axis=0) @ data.class_weights())
    rule = np.flatnonzero(model.rules.classes == 0)[-3]
    waiting = data.weights * (data.target == 0) * ~matches[:rule].any(axis=0)
    steps = model.star_steps(rule, data, quiet())
    assert steps[-1].star.antecedent(0) == model.rules.antecedent(rule)
    for step in steps:
        assert np.array_equal(step.gains, step.star.matches(data, quiet()) @ waiting)


def inside(box, ranks):
    return ((box[0] <= ranks) & (ranks <= box[1])).all(axis=-1)


def plain_narrowings(box, seed, negative, positives, nominal):
    """Every way to keep the seed and exclude the negative by one input."""
    for place in np.flatnonzero((seed != NULL) & (seed != negative)):
        column, low, high = positives[:, place], 0, OPEN
        if nominal[place]:
            low = high = seed[place]
        elif negative[place] > seed[place]:
            high = column[column < negative[place]].max()
        elif negative[place] != NULL:
            low = column[column > negative[place]].min()
        narrowed = box.copy()
        narrowed[:, place] = max(box[0, place], low), min(box[1, place], high)
        yield narrowed


@pytest.mark.parametrize(("width", "weighted"), [(1, False), (5, False), (5, True)])
def test_aqs_star_agrees_with_counting_every_candidate(width, weighted):
    data = mixed(rows=600, nulls=0.2)
    data = data.with_weights(1 + np.arange(600) % 3) if weighted else data
    ranks, own = Ranks.of(data, quiet()), data.target == 1
    positives, negatives = ranks.table[own], ranks.table[~own]
    nominal = [data.schema[index].is_nominal for index in data.schema.inputs]
    search = StarSearch(data, ranks, 1, width, quiet())
    for _ in range(12):
        seed, gains = positives[search.uncovered.argmax()], data.weights[own] * search.uncovered
        star, expected = [np.array([[NULL] * len(seed), [OPEN] * len(seed)])], []
        for row, negative in enumerate(negatives):
            if not any(inside(box, negative) for box in star) or ((seed == negative) | (seed == NULL)).all():
                continue
            offers = {}
            for box in star:
                ways = plain_narrowings(box, seed, negative, positives, nominal) if inside(box, negative) else [box]
                offers |= {way.tobytes(): way for way in ways}
            star = sorted(offers.values(), key=lambda box: (-gains @ inside(box, positives), sum(box[0] != NULL)))
            star = star[:width]
            expected.append((row, np.array(star).tolist()))
        assert [(row, found.boxes.tolist()) for found, row in search.steps(singly=True)][:-1] == expected
        search.take_rule()


def test_aq_ignores_negatives_that_cannot_be_told_from_the_seed():
    data = table(x=[None, 1, 1, 2, 3, 4], y=list("aabbbb"))
    model = AQ().fit(data)
    assert listing(model) == [("x <= 1.5", "a"), ("x is known", "b")]
    assert "seed, row 2, and now excludes row 4" in trace(model, data).note


def test_aq_on_tennis_starts_from_the_first_day_of_the_class():
    data = sample("tennis")
    model = AQ().fit(data)
    assert listing(model)[0] == ("outlook = overcast", "yes")
    first = trace(model, data)
    assert "seed, row 3, and now excludes row 1" in first.note
    assert [column.cell(0) for column in first.columns[:3]] == ["outlook = overcast", "4", "0"]


def test_max_length_limits_the_conditions():
    assert CN2(heuristic="laplace", max_length=1).fit(sample("vote")).rules.lengths.max() == 1


@pytest.mark.parametrize("learner", [SequentialCovering(), CBA()], ids=str)
@pytest.mark.parametrize("rows", ["training", "held-out"])
def test_segments_part_the_rows_by_the_first_rule_met(learner, rows):
    training, test = mixed(rows=200), mixed(seed=1)
    model, data = learner.fit(training), training if rows == "training" else test
    view = next(view for view in views_of(model) if view.name == "Segments")
    segments = view.build(
        viewer_of(model, quiet(), training, test, {"Show": "all figures", "Rows": rows, "Class": "high"})
    )[0]
    columns = {column.title: column.values for column in segments.columns}
    picked = np.array([segments.pick(row)(data) for row in range(len(segments))])
    assert (picked.sum(axis=0) == 1).all() and picked.sum(axis=1).tolist() == columns["Rows"].tolist()
    assert columns["high"] == pytest.approx((picked & (data.target == 2)).sum(axis=1))
    assert columns["Cum. gain"][-1] == pytest.approx(1) and "rows that no rule covers" in list(columns["Segment"])


def test_a_segments_figures_are_true_of_its_words():
    groups = [("yes", "yes", "no", 80), ("yes", "no", "no", 60), ("no", "yes", "yes", 20), ("no", "no", "no", 15)]
    beer, nappies, buys = ([group[place] for group in groups for _ in range(group[3])] for place in range(3))
    data = table(beer=beer, nappies=nappies, buys=buys)
    conditions = [[Condition(0, (0,))], [Condition(1, (0,))]]
    rules = Rules.of(conditions, [0, 1], [[140, 0], [0, 20]], data.class_counts())
    model = RuleModel(data.schema, "", rules, np.array([1.0, 0]), np.array([15.0, 0]), exclusive=True)
    view = next(view for view in views_of(model) if view.name == "Segments")
    for training in (None, data):
        (segments,) = view.build(viewer_of(model, quiet(), training, None, {"Show": "all figures"}))
        best = {column.title: column.values[0] for column in segments.columns}
        assert (best["Segment"], best["Rows"], best["Response"]) == ("nappies = yes, but not (beer = yes)", 20, 1)
    assert (best["Rows alone"], best["Response alone"]) == (100, pytest.approx(0.2))
    assert list(model_table(model).columns[1].values)[:2] == [
        "beer = yes",
        "nappies = yes, and no earlier rule covers the row",
    ]


@pytest.mark.parametrize("learner", [CN2(), CN2(ordered=False), SequentialCovering()], ids=str)
def test_the_defaults_find_the_signal_and_leave_the_noise(learner):
    random = np.random.default_rng(0)
    x = random.normal(size=(6, 3000))
    truth = (x[0] > 0) & (x[1] > -0.5)
    y = np.where(truth ^ (random.random(3000) < 0.15), "yes", "no")
    data = table(**{f"x{i}": column for i, column in enumerate(x)}, y=y.tolist())
    model = learner.fit(data.take(slice(1500)), quiet())
    decisions = model.predict(data.take(slice(1500, None)), quiet()).decisions
    assert np.mean((decisions == data.schema.classes.index("yes")) == truth[1500:]) > 0.85
    assert len(model.rules) < 30
    noise = data.with_fields({6: (data.schema.target, random.permutation(data.target))})
    assert len(learner.fit(noise, quiet()).rules) <= 3


def test_prism_finds_faultless_rules_for_every_class():
    data = sample("tennis")
    model = SequentialCovering(prism=True).fit(data)
    assert listing(model)[0] == ("outlook = overcast", "yes")
    assert ("outlook = sunny and humidity = high", "no") in listing(model)
    assert (model.rules.hits == model.rules.cover).all() and not model.uncovered.any()
