"""A named way of looking at a model or a result, worked out only when someone asks."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from algorithms.core import wording
from algorithms.core.dataset import Dataset
from algorithms.core.errors import KauriError, nearest
from algorithms.core.model import Model
from algorithms.core.run import Run
from algorithms.core.tables import Exhibit

Kept = TypeVar("Kept")
ViewKey = Literal[
    "tree",
    "rules",
    "segments",
    "importance",
    "dependence",
    "fit",
    "rounds",
    "term",
    "members",
    "shared_errors",
    "meta_model",
    "one_member",
    "leaderboard",
    "words",
    "working",
]
FoldOpener = Callable[[Run], tuple[Model, "Viewer"]]  # a fold's inner model, with that fold's rows


@dataclass(frozen=True)
class Choice:
    """One of several names; its value is the position."""

    name: str
    items: Sequence[str]
    default: int = 0

    def parse(self, text: str) -> int:
        if text not in self.items:
            raise KauriError(f"{self.name} cannot be {wording.quoted(text)}.{nearest(text, self.items)}")
        return self.items.index(text)


@dataclass(frozen=True)
class Slider:
    name: str
    low: float
    high: float
    default: float
    whole: bool = False

    def parse(self, text: str) -> float:
        try:
            value = int(text) if self.whole else float(text)
        except ValueError:
            value = None
        if value is None or not self.low <= value <= self.high:
            low, high = wording.number(self.low), wording.number(self.high)
            raise KauriError(f"{self.name} takes a number from {low} to {high}, not {wording.quoted(text)}.")
        return value


@dataclass(frozen=True)
class Switch:
    name: str
    default: bool = False

    def parse(self, text: str) -> bool:
        return bool(Choice(self.name, ["false", "true"]).parse(text.lower()))


Control = Choice | Slider | Switch


class Viewer:
    """What a view is built from. Asking for a setting also puts its control above the view.

    A control may depend on earlier ones; a setting that no longer fits falls back to its default.
    """

    def __init__(
        self,
        run: Run,
        training: Callable[[], Dataset] | None = None,
        settings: Mapping[str, Any] | None = None,
        held_out: Callable[[], Dataset] | None = None,
    ) -> None:
        self.run = run
        self.controls: dict[str, tuple[Control, Any]] = {}
        self._training, self._held_out = training, held_out
        self._settings = settings or {}
        self.folds: Sequence[FoldOpener] = ()  # of the evaluation, if it trained further models
        self.fold_models: Sequence[Callable[[Run], Model]] = ()  # likewise, but whole, with their steps
        self.parts: list[Viewer] = []  # if the view turns to a model inside this one, the last is that model's
        self.memory: dict[Hashable, Any] = {}  # shared by all the viewers of one evaluation

    def remembered(self, key: Hashable, work: Callable[[], Kept]) -> Kept:
        """For slow work that moving a control should not repeat. Make the model part of the key."""
        if key not in self.memory:
            self.memory[key] = work()
        kept: Kept = self.memory[key]
        return kept

    @property
    def has_training(self) -> bool:
        return self._training is not None

    @property
    def has_held_out(self) -> bool:
        return self._held_out is not None

    def training(self) -> Dataset:
        """The labelled rows that the model learnt from, in the model's own columns."""
        if self._training is None:
            raise KauriError("This view needs the training rows, which a saved model does not keep.")
        return self._training()

    def held_out(self) -> Dataset:
        """Labelled rows that the model did not learn from, in the model's own columns."""
        if self._held_out is None:
            raise KauriError("This view needs rows that the model did not learn from: use a test file.")
        return self._held_out()

    def through(self, training: Callable[[Dataset], Dataset], new: Callable[[Dataset], Dataset]) -> "Viewer":
        """For a wrapper: the viewer of its inner model, whose rows pass through these functions."""
        inner = Viewer(
            self.run,
            (lambda: training(self.training())) if self.has_training else None,
            self._settings,
            (lambda: new(self.held_out())) if self.has_held_out else None,
        )
        inner.controls, inner.folds, inner.memory = self.controls, self.folds, self.memory
        inner.fold_models = self.fold_models
        if self.parts:
            inner.parts = self.parts
            self.parts.append(inner)
        return inner

    def about(self, training: Callable[[], Dataset] | None, held_out: Callable[[], Dataset] | None) -> "Viewer":
        """The viewer of a model that is part of this one, and has rows of its own."""
        part = Viewer(self.run, training, self._settings, held_out)
        part.controls, part.memory, part.parts = self.controls, self.memory, self.parts
        self.parts.append(part)
        return part

    def choice(self, name: str, items: Sequence[str], default: int = 0) -> int:
        return int(self._ask(Choice(name, items, default), lambda value: 0 <= value < len(items)))

    def slider(self, name: str, low: float, high: float, default: float) -> float:
        return float(
            self._ask(Slider(name, float(low), float(high), float(default)), lambda value: low <= value <= high)
        )

    def step(self, name: str, low: int, high: int, default: int) -> int:
        return int(self._ask(Slider(name, int(low), int(high), int(default), True), lambda value: low <= value <= high))

    def switch(self, name: str, default: bool = False) -> bool:
        return bool(self._ask(Switch(name, default), lambda _: True))

    def _ask(self, control: Control, fits: Callable[[Any], bool]) -> Any:
        value = self._settings.get(control.name, control.default)
        if isinstance(value, str):  # as typed on the command line
            value = control.parse(value)
        value = value if fits(value) else control.default
        self.controls[control.name] = control, value
        return value


@dataclass(frozen=True)
class View:
    """`build` gives the main exhibit first, then any that belong beside it."""

    name: str
    build: Callable[[Viewer], Sequence[Exhibit]]
    minor: bool = False  # the window keeps it in a menu, so that the row of names stays short
    key: ViewKey | None = None  # only if code looks for this view, so that its name is free to change

    def noted(self, remark: str) -> "View":
        """With a sentence before the main exhibit's own note."""

        def build(viewer: Viewer) -> Sequence[Exhibit]:
            first: Any
            first, *others = self.build(viewer)
            return [replace(first, note=f"{remark} {first.note}".strip()), *others]

        return replace(self, build=build)


def find_view(views: Sequence[View], key: str) -> View | None:
    return next((view for view in views if view.key == key), None)
