"""Print or write the views that the window shows."""

import argparse
import sys
from collections.abc import Sequence

from algorithms.core import KauriError, wording
from algorithms.core.errors import nearest
from kauri_io.writing import write_table
from workbench.state import records
from workbench.views.base.charts import Stack
from workbench.views.base.viewer import Choice, Control, Slider, View, Viewer

MOST_ROWS_PRINTED = 1000


def add_viewing(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("views")
    group.add_argument("--view", metavar="NAME", help='print this view instead; "list" names them')
    group.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting of the view")
    group.add_argument("--export", metavar="FILE.csv", help="also write the view's numbers to this file")


def is_wanted(options: argparse.Namespace) -> bool:
    if (options.set or options.export) and not options.view:
        raise KauriError("--set and --export need --view.")
    return bool(options.view)


def print_view(views: Sequence[View], viewer: Viewer, options: argparse.Namespace) -> None:
    by_name: dict[str, View] = {view.key: view for view in views if view.key}
    by_name |= {view.name.casefold(): view for view in views}
    wanted = options.view.casefold()
    if wanted == "list":
        print("\n".join(view.name for view in views))
        return
    if wanted not in by_name:
        offer = f"The views are: {', '.join(view.name for view in views)}." if views else "There are none."
        raise KauriError(f"There is no view {wording.quoted(options.view)}. {offer}")
    exhibits = by_name[wanted].build(viewer)
    for name in (text.rpartition("=")[0] for text in options.set):
        if name not in viewer.controls:
            raise KauriError(f"This view has no setting {wording.quoted(name)}.{nearest(name, viewer.controls)}")
    if options.export:
        write_table(exhibits[0].table(), options.export, viewer.run)
    if options.json:
        parts = [part for each in exhibits for part in (each.parts if isinstance(each, Stack) else [each])]
        print(records.dumps({"exhibits": [records.table_record(part.table()) for part in parts]}))
        return
    print("\n\n".join(exhibit.text(MOST_ROWS_PRINTED) for exhibit in exhibits))
    for control, _ in viewer.controls.values():
        print(f'--set "{control.name}=..." takes {_allowed(control)}', file=sys.stderr)


def _allowed(control: Control) -> str:
    if isinstance(control, Choice):
        return f"one of {wording.listing(control.items, 12)}"
    if isinstance(control, Slider):
        return f"{wording.number(control.low)} to {wording.number(control.high)}"
    return "true or false"
