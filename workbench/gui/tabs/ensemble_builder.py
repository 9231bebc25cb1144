"""An ensemble by clicks: its kind, its base or members, and its size. The line of notation stays in step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSpinBox, QWidget

from algorithms import (
    KNN,
    M5,
    AdaBoostM1,
    Bagging,
    GradientBoosting,
    LinearRegression,
    PostBagging,
    RandomForest,
    Stacking,
    Vote,
    registry,
)
from algorithms.core import Learner, Task, wording
from algorithms.core.options import write_value
from algorithms.meta.ensembles.learner import MOST_MEMBERS, Ensemble
from workbench.gui.choosing.chooser import Chooser
from workbench.gui.choosing.picker import Picker
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Elided, boxed, button, caption, clear, column, icon_button, label, named, row
from workbench.gui.widgets.segments import Segments
from workbench.state.results import Result, title_of
from workbench.state.suitability import objection, starting_value

KINDS: dict[str, type[Learner]] = {
    kind.__name__: kind for kind in (Bagging, AdaBoostM1, RandomForest, GradientBoosting, Vote, Stacking, PostBagging)
}
MEMBERS_FOR_A_NUMBER = M5(), LinearRegression(), KNN(k=3)
MOST_CHIPS = 7


class EnsembleBuilder(QWidget):
    """The controls write the notation, so that a draft which is refused is refused in one place."""

    entered = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._drafts: dict[str, dict[str, Any]] = {}  # by kind: the options that the user has set
        self.kinds = Segments(list(KINDS))
        self.chooser = Chooser(context, Learner)
        self.base = Chooser(context, Learner)
        self.chooser.choose_button.hide()
        self.chooser.line.insertLayout(0, row(self.kinds, None))
        self.chooser.edit.setAccessibleName("Ensemble")
        self.base.edit.setAccessibleName("Base")
        self.base.line.insertWidget(0, label("Base"))
        self.count, self._count_title = named(QSpinBox(minimum=1, maximum=MOST_MEMBERS), "Members"), label()
        self._count_box = boxed(row(self._count_title, self.count, gap=6))
        self._chips = row(gap=4)
        self._add = button("Add", self.choose, icon="add", help="Add a learner from the list")
        self._list = boxed(row(label("Members"), self._chips, self._add, gap=6))
        self.reuse = button("From results", icon="down", help="Take the learner of an earlier run")
        self.reuse.setMenu(menu := QMenu(self.reuse))
        self._plain = row(self._list, gap=6)
        self._line = boxed(row(self._plain, None))
        self._details = boxed(column(self.base, self._line))
        self.setLayout(column(self.chooser, self._details, gap=6))

        menu.aboutToShow.connect(partial(self._offer_results, menu))
        self.kinds.chosen.connect(lambda _: self._write())
        self.chooser.changed.connect(self._read)
        self.chooser.options_button.toggled.connect(lambda _: self._show_details())
        self.base.changed.connect(self._base_edited)
        self.count.valueChanged.connect(lambda number: self._write(**{self._count_option: number or None}))
        for line in (self.chooser.edit, self.base.edit):
            line.returnPressed.connect(self.entered)
        context.document_changed.connect(self._suit_data)
        context.presenting_changed.connect(self._show_details)
        self._suit_data()

    def require(self) -> Learner:
        if self.base.isVisible():
            self.base.require()
        learner: Learner = self.chooser.require()
        return learner

    def choose(self) -> None:
        """Another member, or another base."""
        document = self._context.document
        if self._has_list:
            picker = Picker(self, registry.entries(Learner), lambda entry: objection(entry, document), "")
            picker.picked.connect(lambda entry, name: self._take([starting_value(entry, document, name)]))
            picker.open_under(self._add)
        elif self._has_base:
            self.base.choose()

    @property
    def _kind(self) -> type[Learner]:
        return KINDS[self.kinds.current]

    @property
    def _has_list(self) -> bool:
        return self._kind in (Vote, Stacking)

    @property
    def _has_base(self) -> bool:
        return any(spec.name == "base" for spec in self._kind.options())

    @property
    def _count_option(self) -> str:
        return "rounds" if self._kind in (AdaBoostM1, GradientBoosting) else "members"

    @property
    def _task(self) -> Task:
        document = self._context.document
        return document.data.schema.task if document and document.data.schema.has_target else "class"

    def _options(self) -> dict[str, Any]:
        """Those that differ from the defaults. Until the user names members, some that suit the target stand in."""
        options = dict(self._drafts.get(self.kinds.current, {}))
        if self._has_list and "members" not in options:
            usual = registry.parse(self._kind.example, Ensemble).bases("class")
            options["members"] = usual if self._task == "class" else MEMBERS_FOR_A_NUMBER
        return {
            spec.name: options[spec.name]
            for spec in self._kind.options()
            if options.get(spec.name, spec.default) != spec.default
        }

    def _write(self, **changes: Any) -> None:
        self._drafts.setdefault(self.kinds.current, {}).update(changes)
        options = ", ".join(f"{name}={write_value(value)}" for name, value in self._options().items())
        self.chooser.set_text(f"{self.kinds.current}({options})")
        self._show_details(keep_base="base" in changes and self.base.value == changes["base"])

    def _read(self) -> None:
        learner = self.chooser.value
        if learner is not None and learner.name in KINDS:
            self.kinds.set_current(learner.name)
            self._drafts[learner.name] = {spec.name: getattr(learner, spec.name) for spec in learner.options()}
        self._show_details()

    def _base_edited(self) -> None:
        if self.base.value is not None:
            self._write(base=self.base.value)

    def _suit_data(self) -> None:
        typed = self.chooser.value
        for name, kind in KINDS.items():
            self.kinds.explain(name, kind.summary(), objection(kind, self._context.document))
        if objection(self._kind, self._context.document):
            self.kinds.set_current(next(iter(KINDS)))
        if not self.chooser.error and (typed is None or typed.name in KINDS):
            self._write()

    def _show_details(self, keep_base: bool = False) -> None:
        """They give way to the full form, to Presentation, and to a typed learner of another kind."""
        typed, options = self.chooser.value, self._options()
        is_kind, presenting = not typed or typed.name in KINDS, self._context.presenting
        self._details.setVisible(is_kind and not presenting and not self.chooser.options_button.isChecked())
        self.chooser.edit.setHidden(is_kind and presenting)
        self.base.setVisible(self._has_base)
        self._line.setVisible(not self._has_base)
        self._list.setVisible(self._has_list)
        line = self.base.line if self._has_base else self._plain
        for widget in (self.reuse, self._count_box):
            if line.indexOf(widget) < 0:
                line.addWidget(widget)
        self.reuse.setVisible(self._has_base or self._has_list)
        self._count_box.setVisible(not self._has_list)
        self._count_title.setIndent(12 * self._has_base)
        if self._has_list:
            self._show_members(options["members"])
            return
        usual = self._kind()
        if isinstance(usual, Ensemble) and self._has_base and not keep_base:
            self.base.set_value(options.get("base") or usual.bases(self._task)[0])
        self._count_title.setText(self._count_option.capitalize())
        self.count.setAccessibleName(self._count_title.text())
        usual_count = getattr(usual, self._count_option)
        self.count.blockSignals(True)
        self.count.setMinimum(0 if usual_count is None else 1)  # 0 stands for None
        self.count.setSpecialValueText("automatic" if usual_count is None else "")
        self.count.setValue(options.get(self._count_option, usual_count) or 0)
        self.count.blockSignals(False)

    def _show_members(self, members: Sequence[Learner]) -> None:
        clear(self._chips)
        for place, member in enumerate(members[:MOST_CHIPS]):
            name = Elided(wording.shorten(title_of(member), 40))
            remove = icon_button("close", f"Remove {member.name}", partial(self._remove, place))
            chip = row(8, name, remove, gap=0)
            self._chips.addWidget(boxed(chip, "card"))
        if len(members) > MOST_CHIPS:
            self._chips.addWidget(label(f"and {len(members) - MOST_CHIPS:,} more", "muted"))

    def _remove(self, place: int) -> None:
        options = self._options()
        lists = {name: options[name] for name in ("members", "weights") if name in options}
        self._write(**{name: (*items[:place], *items[place + 1 :]) for name, items in lists.items()})

    def _take(self, learners: Sequence[Any], instead: bool = False) -> None:
        if not self._has_list:
            self._write(base=learners[0])
            return
        options = self._options()
        members, weights = tuple(learners), tuple[float, ...]()
        if not instead:
            members = (*options["members"], *learners)
            if "weights" in options:
                weights = (*options["weights"], *(1.0 for _ in learners))
        self._write(members=members, weights=weights)

    def _offer_results(self, menu: QMenu) -> None:
        def offer(title: str, action: Callable[[], None] | None) -> None:
            entry = menu.addAction(caption(title))
            entry.setEnabled(action is not None)
            entry.triggered.connect(lambda: action and action())

        menu.clear()
        chosen = [learner for result in self._context.chosen if (learner := self._learner_of(result))]
        if self._has_list and len(chosen) > 1:
            offer(f"Just the {len(chosen)} selected results", partial(self._take, chosen, instead=True))
            menu.addSeparator()
        for result in self._context.results:
            learner = self._learner_of(result)
            score = self._context.judged(result).score()
            title = ", ".join(filter(None, [wording.shorten(result.title, 60), score]))
            offer(title, partial(self._take, [learner]) if learner else None)
        if not self._context.results:
            offer("No results yet: run a learner in Classify/Regress first", None)

    def _learner_of(self, result: Result) -> Learner | None:
        """None unless it suits the target."""
        learner, document = result.learner, self._context.document
        if learner is None or self._task not in learner.tasks():
            return None
        return document.unwrap(learner) if document else learner
