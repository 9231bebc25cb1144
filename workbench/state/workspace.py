"""Data, edits, steps and results in one file, which holds data only and needs none of the files it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from algorithms.core import Dataset, Run, Stored, require
from algorithms.core.filter import Filter
from algorithms.evaluation.criteria import USUAL
from algorithms.experiments.experiment import Experiment
from kauri_io.archive import Archive
from kauri_io.codec import Encoder
from kauri_io.files import PathLike
from kauri_io.reading import Reading
from workbench.state.document import Document, Recipe
from workbench.state.results import Result, Testing

SUFFIX = ".kauriws"
ARCHIVE = Archive("workspace", version=1)


@dataclass(frozen=True, eq=False)
class SavedDocument(Stored, tag="document"):
    """The steps are fitted again on opening."""

    recipe: Recipe
    reading: Reading
    source: str
    warnings: tuple[str, ...]
    pasted: str
    edited: Dataset
    filters: tuple[Filter, ...]

    @staticmethod
    def of(open: Document) -> "SavedDocument":
        return SavedDocument(
            open.recipe, open.reading, open.source, open.warnings, open.pasted, open.edited, open.filters
        )

    def restore(self, run: Run) -> Document:
        bare = Document(self.recipe, self.reading, self.source, self.warnings, self.pasted, self.edited, self.edited)
        return bare.refitted(self.filters, run)


@dataclass(frozen=True, eq=False)
class Workspace(Stored, tag="workspace"):
    document: SavedDocument | None
    results: tuple[Result, ...]
    testing: Testing
    experiment: Experiment = field(default_factory=Experiment)
    earlier: tuple[SavedDocument, ...] = ()  # only in a copy for recovery: changed data that was open before
    measures: Mapping[str, str] = field(default_factory=dict)  # the headline measure chosen for a class or a number
    chooser: str = ""  # the text in the chooser of Classify/Regress
    other_choosers: Mapping[str, str] = field(default_factory=dict)  # by tab

    def check(self) -> None:
        require(len({result.number for result in self.results}) == len(self.results), "the list of results")
        require([key in USUAL.get(task, ()) for task, key in self.measures.items()], "the headline measure")


def save_workspace(workspace: Workspace, file: PathLike, run: Run) -> None:
    encoder = Encoder()
    ARCHIVE.write(file, {"workspace": encoder.encode(workspace)}, encoder, run)


def load_workspace(file: PathLike) -> Workspace:
    with ARCHIVE.read(file) as (document, decoder):
        workspace: Workspace = decoder.decode(document["workspace"], Workspace)
        return workspace
