"""What helps while a formula is typed: what could come next, and what it gives."""

import re

from algorithms.core import Dataset, Schema, wording
from algorithms.filters.formulas.operations import USAGES
from algorithms.filters.formulas.parsing import written_name
from workbench.state.completion import MOST_OFFERS

VALUES_SHOWN = 6

_PIECE = re.compile(r"""\[(?:[^]]|]])*+]?|`[^`]*`?|"[^"]*"?|'[^']*'?|[\w.]+""")


def formula_completions(before: str, schema: Schema) -> tuple[int, list[str]]:
    """Where the word before the cursor starts, and the names and functions that begin with it, or else contain it."""
    last = next((piece for piece in _PIECE.finditer(before) if piece.end() == len(before)), None)
    if last is None or not re.fullmatch(r"\[[^]]*|[^\W\d][\w.]*", last.group()):
        return len(before), []
    typed = last.group().removeprefix("[").casefold()
    readable = (a for a in schema.attributes if a.name != schema.target_name and (a.is_coded or not a.identifier))
    offers = {attribute.name: written_name(attribute.name) for attribute in readable}
    fitting = [offer for name, offer in offers.items() if name.casefold().startswith(typed)]
    if not last.group().startswith("["):
        fitting += [f"{word}()" for word in USAGES if word.startswith(typed)]
    if len(typed) > 2 and typed not in ("and", "not"):
        fitting += [offer for name, offer in offers.items() if name.casefold().find(typed) > 0]
    return last.start(), [offer for offer in fitting if offer != last.group()][:MOST_OFFERS]


def first_values(data: Dataset, name: str) -> str:
    index = data.schema.index(name)
    attribute, missing = data.schema[index], int((~data.known(index)).sum())
    cells = (wording.shorten(attribute.brief(value), 24) for value in data.columns[index][:VALUES_SHOWN].tolist())
    gaps = f"It is missing in {missing:,} of {wording.count(len(data), 'row')}." if missing else "No value is missing."
    return f"The first rows get {', '.join(cells)}. {gaps}"
