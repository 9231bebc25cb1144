"""One attribute in each class, and what one of its values would say by itself."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from algorithms.core import (
    Array,
    Bools,
    Column,
    Dataset,
    Exhibit,
    Floats,
    Note,
    Schema,
    Table,
    cross_table,
    first_highest,
    shares,
    wording,
)
from algorithms.core.tables import Picker
from algorithms.learners.bayes.densities import Density, Histogram, NumberDensity
from algorithms.numerics.binning import bin_codes
from algorithms.numerics.cut_points import equal_width
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import Viewer

BAR_GROUP = 0.8  # of a bin's width
MARGIN = 0.15  # of the training range, on each side
DRAWABLE = 1e300


def density_view(schema: Schema, priors: Floats, densities: Sequence[Density], viewer: Viewer) -> list[Exhibit]:
    """Heights are prior times likelihood, so that at any value their shares are the posterior."""
    attributes = [schema[density.attribute] for density in densities]
    varied = next((place for place, each in enumerate(attributes) if len(each.values) != 1), 0)
    density = densities[viewer.choice("Attribute", [each.name for each in attributes], varied)]
    attribute = schema[density.attribute]
    if not isinstance(density, NumberDensity):
        if not attribute.values:
            return [Note(attribute.name, "All its values are missing in the training rows.")]
        return _label_view(schema, priors, density, viewer.choice("Value", attribute.values))
    if max(-density.low, density.high) > DRAWABLE or density.cell(0)[1] < 1 / DRAWABLE:
        return [Note(attribute.name, "These values are too large or too close together to draw.")]
    margin = MARGIN * (density.high - density.low) or max(1, abs(density.low) / 1000)
    limits = density.low - margin, density.high + margin
    value = viewer.slider("Value", *limits, density.low / 2 + density.high / 2)
    place, width = density.cell(value)
    at_value = np.exp(density.logs(np.array([value]))[:, 0]) / width
    series = _histograms(viewer.training(), density, priors) if viewer.has_training else []
    note = "The bars show the training rows, and the lines show the fitted densities." if series else ""
    for label, name in enumerate(schema.classes):
        values, curve = density.curve(label)
        shown = (values >= limits[0]) & (values <= limits[1])
        series.append(Series(name, values[shown], priors[label] * curve[shown], "line", label))
    heights = priors * at_value
    series += [Series("", np.array([place]), heights[label, None], "points", label) for label in range(len(priors))]
    x = Axis(attribute.name, style="date" if attribute.kind == "date" else "number", limits=limits)
    factor = Column("Density", at_value, "number", "The probability per unit at this value, within the class.")
    posterior = _posterior(schema, f"{attribute.name} = {x.text(value)}", priors, factor)
    guides = [Guide(x.text(value), place)]
    return [Chart(posterior.title, x, Axis("prior × density"), series, guides, note), posterior]


def _label_view(schema: Schema, priors: Floats, density: Density, code: int) -> list[Exhibit]:
    attribute = schema[density.attribute]
    codes = np.arange(len(attribute.values))
    likelihoods = np.exp(density.logs(codes))
    heights = priors[:, None] * likelihoods
    series = _bars(codes, 1, heights, lambda data: data.columns[density.attribute], schema.classes)
    condition = wording.equals(attribute.name, attribute.values[code])
    factor = Column("Likelihood", likelihoods[:, code], "number", "The probability of this label within the class.")
    posterior = _posterior(schema, condition, priors, factor)
    x, guides = Axis(attribute.name, attribute.values), [Guide(attribute.values[code], code)]
    return [Chart(posterior.title, x, Axis("prior × likelihood"), series, guides), posterior]


def _posterior(schema: Schema, condition: str, priors: Floats, factor: Column) -> Table:
    products = priors * np.asarray(factor.values)
    posterior = shares(products) if products.any() else priors
    best = int(first_highest(posterior))
    columns = [
        Column.of(schema.target, np.arange(len(priors))),
        Column("Prior", priors, "probability", "The probability of the class before any value is known."),
        factor,
        Column("Product", products, "number", "The height in the chart."),
        Column("Posterior", posterior, "percent", "The probability of the class, given this value."),
    ]
    title = f"Given only {condition}: {schema.classes[best]}, {wording.percent(posterior[best])}"
    note = (
        f"Product = prior × {factor.title.lower()}. Posterior = product / sum of the products. "
        "To match a calculation from the plain counts, train with prior_count=0."
    )
    return Table(title, columns, note, [best])


def _histograms(data: Dataset, density: NumberDensity, priors: Floats) -> list[Series]:
    low, high = density.low, density.high
    if low == high:
        return []
    if isinstance(density, Histogram):
        bins, width = len(density.cuts) + 1, density.cell(low)[1]
    else:
        # Whole steps to a bin, or else some bins would catch one value more than their neighbours.
        step, wanted = density.cell(low)[1], np.clip(np.sqrt(len(data)), 5, max(90 // len(priors), 8))
        steps = round(high / step - low / step) + 1
        width = step * int(np.ceil(steps / wanted))
        bins = int(np.ceil(steps / round(width / step)))
        low -= step / 2
        high = low + bins * width
    cuts = equal_width(np.array([low, high]), bins)

    def codes(rows: Dataset) -> Array:
        return bin_codes(rows.columns[density.attribute], cuts)

    counts = cross_table(data.target, codes(data), data.weights, (len(priors), bins))
    heights = priors[:, None] * shares(counts) * (counts > 0) / width
    return _bars(low + width * (np.arange(bins) + 0.5), width, heights, codes)


def _bars(
    middles: Array, width: float, heights: Floats, codes: Callable[[Dataset], Array], names: Sequence[str] = ()
) -> list[Series]:
    """The classes side by side. Bars without names lie faded behind their curves."""

    def pick(label: int, bar: int) -> Picker:
        def rows(data: Dataset) -> Bools:
            picked: Bools = (codes(data) == bar) & (data.target == label)
            return picked

        return rows

    each = BAR_GROUP * width / len(heights)
    return [
        Series(
            names[label] if names else "",
            middles + each * (label - (len(heights) - 1) / 2),
            heights[label],
            "bars",
            label,
            faded=not names,
            sizes=each,
            pick=partial(pick, label),
        )
        for label in range(len(heights))
    ]
