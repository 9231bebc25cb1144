"""Data for the tests."""

from functools import cache
from pathlib import Path

import numpy as np

from algorithms.core import Attribute, Dataset, Run
from kauri_io import read
from workbench.views.catalog import explanation_exhibits

DATA = Path(__file__).parent / "data"


def quiet(seed=1, jobs=None):
    return Run(seed=seed, jobs=jobs, on_warning=None)


def beside(model, data, row=0):
    """What is shown beside the terms that explain a row."""
    return explanation_exhibits(model, model.explain(data, row, quiet()), quiet())[1:]


@cache
def sample(name):
    return read(f"sample:{name}")


@cache
def worked(name):
    """A small table from the textbook examples."""
    return read(DATA / "worked" / f"{name}.arff")


def table(weights=None, **columns):
    """A dataset from lists: text makes a nominal column, None is missing, and the last is the target."""
    fields = []
    for name, cells in columns.items():
        labels = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
        if labels:
            codes = [-1 if cell is None else labels.index(cell) for cell in cells]
            fields.append((Attribute(name, "nominal", tuple(labels)), np.array(codes)))
        else:
            fields.append((Attribute(name), np.array(cells, dtype=float)))
    return Dataset.of(fields, None if weights is None else np.array(weights, dtype=float))


def cells(data, name):
    """A column as a list of labels or numbers, with None for missing."""
    index = data.schema.index(name)
    attribute, known = data.schema[index], data.known(index)
    values = [attribute.text(v) if attribute.is_coded else v for v in data.columns[index].tolist()]
    return [value if is_known else None for value, is_known in zip(values, known, strict=True)]


def mixed(task="class", rows=90, seed=0, nulls=0.08):
    """Numbers, labels, a date and nulls, with a target that depends on them."""
    random = np.random.default_rng(seed)
    size, noise = random.normal(size=(2, rows)).round(2)
    colour, shape = random.integers(0, 3, rows), random.integers(0, 2, rows)
    day = 1.7e12 + 86_400_000.0 * random.integers(0, 30, rows)
    signal = 2 * size + 1.5 * (colour == 1) - shape + random.normal(size=rows) / 2
    for column in (size, noise, colour, shape, day):
        column[random.random(rows) < nulls] = np.nan if column.dtype == float else -1
    classes = Attribute("outcome", "nominal", ("low", "middle", "high")), np.digitize(signal, [-1, 1])
    return Dataset.of(
        [
            (Attribute("size"), size),
            (Attribute("colour", "nominal", ("red", "green", "blue")), colour),
            (Attribute("noise"), noise),
            (Attribute("shape", "nominal", ("round", "flat")), shape),
            (Attribute("day", "date"), day),
            classes if task == "class" else (Attribute("outcome"), signal.round(3)),
        ],
        name="mixed",
    )


def many_classes(rows=400, seed=0):
    """The inputs of `mixed`, with 120 classes that depend on the size."""
    data, random = mixed(rows=rows, seed=seed), np.random.default_rng(seed)
    codes = (20 * np.nan_to_num(data.columns[0]) + random.integers(0, 20, rows)).astype(np.int32) % 120
    return data.with_fields({5: (Attribute("outcome", "nominal", tuple(f"c{code}" for code in range(120))), codes)})


def loans(rows=1200):
    """About 5% go bad. Two inputs tell the risk, but hardly any loan is more likely bad than good."""
    random = np.random.default_rng(0)
    rate, debt = random.normal(size=(2, rows))
    is_bad = random.random(rows) < 1 / (1 + np.exp(3.4 - 0.8 * rate - 0.5 * debt))
    return table(rate=rate.tolist(), debt=debt.tolist(), outcome=np.where(is_bad, "bad", "good").tolist())


def contents(data):
    """All that a file should keep, in a form that can be compared."""
    described = [(a.name, a.kind, a.values * a.is_nominal, a.identifier) for a in data.schema.attributes]
    return described, [cells(data, name) for name in data.schema.names], data.weights.tolist()


def reviews(seed=0):
    """A DataFrame of 60 different texts, whose last words tell the class."""
    import pandas

    random, liked = np.random.default_rng(seed), ["yes", "no"] * 30
    fillers = ["the", "film", "was", "and", "story", "with", "an", "ending", "very", "actors"]
    telling = {"yes": ["great", "lovely"], "no": ["awful", "dull"]}
    texts = [" ".join([*random.choice(fillers, 6), *random.choice(telling[label], 2)]) for label in liked]
    return pandas.DataFrame({"review": texts, "liked": liked})


def write_unlabelled_days(folder):
    """Two days for weather.nominal. By Quinlan's tree, the first is no day to play, and the second is one."""
    file = folder / "days.arff"
    file.write_text(
        "@relation days\n@attribute outlook {sunny,overcast,rainy}\n@attribute temperature {hot,mild,cool}\n"
        "@attribute humidity {high,normal}\n@attribute windy {TRUE,FALSE}\n@attribute play {yes,no}\n"
        "@data\nsunny,cool,high,TRUE,?\novercast,cool,high,TRUE,?\n"
    )
    return file
