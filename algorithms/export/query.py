"""The values that an expression names before its answer. The first are the table's cells, as Kauri reads them."""

import re
import unicodedata
from collections import Counter

from algorithms.core import Attribute, KauriError, Schema, wording
from algorithms.core.kinds import parse_number
from algorithms.export import syntax
from algorithms.export.dialects import Dialect, Stage, Value
from algorithms.export.syntax import Lines

MOST_VALUES = 1600  # PostgreSQL takes 1,664 columns, and SQLite 2,000
MISSING = "'', '?', 'na', 'n/a', 'null', 'nan', '-nan', 'inf', '-inf', 'infinity', '-infinity'"
TRUTHS = (("true", "1", "t", "yes", "y"), ("false", "0", "f", "no", "n"))  # databases print the first two
FULL_DATE = "0000-00-00 00:00:00.000"


class Query:
    def __init__(self, schema: Schema, dialect: Dialect) -> None:
        self.dialect = dialect
        self._spellings = Counter(name.lower() for name in schema.names)
        self._names: dict[str, str] = {}
        self._cells: list[Value] = []
        self._inputs: list[Value] = []
        self._stages: list[Stage] = []

    def column(self, attribute: Attribute) -> str:
        """The name of its value: a double, a date in full, or a label as training spelt it. Missing is NULL."""
        if attribute.name not in self._names:
            self._names[attribute.name] = self._read(attribute)
        return self._names[attribute.name]

    def add_stage(self, numbers: dict[str, Lines]) -> None:
        self._stages.append([Value(name, lines) for name, lines in numbers.items()])

    def giving(self, answer: Lines) -> Lines:
        inputs = [*self._inputs, Value(syntax.ZERO, [self.dialect.zero])]
        stages = [stage for stage in (self._cells, inputs, *self._stages) if stage]
        if sum(map(len, stages)) > MOST_VALUES:
            raise KauriError(
                f"This model has too many columns and classes for SQL; the limit is {MOST_VALUES // 2 - 2} together. "
                "Score a file instead."
            )
        return self.dialect.with_values(stages, answer)

    def _read(self, attribute: Attribute) -> str:
        if self._spellings[attribute.name.lower()] > 1 and not self.dialect.names_have_case:
            raise KauriError(
                f"The name of the column {wording.quoted(attribute.name)} differs from another only in letter case, "
                "and only PostgreSQL can tell them apart. Rename one of them, and train the model again."
            )
        words = re.findall("[a-z0-9]+", attribute.name.lower())
        name = f"x{len(self._names) + 1}_{'_'.join(words)[:30]}"
        while name in self._spellings or f"{name}_text" in self._spellings:  # it would hide that column
            name += "_"
        column, cell = self.dialect.name(attribute.name), f"{name}_text"
        self._cells.append(Value(cell, [self.dialect.cell(column)], is_text=True))
        read = {"numeric": self._number, "date": self._date}.get(attribute.kind, self._label)
        self._inputs.append(Value(name, read(attribute, column, cell), is_text=attribute.kind != "numeric"))
        return name

    def _number(self, attribute: Attribute, column: str, cell: str) -> Lines:
        dialect = self.dialect
        branches = [(_is_missing(cell), "NULL"), (dialect.is_number(cell), dialect.number(column, cell))]
        branches += [(f"{cell} = 'true'", "1"), (f"{cell} = 'false'", "0")]
        return syntax.case(branches, self._failure(attribute, "should hold plain numbers", cell))

    def _date(self, attribute: Attribute, column: str, cell: str) -> Lines:
        """As text of one length, which sorts as the dates do."""
        dialect = self.dialect
        plain = dialect.joined(f"REPLACE({cell}, 't', ' ')", "'z'")  # the z marks the end
        for utc in ("+00:00z", "+00z", "z"):
            plain = f"REPLACE({plain}, '{utc}', '')"
        is_plain = f"{cell} LIKE '____-__-__%' AND {dialect.holds_only(f'SUBSTR({plain}, 11)', '0123456789:. ')}"
        padded = dialect.joined(plain, f"SUBSTR('{FULL_DATE}', LENGTH({plain}) + 1)")
        branches = [(_is_missing(cell), "NULL"), (is_plain, f"SUBSTR({padded}, 1, {len(FULL_DATE)})")]
        failure = self._failure(attribute, "should hold dates such as 2024-03-31 14:30:00", cell)
        return syntax.case([*branches, *dialect.zoned_date(cell)], dialect.as_text(failure))

    def _label(self, attribute: Attribute, column: str, cell: str) -> Lines:
        """In the order of `matching`: exactly, or without case and outer spaces, or as a number."""
        dialect, labels = self.dialect, attribute.values
        alike = Counter(map(_folded, labels))
        twins = [label for label in labels if alike[_folded(label)] > 1]
        branches = [(dialect.is_exactly(column, label), dialect.text(label)) for label in twins]
        is_boolean = all(any(word in truth for truth in TRUTHS) for word in alike)
        for label in labels:
            if alike[_folded(label)] == 1:
                branches.append((syntax.among(cell, self._spelt(label, is_boolean)), dialect.text(label)))
        numbers = {label: value for label in labels if abs(value := parse_number(label)) < 2**53}
        equal = Counter(numbers.values())
        by_number = [
            (f"{dialect.parsed(cell)} = {syntax.bound(value)}", dialect.text(label))
            for label, value in numbers.items()
            if equal[value] == 1
        ]
        if by_number:
            branches.append((dialect.is_number(cell), syntax.inline(syntax.case(by_number, "NULL"))))
        if dialect.absent_column_is_text:
            is_own_name = dialect.is_exactly(column, attribute.name)
            branches.append((is_own_name, dialect.as_text(self._failure(attribute, "should hold labels", cell))))
        return syntax.case(branches, dialect.as_text("NULL"))

    def _spelt(self, label: str, is_boolean: bool) -> list[str]:
        """What the cell may be. Not every database knows the case of letters outside ASCII."""
        word = label.strip()
        if is_boolean:
            (truth,) = (truth for truth in TRUTHS if _folded(label) in truth)
            return [self.dialect.text(each) for each in dict.fromkeys([_folded(label), *truth[:2]])]
        if word.isascii():
            return [self.dialect.text(word.lower())]
        cases = (word, word.lower(), word.upper(), word.capitalize(), word.title(), word.casefold())
        forms = (unicodedata.normalize(form, each) for form in ("NFC", "NFD") for each in cases)
        return [f"LOWER({self.dialect.text(each)})" for each in dict.fromkeys([word, *forms])]

    def _failure(self, attribute: Attribute, wanted: str, cell: str) -> str:
        message = self.dialect.text(syntax.printable(f"The column {attribute.name} {wanted}, but has: "))
        return self.dialect.failure(self.dialect.joined(message, cell))


def _is_missing(cell: str) -> str:
    return f"COALESCE({cell}, '') IN ({MISSING})"


def _folded(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()
