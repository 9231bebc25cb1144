"""The choice of a dialect in the window."""

from PySide6.QtWidgets import QMenu

from algorithms.export import to_sql
from tests.gui.conftest import user  # noqa: F401
from workbench.gui.results.menu import fill_menu


def test_a_dialect_from_the_menu_of_a_result(user):  # noqa: F811
    user.open("sample:iris")
    user.go("Classify/Regress")
    user.click("Start")
    menu = QMenu(user.window)
    fill_menu(menu, user.context, user.window)
    for title, dialect in (("MariaDB", "mariadb"), ("PostgreSQL", "postgresql")):
        with user.naming(f"{dialect}.sql"):
            user.menu("Export as SQL for", title, start=menu)
        assert (user.folder / f"{dialect}.sql").read_text("utf-8") == to_sql(user.context.result.model, dialect=dialect)
