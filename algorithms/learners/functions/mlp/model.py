"""A trained network."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import Floats, require, softmax, wording
from algorithms.core.loss_curve import LossCurve
from algorithms.learners.functions.scaled import ScaledModel

MOST_WEIGHTS_PRINTED = 2000


@dataclass(frozen=True, eq=False)
class MlpModel(ScaledModel, tag="mlp"):
    """A hidden unit gives the tanh of its sum. The outputs' sums are the scaled number, or go through the softmax."""

    layers: tuple[Floats, ...]  # units by sources, with the bias first
    curve: LossCurve

    def check(self) -> None:
        super().check()
        sources = self.encoder.width
        for layer in self.layers:
            require(layer.ndim == 2 and layer.shape[1] == 1 + sources and np.isfinite(layer).all(), "a layer")
            sources = len(layer)
        require(len(self.layers) > 0 and sources == (len(self.seen) or 1), "the output layer")

    def facts(self) -> dict[str, Any]:
        return {"weights": sum(layer.size for layer in self.layers)}

    def unit_names(self) -> list[list[str]]:
        """Layer by layer, from the inputs to the outputs."""
        hidden = self.layers[:-1]
        prefixes = [f"unit {depth + 1}." for depth in range(len(hidden))] if len(hidden) > 1 else ["unit "]
        names = [[f"{prefixes[depth]}{unit + 1}" for unit in range(len(layer))] for depth, layer in enumerate(hidden)]
        return [self.input_names, *names, self.seen_names or [self.schema.target.name]]

    def signals(self, inputs: Floats) -> list[Floats]:
        """Rows by units, layer by layer as in `unit_names`. The last holds the outputs' sums."""
        signals = [inputs]
        for depth, layer in enumerate(self.layers, 1):
            sums = signals[-1] @ layer[:, 1:].T + layer[:, 0]
            signals.append(sums if depth == len(self.layers) else np.tanh(sums))
        return signals

    def _scaled_scores(self, inputs: Floats) -> Floats:
        return self.from_first_sums(inputs @ self.layers[0][:, 1:].T + self.layers[0][:, 0])

    def from_first_sums(self, sums: Floats) -> Floats:
        """The scaled scores of rows that have these sums in the first layer."""
        for layer in self.layers[1:]:
            sums = np.tanh(sums) @ layer[:, 1:].T + layer[:, 0]
        return softmax(sums) if self.schema.classes else sums

    def shape_text(self) -> str:
        sizes = [f"{len(layer):,}" for layer in self.layers[:-1]]
        hidden = f"{' + '.join(sizes)} hidden units" if sizes else "no hidden units"
        inputs = wording.count(self.encoder.width, "scaled input")
        return f"The network has {inputs}, {hidden} and {wording.count(len(self.layers[-1]), 'output')}."

    def stop_text(self) -> str:
        trained = wording.count(len(self.curve.training) - 1, "epoch")
        if not len(self.curve.held_out):
            return f"It was trained for {trained}, with no rows held out."
        return (
            f"It was trained for {trained}, and keeps the weights after epoch {self.curve.kept:,}, where the held-out "
            "loss was lowest."
        )

    def describe(self) -> str:
        parts = ["Multilayer perceptron", f"{self.shape_text()}\n{self.stop_text()}"]
        if not self.schema.classes:
            parts.append(
                f"The prediction is {wording.number(self.centre)} + {wording.number(self.scale)} × the output."
            )
        if self.facts()["weights"] > MOST_WEIGHTS_PRINTED:
            return "\n\n".join([*parts, "The view Weights lists the weights."])
        names = self.unit_names()
        for layer, sources, units in zip(self.layers, names, names[1:], strict=False):
            lines = [[unit, *(f"{weight:.3f}" for weight in layer[place])] for place, unit in enumerate(units)]
            parts.append(wording.aligned([["Weights into", "(bias)", *sources], *lines]))
        return "\n\n".join(parts)
