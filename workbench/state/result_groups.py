"""The list of results, grouped by the data that they learnt from."""

from collections.abc import Sequence
from pathlib import Path

from workbench.state.results import Result

LOADED = "Loaded models"


def grouped(results: Sequence[Result]) -> dict[str, list[Result]]:
    """By heading, in the order of each group's first result. Two files of one name also show their folders."""
    by_file: dict[str | None, list[Result]] = {}
    for result in results:
        key = None if result.recipe is None else result.recipe.file or result.source
        by_file.setdefault(key, []).append(result)
    groups: dict[str, list[Result]] = {}
    for file, members in by_file.items():
        heading = LOADED if file is None else members[0].data_name
        if heading in groups and file:
            heading += f" in {Path(file).parent.name}" if Path(file).parent.name else f" {len(groups) + 1}"
        groups.setdefault(heading, []).extend(members)
    return groups
