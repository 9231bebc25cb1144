"""Named views with their controls, each built in a job when it is looked at."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from algorithms.core import Exhibit, KauriError, Run, Table
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.controls import ControlBar
from workbench.gui.exhibits.panel import ExhibitPanel
from workbench.gui.exhibits.registry import preload
from workbench.gui.jobs import Latest, message_of
from workbench.gui.widgets.basic import boxed, button, column, label, row
from workbench.gui.widgets.segments import Segments
from workbench.views.base.viewer import View, Viewer, find_view

MakeViewer = Callable[[Run, Mapping[str, Any]], Viewer]


class ViewPanel(QWidget):
    turned = Signal(str)  # to the view of this name

    def __init__(
        self, context: Context, shares: tuple[int, int] = (3, 2), titled: bool = False, *, shared_settings: bool = False
    ) -> None:
        """With `shared_settings`, a control keeps its value from one view to the next."""
        super().__init__()
        self._shared_settings = shared_settings
        self.names, self.controls, self.panel = Segments(), ControlBar(), ExhibitPanel(titled, shares)
        self._views: dict[str, View] = {}
        self._settings: dict[str, dict[str, Any]] = {}
        self._given: tuple[MakeViewer, Scope] | None = None
        self._wanted = ""  # the user's last choice, which comes back with a model that offers it
        self._guest = ""
        self._building = Latest(self, context.jobs, self._failed)
        self._progress = label(role="muted")
        self._waiting = boxed(row(self._progress, button("Stop", self._stop, role="flat"), gap=2))
        self._waiting.hide()
        self._clock = QTimer(self, interval=400)
        self._clock.timeout.connect(self._show_progress)
        self.more = button("More views", icon="down", role="segment")
        self.more.setMenu(QMenu(self.more))
        self.more.hide()
        self._top, self._second = row(row(self.names, self.more, gap=2), None, self._waiting), row(None)
        self.setLayout(column(self._top, self._second, (self.panel, 1), gap=6))
        self._second.insertWidget(0, self.controls)
        self.names.chosen.connect(self.choose)
        self.controls.changed.connect(self.set)
        self.panel.activated.connect(self._follow_link)

    def say(self, message: str) -> None:
        self._building.cancel()
        self._views, self._given = {}, None
        self.names.fill([])
        self.more.hide()
        self._failed_with(message)

    def show_views(
        self, views: Sequence[View], viewer: MakeViewer, scope: Scope, *, keep_settings: bool = False
    ) -> None:
        self._views, self._given = {view.name: view for view in views}, (viewer, scope)
        if not keep_settings:
            self._settings = {}
            self._failed_with("")
        self._list(self._wanted if self._wanted in self._views else next(iter(self._views), ""))
        self.names.setVisible(len(views) > 1)
        self.more.menu().clear()
        for view in views:
            if view.minor:
                self.more.menu().addAction(view.name, partial(self.choose, view.name))
        self.more.setVisible(not self.more.menu().isEmpty())
        self._build()

    def choose(self, name: str) -> None:
        self._wanted = name
        if name in self._views:
            self._list(name)
            self._failed_with("")
            self._build()

    def set(self, name: str, value: Any) -> None:
        self._settings_of(self.names.current)[name] = value
        self._build(live=True)

    def _list(self, chosen: str) -> None:
        """The minor view that was chosen last stays at the end of the row."""
        minor = [name for name, view in self._views.items() if view.minor]
        self._guest = chosen if chosen in minor else self._guest
        main = [name for name in self._views if name not in minor]
        self.names.fill(main + ([self._guest] if self._guest in minor else []), chosen)
        self.turned.emit(chosen)

    def _settings_of(self, view: str) -> dict[str, Any]:
        return self._settings.setdefault("" if self._shared_settings else view, {})

    def _follow_link(self, item: object) -> None:
        exhibit = self.panel.main.widget.exhibit if self.panel.main.widget else None
        if isinstance(exhibit, Table) and exhibit.opens and isinstance(item, int) and item >= 0:
            key, setting = exhibit.opens
            if view := find_view(list(self._views.values()), key):
                self._settings_of(view.name)[setting] = item
                self.choose(view.name)

    def _build(self, live: bool = False) -> None:
        if self._given is None or not self._views:
            return
        view, (make_viewer, scope) = self._views[self.names.current], self._given
        settings = dict(self._settings_of(view.name))

        def build(run: Run) -> tuple[Viewer, Sequence[Exhibit] | KauriError]:
            viewer = make_viewer(run, settings)
            try:
                exhibits = view.build(viewer)
            except KauriError as error:  # its controls stay, since another setting may suit
                return viewer, error
            preload(exhibits)
            return viewer, exhibits

        self._building.ask(build, lambda built: self._show(*built, scope), live=live)
        self._clock.start()

    def _show(self, viewer: Viewer, exhibits: Sequence[Exhibit] | KauriError, scope: Scope) -> None:
        self._waiting.hide()
        self.controls.show_controls(viewer.controls)
        self._place_controls()
        if isinstance(exhibits, KauriError):
            self.panel.say(str(exhibits))
        else:
            if viewer.parts:
                part = viewer.parts[-1]
                scope = scope.narrowed(part.training if part.has_training else None)
            self.panel.show_exhibits(exhibits, scope)
        focus = self.window().focusWidget()
        is_stranded = focus is not None and focus.focusPolicy() == Qt.FocusPolicy.NoFocus and self.isAncestorOf(focus)
        if is_stranded and self.panel.main.widget:
            self.panel.main.widget.setFocus()

    def _place_controls(self) -> None:
        """Beside the names if there is room, or else on a line of their own."""
        names = sum(each.sizeHint().width() + 24 for each in (self.names, self.more) if not each.isHidden())
        needed = self.controls.wanted_width() + names
        line, place = (self._top, 1 if self.names.isHidden() else 2) if needed <= self.width() else (self._second, 0)
        if line.indexOf(self.controls) != place:
            self._top.removeWidget(self.controls)
            self._second.removeWidget(self.controls)
            line.insertWidget(place, self.controls)

    def _show_progress(self) -> None:
        run = self._building.running
        self._waiting.setVisible(run is not None)
        if run is None:
            self._clock.stop()
        else:
            self._progress.setText(f"Calculating… {run.fraction:.0%}" if run.fraction else "Calculating…")

    def _stop(self) -> None:
        self._building.cancel()
        self._waiting.hide()
        self.panel.say("Stopped.")

    def _failed(self, error: Exception) -> None:
        self._failed_with(message_of(error))

    def _failed_with(self, message: str) -> None:
        self._waiting.hide()
        self.controls.show_controls({})
        self.panel.say(message)
