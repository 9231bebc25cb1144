"""The user's theme and text size, and Presentation."""

from typing import cast, get_args

from workbench.gui.context import Context
from workbench.gui.theme import Mode, theme

THEMES: tuple[Mode, ...] = get_args(Mode)
SMALLEST_TEXT, LARGEST_TEXT, PRESENTATION_TEXT = 0.8, 2.0, 1.5


class Appearance:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.mode = cast(Mode, context.settings.text("theme", "system", THEMES))
        self._scale = context.settings.number("text_size", 1.0, SMALLEST_TEXT, LARGEST_TEXT)
        self._apply()

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self._context.settings.set("theme", mode)
        self._apply()

    def resize_text(self, step: float | None) -> None:
        self._scale = 1.0 if step is None else round(min(max(self._scale + step, SMALLEST_TEXT), LARGEST_TEXT), 1)
        self._context.settings.set("text_size", self._scale)
        self._apply()

    def toggle_presentation(self) -> None:
        """The hidden controls must never show in the large text, or the window would grow to hold them."""
        context = self._context
        context.presenting = not context.presenting
        if context.presenting:
            context.presenting_changed.emit()
            self._apply()
        else:
            self._apply()
            context.presenting_changed.emit()
        context.said.emit("Press F11 to leave Presentation." if context.presenting else "")

    def _apply(self) -> None:
        theme().apply(self.mode, self._scale * (PRESENTATION_TEXT if self._context.presenting else 1))
