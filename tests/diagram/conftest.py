import pytest
from PySide6.QtCore import QSettings

from tests.diagram.shapes import c45
from tests.support import quiet, sample
from workbench.gui.context import Context
from workbench.gui.exhibits.base import Scope
from workbench.gui.exhibits.registry import widget_for
from workbench.gui.settings import Settings
from workbench.views.catalog import views_of
from workbench.views.results.viewing import viewer_of


@pytest.fixture
def context(qapp, tmp_path):
    made = Context(Settings(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)))
    failures = []
    made.banner.fail = failures.append
    yield made
    made.jobs.close()
    assert failures == []


@pytest.fixture
def settle(qtbot, context):
    def wait():
        qtbot.wait(1)
        qtbot.waitUntil(lambda: context.jobs.idle, timeout=120_000)  # a kernel may have to be compiled

    return wait


@pytest.fixture
def show(qtbot, context, settle):
    """A tree in the pane that a 1280 by 720 window leaves it. Without a sample's name, as a loaded model."""

    def shown(name="", model=None):
        model, data = model or c45(name), sample(name) if name else None

        (picture,) = views_of(model)[0].build(viewer_of(model, quiet(), data, None, {}))
        widget = widget_for(picture, Scope(context, name))
        qtbot.addWidget(widget)
        widget.resize(950, 480)
        widget.show()
        settle()
        return widget

    return shown
