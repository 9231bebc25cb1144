"""The menu bar, with every shortcut."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from kauri_io import samples
from workbench.gui import focus, help, opening
from workbench.gui.appearance import THEMES, Appearance
from workbench.gui.context import Context
from workbench.gui.monitors import JobsView, LogView, RecentLog
from workbench.gui.results import actions
from workbench.gui.results import menu as result
from workbench.gui.tabs.tab import Tab
from workbench.gui.widgets.basic import caption, separate_window
from workbench.gui.workspaces import Workspaces
from workbench.state import manual


class Commands(Protocol):
    """What the menus ask of the window itself."""

    log: RecentLog
    workspaces: Workspaces
    appearance: Appearance

    @property
    def tab_titles(self) -> list[str]: ...
    @property
    def tab_title(self) -> str: ...
    def open_tab(self, title: str) -> Tab: ...
    def current_tab(self) -> Tab: ...
    def paste(self) -> None: ...
    def find_best(self) -> None: ...


class Menus(QObject):
    def __init__(self, window: QMainWindow, commands: Commands, context: Context) -> None:
        super().__init__(window)
        self._window, self._commands, self._context = window, commands, context
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._run(bar.addMenu("&Run"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))
        for signal in (context.document_changed, context.chosen_changed, context.jobs.changed):
            signal.connect(self._enable)
        self._enable()

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], *keys: str, when: Callable[[], object] | None = None
    ) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcuts([QKeySequence(key) for key in keys if key])
        if when:
            self._conditions.append((action, when))
        return action

    def _add_entries(self, menu: QMenu, *entries: result.MenuEntry) -> None:
        for entry in entries:
            act = partial(entry.perform, self._context, self._window)
            possible = partial(entry.is_possible, self._context)
            self._add(menu, entry.text, act, entry.shortcut, when=possible)

    def _enable(self) -> None:
        for action, condition in self._conditions:
            action.setEnabled(bool(condition()))

    def _file(self, menu: QMenu) -> None:
        context, window = self._context, self._window
        self._add(menu, "&Open data…", lambda: opening.ask_and_open(context, window), "Ctrl+O")
        recent, sample_menu = menu.addMenu("&Recent"), menu.addMenu("&Samples")
        recent.aboutToShow.connect(lambda: self._fill_recent(recent))
        for name in samples.sample_files():
            self._add(sample_menu, name, partial(opening.open_data, context, samples.PREFIX + name))
        self._add(menu, "Save &data…", lambda: opening.save_data(context, window), when=lambda: context.document)
        menu.addSeparator()
        self._add_entries(menu, result.SAVE_BUFFER, result.SAVE_PREDICTIONS, result.SAVE_MODEL)
        self._add(menu, "&Load model…", lambda: actions.ask_and_load_model(context, window))
        self._add(menu, "&Export picture…", lambda: focus.export(context, self._commands.current_tab()), "Ctrl+E")
        self._add_entries(menu, result.EXPORT_SQL)
        self._add_entries(menu.addMenu(result.DIALECTS_TITLE), *result.EXPORT_DIALECTS)
        self._add_entries(menu, result.EXPORT_DOT, result.REPORT)
        menu.addSeparator()
        workspaces = self._commands.workspaces
        self._add(menu, "Save &workspace", workspaces.save, "Ctrl+S")
        self._add(menu, "Save workspace &as…", lambda: workspaces.save(ask=True), "Ctrl+Shift+S")
        self._add(menu, "Open wor&kspace…", workspaces.ask_and_open)
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for file in self._context.settings.recent:
            text = caption(f"{Path(file).name}   ({Path(file).parent})")
            self._add(menu, text, partial(self._context.file_wanted.emit, file))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        context, tab = self._context, self._commands.current_tab
        self._undo = self._add(menu, "", context.step_back, "Ctrl+Z")
        self._redo = self._add(menu, "", context.step_forward, "Ctrl+Shift+Z")
        undoable = (
            context.document_changed,
            context.results_changed,
            context.testing_changed,
            context.experiment_changed,
            context.undo.indexChanged,
        )
        for signal in undoable:
            signal.connect(self._name_steps, Qt.ConnectionType.QueuedConnection)
        self._name_steps()
        menu.addSeparator()
        self._add(menu, "&Copy", lambda: focus.copy(tab()), "Ctrl+C")
        self._add_entries(menu, result.AS_PYTHON, result.AS_COMMAND)
        self._add(menu, "&Paste a table", self._commands.paste, "Ctrl+V")
        self._add(menu, "&Find", lambda: focus.find(tab()), "Ctrl+F")
        self._add(menu, "Clear the &selection", lambda: tab().clear_selection(), "Esc")
        menu.addSeparator()
        self._add_entries(menu, result.REUSE, result.RENAME, result.DELETE)

    def _name_steps(self) -> None:
        stack = self._context.undo
        for action, verb, step in ((self._undo, "&Undo", stack.undoText()), (self._redo, "&Redo", stack.redoText())):
            action.setText(f"{verb} {step}".strip())
            action.setEnabled(bool(step))

    def _run(self, menu: QMenu) -> None:
        context, window, tab = self._context, self._window, self._commands.current_tab
        self._add(menu, "&Choose…", lambda: tab().choose(), "Ctrl+K")
        self._add(menu, "&Start", lambda: tab().start(), "Ctrl+Return", "Ctrl+Enter")
        self._add(menu, "Find the &best", self._commands.find_best, "Ctrl+Shift+Return", "Ctrl+Shift+Enter")
        self._add(menu, "S&top", context.jobs.stop, "Ctrl+.", when=lambda: context.jobs.listed)
        menu.addSeparator()
        self._add_entries(menu, result.SCORE, result.RE_EVALUATE)
        menu.addSeparator()
        self._add(menu, "&Jobs", lambda: separate_window(window, JobsView(context.jobs), "Jobs", 0.4))
        self._add(menu, "&Log", lambda: separate_window(window, LogView(self._commands.log), "Log", 0.65))

    def _view(self, menu: QMenu) -> None:
        appearance = self._commands.appearance
        for number, title in enumerate(self._commands.tab_titles, 1):
            self._add(menu, title, partial(self._commands.open_tab, title), f"Ctrl+{number}")
        self._add(menu, "&Next pane", lambda: focus.next_pane(self._commands.current_tab()), "F6")
        menu.addSeparator()
        self._add_entries(menu, result.SEPARATELY, result.TREE, result.ERRORS, result.THRESHOLD_CURVE)
        menu.addSeparator()
        themes, group = menu.addMenu("T&heme"), QActionGroup(self)
        for mode in THEMES:
            action = self._add(themes, f"&{mode.capitalize()}", partial(appearance.set_mode, mode))
            action.setCheckable(True)
            action.setChecked(mode == appearance.mode)
            group.addAction(action)
        sizes = menu.addMenu("Text &size")
        self._add(sizes, "&Larger text", lambda: appearance.resize_text(0.1), "Ctrl++", "Ctrl+=")
        self._add(sizes, "&Smaller text", lambda: appearance.resize_text(-0.1), "Ctrl+-")
        self._add(sizes, "&Normal text", lambda: appearance.resize_text(None), "Ctrl+0")
        self._add(menu, "&Presentation", appearance.toggle_presentation, "F11").setCheckable(True)

    def _help(self, menu: QMenu) -> None:
        window = self._window
        explain = self._add(menu, "&This control", self._explain, "F1")
        explain.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)  # also in the list of learners
        self._add(menu, "&Manual", lambda: help.show_page(window, manual.CONTENTS), "Shift+F1")
        self._add(menu, "A first &lab", lambda: help.show_page(window, manual.FIRST_LAB))
        self._add(menu, "Coming from &Weka", lambda: help.show_page(window, manual.FROM_WEKA))
        menu.addSeparator()
        self._add(menu, "&Shortcuts", lambda: help.show_shortcuts(window))
        self._add(menu, "&About", lambda: help.show_about(window))

    def _explain(self) -> None:
        help.explain_focus(self._window, self._commands.tab_title, self._commands.current_tab(), self._context)
