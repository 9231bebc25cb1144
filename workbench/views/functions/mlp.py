"""What a multilayer perceptron has learnt: a diagram of its weights, the weights themselves, and its loss by epoch."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from algorithms.core import Column, Dataset, Exhibit, Explanation, Floats, Ints, Run, Table, wording
from algorithms.learners.functions.mlp.model import MlpModel
from workbench.views.base.charts import Axis, Chart, Guide, Series
from workbench.views.base.viewer import View, Viewer
from workbench.views.losses import loss_chart

MOST_UNITS_DRAWN = 14  # of one layer
USUAL_LINES = 60
STRONG, WEAK = 0.5, 0.25  # of the largest weight between the same two layers
SIGNS = (("positive weight", 1, 0), ("negative weight", -1, 1))  # with their colours


def mlp_views(model: MlpModel) -> list[View]:
    return [
        View("Network", partial(_diagram, model)),
        View("Loss by epoch", lambda _: [_losses(model)]),
        View("Weights", partial(_weights, model)),
    ]


def unit_outputs(model: MlpModel, explanation: Explanation, case: Dataset, run: Run) -> Sequence[Exhibit]:
    names = [name for layer in model.unit_names() for name in layer]
    signals = [layer[0] for layer in model.signals(model.scaled(case))]
    layers = np.repeat(np.arange(len(signals)), [len(layer) for layer in signals])
    columns = [
        Column("Layer", layers, labels=_layer_names(model)),
        Column("Unit", names),
        Column("Value", np.concatenate(signals), "number"),
    ]
    note = "A hidden unit gives the tanh of its weighted sum, between −1 and 1. An output gives the sum itself."
    return [Table("The value of each unit for this row", columns, note)]


def _layer_names(model: MlpModel) -> list[str]:
    hidden = [f"hidden layer {depth}" for depth in range(1, len(model.layers))]
    return ["inputs", *(["hidden layer"] if len(hidden) == 1 else hidden), "outputs"]


def _losses(model: MlpModel) -> Chart:
    note = f"An epoch is one pass over the training rows. {model.stop_text()}"
    if len(model.curve.held_out):
        note += " The held-out loss was used to choose the epoch, so it is a little optimistic."
    return loss_chart([model.curve], bool(model.schema.classes), "Epoch", note)


def _weights(model: MlpModel, viewer: Viewer) -> list[Exhibit]:
    layers = _layer_names(model)[1:]
    depth = viewer.choice("Into", layers) if len(layers) > 1 else 0
    sources, units = model.unit_names()[depth : depth + 2]
    columns = [Column(unit, weights, "number") for unit, weights in zip(units, model.layers[depth], strict=True)]
    note = "A unit adds its bias to the sum of weight × source. The inputs are scaled first."
    return [Table(f"Weights into the {layers[depth]}", [Column("From", ["(bias)", *sources]), *columns], note)]


def _drawn_units(model: MlpModel) -> list[Ints]:
    """Layer by layer, those with the largest weights going out; of the outputs, coming in."""
    squares = [np.square(layer[:, 1:]) for layer in model.layers]
    strengths = [*(each.sum(axis=0) for each in squares), squares[-1].sum(axis=1)]
    return [np.sort(np.argsort(-each, kind="stable")[:MOST_UNITS_DRAWN]) for each in strengths]


def _links(model: MlpModel, drawn: Sequence[Ints], heights: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """For each weight: the x and the y of its line's ends and a gap, and its size against its layer's largest."""
    across, up, strengths = [], [], []
    for depth, layer in enumerate(model.layers):
        weights = layer[:, 1:][np.ix_(drawn[depth + 1], drawn[depth])]
        starts, ends = np.meshgrid(heights[depth], heights[depth + 1])
        across.append(np.tile([depth, depth + 1, np.nan], (weights.size, 1)))
        up.append(np.column_stack([starts.ravel(), ends.ravel(), np.full(weights.size, np.nan)]))
        strengths.append(weights.ravel() / (np.abs(weights).max(initial=0) or 1))
    return np.vstack(across), np.vstack(up), np.concatenate(strengths)


def _diagram(model: MlpModel, viewer: Viewer) -> list[Exhibit]:
    drawn, every_name = _drawn_units(model), model.unit_names()
    names = [[layer[unit] for unit in units] for layer, units in zip(every_name, drawn, strict=True)]
    room = max(len(names[0]), 1)  # the inputs lie at 0, 1, 2, …, where the axis names them
    heights = [room * (1 - (np.arange(len(layer)) + 0.5) / max(len(layer), 1)) - 0.5 for layer in names]
    across, up, strengths = _links(model, drawn, heights)
    count = viewer.step("Lines", 0, max(len(strengths), 1), min(len(strengths), USUAL_LINES))
    shown = np.isin(np.arange(len(strengths)), np.argsort(-np.abs(strengths), kind="stable")[:count])

    series = []
    for low, high in ((0, WEAK), (WEAK, STRONG), (STRONG, 1)):
        for name, sign, colour in SIGNS:
            lines = shown & (sign * strengths > low) & (sign * strengths <= high)
            if lines.any():
                x, y = across[lines].ravel(), up[lines].ravel()
                series.append(Series(name, x, y, colour=colour, faded=high <= WEAK, thin=high <= STRONG))
    for depth, (layer, height) in enumerate(zip(names, heights, strict=True)):
        series.append(Series("", np.full(len(layer), float(depth)), height, "points", sizes=4.0, tips=layer))
    last = len(model.layers)
    guides = [Guide(wording.shorten(name, 24), last, y) for name, y in zip(names[-1], heights[-1], strict=True)]

    note = f"{model.shape_text()} A stronger line shows a larger weight."
    if names != every_name:
        note += f" In each layer, only the {MOST_UNITS_DRAWN} units with the largest weights are drawn."
    return [
        Chart(
            "The network",
            Axis("", _layer_names(model), limits=(-0.1, last + 0.5)),
            Axis("", names[0][::-1], limits=(-0.5, room - 0.5)),
            series,
            guides,
            note,
            figures=partial(_all_weights, model),
        )
    ]


def _all_weights(model: MlpModel) -> Table:
    names = model.unit_names()
    links = [(source, unit) for sources, units in pairwise(names) for unit in units for source in ["(bias)", *sources]]
    columns = [
        Column("From", [source for source, _ in links]),
        Column("To", [unit for _, unit in links]),
        Column("Weight", np.concatenate([layer.ravel() for layer in model.layers]), "number"),
    ]
    return Table("The network", columns, model.shape_text())
