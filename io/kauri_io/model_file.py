"""Save and load a model. The file holds data only, so opening it never runs code."""

from algorithms.core import KauriError, Model, require
from kauri_io.archive import Archive
from kauri_io.codec import Encoder
from kauri_io.files import PathLike

SUFFIX = ".kauri"
ARCHIVE = Archive("model", version=1)


def save_model(model: Model, file: PathLike) -> None:
    if not isinstance(model, Model):
        raise KauriError(f"The first argument of save_model is a trained model, not {type(model).__name__}.")
    encoder = Encoder()
    content = {"notation": model.origin.learner, "seed": model.origin.seed, "model": encoder.encode(model)}
    ARCHIVE.write(file, content, encoder)


def load_model(file: PathLike) -> Model:
    with ARCHIVE.read(file) as (document, decoder):
        model: Model = decoder.decode(document["model"], Model)
        require(len(model.origin.prior) == (len(model.schema.classes) or 1), "the baseline")
        return model


def saved_message(model: Model, file: PathLike) -> str:
    return f"Saved the model to {file}." + (" It contains the training rows." if model.keeps_rows else "")
