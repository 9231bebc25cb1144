"""The values that an expression names before its answer. The first are the table's cells, as Kauri reads them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from algorithms.core import Attribute, KauriError, Run, Schema, wording
from algorithms.core.kinds import parse_number, spelling_key
from algorithms.export import styles, syntax
from algorithms.export.dialects import SqlDialect, Stage, Value
from algorithms.export.syntax import Lines

MOST_VALUES = 1600  # PostgreSQL takes 1,664 columns, and SQLite 2,000
MOST_STAGES = 60  # MariaDB joins 61 tables
MISSING = "'', '?', 'na', 'n/a', 'null', 'nan', '-nan', 'inf', '-inf', 'infinity', '-infinity'"
TRUTHS = (("true", "1", "t", "yes", "y"), ("false", "0", "f", "no", "n"))  # databases print the first two
FULL_DATE = "0000-00-00 00:00:00.000"


class Query:
    def __init__(self, schema: Schema, dialect: SqlDialect, run: Run) -> None:
        self.dialect, self._run = dialect, run
        self.expectations: list[str] = []
        self._spellings = Counter(attribute.original_name.lower() for attribute in schema.attributes)
        self._names: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._cells: list[Value] = []
        self._inputs: list[Value] = []
        self._checked: list[Value] = []
        self._derived: list[list[Value]] = []  # the stages of formulas
        self._derived_names: dict[str, str] = {}  # by expression
        self._derived_stages: dict[str, int] = {}  # by name
        self._stages: list[Stage] = []

    def column(self, attribute: Attribute) -> str:
        """The name of its value: a double, a date in full, or a label as training spelt it. Missing is NULL."""
        if attribute.name not in self._names:
            self._names[attribute.name] = self._read(attribute)
        return self._names[attribute.name]

    def derive(self, expression: str, is_text: bool) -> str:
        """The name of a value that is worked out from columns and other such values, as early as it can be."""
        if expression not in self._derived_names:
            needed = re.findall("formula_[0-9]+", expression)
            stage = 1 + max((self._derived_stages.get(name, -1) for name in needed), default=-1)
            name = self._derived_names[expression] = f"formula_{len(self._derived_names) + 1}"
            self._derived_stages[name] = stage
            if stage == len(self._derived):
                self._derived.append([])
            self._derived[stage].append(Value(name, [expression], is_text))
        return self._derived_names[expression]

    def add_stage(self, numbers: dict[str, Lines]) -> None:
        self._stages.append([Value(name, lines) for name, lines in numbers.items()])

    def named(self, stem: str, numbers: Sequence[Lines]) -> list[str]:
        """Work these out once for a row. Their names are new, however many models use the same stem."""
        first = self._counts[stem] + 1
        self._counts[stem] += len(numbers)
        names = [f"{stem}_no{number}" for number in range(first, first + len(numbers))]
        self.add_stage(dict(zip(names, numbers, strict=True)))
        return names

    def giving(self, answer: Lines) -> Lines:
        inputs = [*self._inputs, Value(syntax.ZERO, [self.dialect.zero])]
        stages = [stage for stage in (self._cells, inputs, self._checked, *self._derived, *self._stages) if stage]
        if sum(map(len, stages)) > MOST_VALUES:
            raise KauriError(
                "This model has too many columns and classes for SQL. "
                f"The limit is about {round(MOST_VALUES // 3, -2)} together. Score a file instead."
            )
        if len(stages) > MOST_STAGES:
            raise KauriError(
                f"The SQL for this model would exceed the limit of {MOST_STAGES} steps. Use fewer members, or score a "
                "file instead."
            )
        return self.dialect.with_values(stages, answer)

    def _read(self, attribute: Attribute) -> str:
        if self._spellings[attribute.original_name.lower()] > 1 and not self.dialect.names_have_case:
            raise KauriError(
                f"The name of the column {wording.quoted(attribute.name)} differs from another only in letter case, "
                "and only PostgreSQL can tell them apart. Rename one of them, and train the model again."
            )
        words = re.findall("[a-z0-9]+", attribute.name.lower())
        name = f"x{len(self._names) + 1}_{'_'.join(words)[:30]}"
        # A value must not hide a column of the same name.
        while any(name + ending in self._spellings for ending in ("", "_text", "_text_key", "_plain")):
            name += "_"
        column, cell = self.dialect.name(attribute.original_name), f"{name}_text"
        self._cells.append(Value(cell, [self.dialect.cell(column)], is_text=True))
        read = {"numeric": self._number, "date": self._date, "string": self._text}.get(attribute.kind, self._label)
        lines, is_text, plain = read(attribute, column, cell), attribute.kind != "numeric", f"{name}_plain"
        if checks := self._checks(attribute, cell, plain):
            self._inputs.append(Value(plain, lines, is_text))
            self._checked.append(Value(name, syntax.case(checks, plain), is_text))
        else:
            self._inputs.append(Value(name, lines, is_text))
        if attribute.renamed_from:
            old, new = wording.quoted(attribute.renamed_from), wording.quoted(attribute.name)
            self.expectations.append(f"It reads the column {old}, which was renamed to {new} for training.")
        if expectation := styles.expectation(attribute):
            self.expectations.append(expectation)
        return name

    def _checks(self, attribute: Attribute, cell: str, plain: str) -> list[tuple[str, str]]:
        """The branches for values that the column's style gives another meaning."""
        if attribute.is_coded:
            return []
        checks = []
        if codes := styles.missing_codes(attribute, self._run):
            checks.append((syntax.among(plain, codes), "NULL"))
        for guard in styles.guards(attribute, self.dialect, cell, plain):
            checks.append((guard.test, self._failure(attribute, guard.wanted, cell)))
        return checks

    def _number(self, attribute: Attribute, column: str, cell: str) -> Lines:
        dialect = self.dialect
        branches = [
            (self._is_missing(attribute, cell), "NULL"),
            (dialect.is_number(cell), dialect.number(column, cell)),
        ]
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
        in_full = f"SUBSTR({padded}, 1, {len(FULL_DATE)})"
        branches = [(self._is_missing(attribute, cell), "NULL"), (is_plain, in_full)]
        failure = self._failure(attribute, "should hold dates such as 2024-03-31 14:30:00", cell)
        return syntax.case([*branches, *dialect.zoned_date(cell)], failure)

    def _text(self, attribute: Attribute, column: str, cell: str) -> Lines:
        """Free text, for a formula."""
        branches = [(self._is_missing(attribute, cell), "NULL"), *self._absence(attribute, column, cell)]
        return syntax.case(branches, f"TRIM({self.dialect.whole_text(column)})")

    def _absence(self, attribute: Attribute, column: str, cell: str) -> list[tuple[str, str]]:
        if not self.dialect.absent_column_is_text:
            return []
        failure = self._failure(attribute, "should hold labels", cell)
        return [(self.dialect.is_exactly(column, attribute.original_name), failure)]

    def _label(self, attribute: Attribute, column: str, cell: str) -> Lines:
        """In the order of `label_places`: exactly, without case and outer spaces, by spelling, and as a number."""
        dialect, labels = self.dialect, attribute.values
        key = f"{cell}_key"
        self._cells.append(Value(key, [self._spelling_key(dialect.cell(column))], is_text=True))
        folds, keys = Counter(map(_folded, labels)), Counter(map(spelling_key, labels))
        is_boolean = all(any(word in truth for truth in TRUTHS) for word in keys)
        exact, folded, spelt = [], [], []
        for label in labels:
            if folds[_folded(label)] > 1 or not label.isprintable():
                exact.append((dialect.is_exactly(column, label), dialect.text(label)))
            if keys[spelling_key(label)] == 1:
                options = self._cases(" ".join(label.split()).removesuffix("."))
                if is_boolean:
                    options += [
                        dialect.text(word) for truth in TRUTHS if spelling_key(label) in truth for word in truth[:2]
                    ]
                spelt.append((syntax.among(key, list(dict.fromkeys(options))), dialect.text(label)))
            elif folds[_folded(label)] == 1:
                folded.append((syntax.among(cell, self._cases(label.strip())), dialect.text(label)))
        marked = [(dialect.is_exactly(column, mark), "NULL") for mark in attribute.style.missing]
        branches = [*marked, *exact, *folded, *spelt, *self._by_number(labels, cell)]
        return syntax.case([*branches, *self._absence(attribute, column, cell)], dialect.as_text("NULL"))

    def _spelling_key(self, cell: str) -> str:
        """With single spaces, and without a final point. The pieces in braces only mark places."""
        key = self.dialect.joined(cell, "'{end}'")
        tidying = [
            ("\t", " "),
            ("\xa0", " "),
            (" ", "{~~}"),
            ("~}{~", ""),
            ("{~~}", " "),
            (".{end}", ""),
            ("{end}", ""),
        ]
        for old, new in tidying:
            key = f"REPLACE({key}, {self.dialect.text(old)}, '{new}')"
        return key

    def _cases(self, word: str) -> list[str]:
        """What it may be after LOWER. Not every database knows the case of letters outside ASCII."""
        if word.isascii():
            return [self.dialect.text(word.lower())]
        cases = (word, word.lower(), word.upper(), word.capitalize(), word.title(), word.casefold())
        forms = (unicodedata.normalize(form, each) for form in ("NFC", "NFD", "NFKC") for each in cases)
        return [f"LOWER({self.dialect.text(each)})" for each in dict.fromkeys([word, *forms])]

    def _by_number(self, labels: Sequence[str], cell: str) -> list[tuple[str, str]]:
        numbers = {label: value for label in labels if abs(value := parse_number(label)) < 2**53}
        equal = Counter(numbers.values())
        branches = [
            (f"{self.dialect.parsed(cell)} = {syntax.bound(value)}", self.dialect.text(label))
            for label, value in numbers.items()
            if equal[value] == 1
        ]
        return [(self.dialect.is_number(cell), syntax.inline(syntax.case(branches, "NULL")))] if branches else []

    def _failure(self, attribute: Attribute, wanted: str, cell: str) -> str:
        message = self.dialect.text(syntax.printable(f"The column {attribute.original_name} {wanted}, but has: "))
        failure = self.dialect.failure(self.dialect.joined(message, cell))
        return failure if attribute.kind == "numeric" else self.dialect.as_text(failure)

    def _is_missing(self, attribute: Attribute, cell: str) -> str:
        marks = [option for mark in attribute.style.missing for option in self._cases(mark)]
        return f"COALESCE({cell}, '') IN ({', '.join([MISSING, *marks])})"


def _folded(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()
