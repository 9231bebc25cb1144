"""Train the network that is kept, side by side with those that judge when to stop.

All see the same batches, but a judging network gives no weight to the rows that it holds out. So one pass over a batch
teaches every network, and gives the held-out loss too. The first axis of an array runs over the networks, with the
kept one first, and the last axis runs over the rows of the batch.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core import Array, Floats, KauriError, Run, one_hot, shares
from algorithms.core.blocks import Fold
from algorithms.core.loss_curve import LossCurve
from algorithms.learners.functions.scaled import ScaledRows

BATCH_SIZES = (32, 256)
BATCHES = 8  # in an epoch, where those sizes allow it
SLOWING_EPOCHS = 50  # after so many, the steps are 1 / √2 times as long
SIZE_MEMORY = 0.999  # of Adam's running mean of the squared gradient
LEAST_SIZE = 1e-6
MOST_WEIGHTS = 3_000_000  # training holds some fifty numbers for each


class Pace(NamedTuple):
    rate: float
    momentum: float
    decay: float


class Training:
    def __init__(self, rows: ScaledRows, hidden: Sequence[int], folds: Sequence[Fold], pace: Pace, run: Run) -> None:
        self._rows, self._pace, self._random = rows, pace, run.random()
        self._is_class = len(rows.seen) > 0
        self._sizes = [rows.inputs.shape[1], *hidden, len(rows.seen) or 1]
        self._learnt = np.zeros((1 + len(folds), len(rows.inputs)))  # each row's share of a network's training
        self._held_out = np.zeros_like(self._learnt)
        self._learnt[0] = rows.weights
        for network, fold in enumerate(folds, 1):
            self._learnt[network, fold.training] = rows.weights[fold.training]
            self._held_out[network, fold.test] = rows.weights[fold.test]
        totals = self._learnt.sum(axis=1, keepdims=True)
        self._learnt /= totals
        self._held_out /= self._held_out.sum() or 1

        # The layers are views of one flat array, so that a step changes them all at once.
        count = sum((before + 1) * after for before, after in pairwise(self._sizes))
        if count > MOST_WEIGHTS:
            raise KauriError(
                f"This network would have {count:,} weights, which is above the limit of {MOST_WEIGHTS:,}. Use fewer "
                "hidden units or fewer inputs."
            )
        self._parameters, self._gradient, self._mean_gradient, self._mean_square, self._decays = np.zeros(
            (5, len(totals), count)
        )
        self._layers, self._layer_gradients = self._as_layers(self._parameters), self._as_layers(self._gradient)
        for layer, decays in zip(self._layers, self._as_layers(self._decays), strict=True):
            _, units, sources = layer.shape
            layer[:, :, 1:] = self._random.normal(size=(units, sources - 1)) / np.sqrt(2 * (sources + units))
            decays[:, :, 1:] = pace.decay / totals[:, :, None]
        if self._is_class:
            self._layers[-1][:, :, 0] = np.log(shares(np.bincount(rows.target, rows.weights)))
        self._steps = 0
        self._is_judged = bool(folds)
        self._training_losses: list[float] = []
        self.held_out_losses: list[float] = []
        self._epoch(0.0, run)

    @property
    def epochs(self) -> int:
        return len(self._training_losses) - 1

    def advance(self, run: Run) -> None:
        self._epoch(self._pace.rate / np.sqrt(1 + self.epochs / SLOWING_EPOCHS), run)

    def layers(self) -> tuple[Floats, ...]:
        """Of the kept network as it is now: units by sources, with the bias first."""
        return tuple(layer[0].copy() for layer in self._layers)

    def curve(self, kept: int) -> LossCurve:
        training, held_out = np.array(self._training_losses), np.array(self.held_out_losses)
        if not self._is_class:
            training, held_out = np.sqrt(training) * self._rows.scale, np.sqrt(held_out) * self._rows.scale
        return LossCurve("network", training, held_out, kept)

    def _as_layers(self, flat: Floats) -> list[Floats]:
        shapes = [(after, before + 1) for before, after in pairwise(self._sizes)]
        parts = np.split(flat, np.cumsum([units * sources for units, sources in shapes])[:-1], axis=1)
        return [part.reshape(len(flat), *shape) for part, shape in zip(parts, shapes, strict=True)]

    def _epoch(self, rate: float, run: Run) -> None:
        """With a rate of 0 it only measures the loss."""
        order = self._random.permutation(len(self._rows.inputs))
        size = min(max(len(order) // BATCHES, BATCH_SIZES[0]), BATCH_SIZES[1])
        batches = np.array_split(order, math.ceil(len(order) / size))
        losses = np.empty_like(self._learnt)
        for batch in batches:
            run.check()
            signals = self._forward(self._rows.inputs[batch].T)
            losses[:, batch], errors = self._losses_and_errors(signals.pop(), self._rows.target[batch])
            if rate:
                self._backward(signals, errors * (len(batches) * self._learnt[:, None, batch]))
                self._step(rate)
        self._training_losses.append(float(losses[0] @ self._learnt[0]))
        if self._is_judged:
            self.held_out_losses.append(float((losses * self._held_out).sum()))

    def _forward(self, inputs: Floats) -> list[Floats]:
        """The inputs, what each hidden layer gives, and the outputs."""
        signals = [inputs]
        for layer in self._layers:
            sums = layer[:, :, 1:] @ signals[-1]
            sums += layer[:, :, :1]
            signals.append(sums if layer is self._layers[-1] else np.tanh(sums, out=sums))
        return signals

    def _losses_and_errors(self, outputs: Floats, target: Array) -> tuple[Floats, Floats]:
        """Each row's log loss or squared error, and the direction in which its outputs are wrong."""
        if not self._is_class:
            errors = outputs - target
            return np.square(errors[:, 0]), errors
        outputs -= outputs.max(axis=1, keepdims=True)
        odds = np.exp(outputs)
        totals = odds.sum(axis=1, keepdims=True)
        losses = np.log(totals[:, 0]) - outputs[:, target, np.arange(len(target))]
        return losses, odds / totals - one_hot(target, outputs.shape[1]).T

    def _backward(self, signals: Sequence[Floats], errors: Floats) -> None:
        for depth in reversed(range(len(self._layers))):
            gradient, sources = self._layer_gradients[depth], signals[depth]
            gradient[:, :, 0] = errors.sum(axis=2)
            gradient[:, :, 1:] = errors @ sources.swapaxes(-1, -2)
            if depth:
                errors = self._layers[depth][:, :, 1:].swapaxes(1, 2) @ errors
                errors *= 1 - np.square(sources)

    def _step(self, rate: float) -> None:
        """Adam (Kingma and Ba, 2015): each weight moves by its mean gradient, over that gradient's usual size."""
        self._steps += 1
        momentum, gradient = self._pace.momentum, self._gradient + self._decays * self._parameters
        self._mean_gradient += (1 - momentum) * (gradient - self._mean_gradient)
        self._mean_square += (1 - SIZE_MEMORY) * (np.square(gradient) - self._mean_square)
        size = np.sqrt(self._mean_square / (1 - SIZE_MEMORY**self._steps)) + LEAST_SIZE
        self._parameters -= rate / (1 - momentum**self._steps) * self._mean_gradient / size
