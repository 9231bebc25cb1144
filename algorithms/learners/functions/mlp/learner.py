from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core import Accepts, Dataset, Floats, Learner, Option, OptionError, Run
from algorithms.core.loss_curve import LossesSoFar
from algorithms.learners.functions.mlp.model import MlpModel
from algorithms.learners.functions.mlp.training import Pace, Training
from algorithms.learners.functions.scaled import ScaledRows, judging_folds
from algorithms.numerics.own_labels import without_own_labels

MOST_LAYERS = 8
MOST_EPOCHS = 500  # unless the user gives their number
PATIENCE = 15  # epochs without a gain, on top of a quarter of those before
LEAST_GAIN = 3e-3  # of the loss; less does not prolong the training
LEAST_LOG_GAIN = 5e-4  # likewise, since the log loss of separable classes falls for ever


@dataclass(frozen=True, kw_only=True)
class MLP(Learner):
    """A multilayer perceptron: a neural network that learns smooth functions of any shape.

    It scales its inputs itself, and stops training when the loss on inner folds no longer falls.
    """

    family = "Functions"
    aliases = ("MultilayerPerceptron",)
    reference = "Rumelhart, Hinton and Williams (1986), Learning representations by back-propagating errors"
    accepts = Accepts("both")

    hidden: Annotated[
        Sequence[int] | None,
        Option(
            "The number of units in each hidden layer, as in [10, 5]. None chooses them from the data.", low=1, high=512
        ),
    ] = None
    epochs: Annotated[
        int | None,
        Option(
            "The number of passes over the training rows. None stops when the loss on held-out rows no longer falls.",
            low=1,
            high=100_000,
        ),
    ] = None
    decay: Annotated[
        float,
        Option(
            "The penalty on large weights (on their squares). A higher value gives a smoother model.",
            low=0,
            high=1e6,
            sweep=(0.01, 10),
        ),
    ] = 0.3
    rate: Annotated[
        float, Option("The learning rate: roughly how much one step changes a weight.", above=0, high=1)
    ] = 0.01
    momentum: Annotated[
        float, Option("The share of a step's direction that comes from earlier steps.", low=0, below=1, advanced=True)
    ] = 0.9

    def _check_options(self) -> None:
        if len(self.hidden or ()) > MOST_LAYERS:
            raise OptionError(f"MLP: hidden can list at most {MOST_LAYERS} layers.", "hidden")

    def _fit(self, data: Dataset, run: Run) -> MlpModel:
        # As one item of `map`, so that the matrix products round alike for any number of jobs.
        return run.map(self._train, [without_own_labels(data, run)])[0]

    def _train(self, data: Dataset, run: Run) -> MlpModel:
        rows = ScaledRows.of(data, "standard", self.name, run)
        folds = [] if self.epochs else judging_folds(data, run)
        hidden = [_suitable_units(len(data))] if self.hidden is None else self.hidden
        training = Training(rows, hidden, folds, Pace(self.rate, self.momentum, self.decay), run)
        if folds:
            kept, layers = _while_gaining(training, data, run)
        else:
            kept = self.epochs or PATIENCE
            for _ in range(kept):
                _advance(training, kept, data, run)
            layers = training.layers()
        return MlpModel(data.schema, rows.encoder, rows.seen, rows.centre, rows.scale, layers, training.curve(kept))


def _suitable_units(rows: int) -> int:
    return int(np.clip(np.sqrt(rows), 8, 32)) if rows < 20_000 else 64


def _while_gaining(training: Training, data: Dataset, run: Run) -> tuple[int, tuple[Floats, ...]]:
    """The epoch of least held-out loss, and the layers as they were then."""
    losses, best, layers = training.held_out_losses, 0, training.layers()
    last_gain, enough = 0, PATIENCE
    while training.epochs < enough:
        _advance(training, enough + 2 * PATIENCE, data, run)
        if losses[-1] < losses[best]:
            best, layers = training.epochs, training.layers()
        least_gain = max(LEAST_GAIN * losses[last_gain], LEAST_LOG_GAIN if data.schema.classes else 0)
        if losses[last_gain] - losses[-1] > least_gain:
            last_gain = training.epochs
            enough = min(last_gain + last_gain // 4 + PATIENCE, MOST_EPOCHS)
    return best, layers


def _advance(training: Training, expected_epochs: int, data: Dataset, run: Run) -> None:
    training.advance(run)
    run.progress(training.epochs / expected_epochs)
    if run.is_watched:
        run.publish(LossesSoFar((training.curve(training.epochs),), bool(data.schema.classes), "Epoch"))
