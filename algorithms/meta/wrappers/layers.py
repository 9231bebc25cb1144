"""Look through the wrappers around a model, for its steps and its calibration."""

from collections.abc import Iterator

from algorithms.core import Floats, Model
from algorithms.core.model import WrapperModel
from algorithms.filters.filtered import FilteredModel
from algorithms.filters.stages import Stage
from algorithms.meta.wrappers.calibrated_model import CalibratedModel


def layers(model: Model) -> Iterator[Model]:
    """The model and those that it wraps, from the outside in."""
    yield model
    while isinstance(model, WrapperModel):
        model = model.base
        yield model


def steps_of(model: Model) -> list[Stage]:
    """The user's steps, wherever they lie among the wrappers."""
    return [stage for layer in layers(model) if isinstance(layer, FilteredModel) for stage in layer.steps]


def calibrated_part(model: Model) -> CalibratedModel | None:
    return next((layer for layer in layers(model) if isinstance(layer, CalibratedModel)), None)


def final_scores(model: Model, scores: Floats) -> Floats:
    """What the model makes of its inner model's probabilities."""
    for layer in reversed(list(layers(model))):
        if isinstance(layer, CalibratedModel):
            scores = layer.calibration.apply(scores)
    return scores
