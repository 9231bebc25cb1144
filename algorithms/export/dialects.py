"""All that differs between databases: quoting, reading a cell, stopping a query, and naming values."""

from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.core import KauriError, wording
from algorithms.export import syntax
from algorithms.export.syntax import Lines

NUMBER_PATTERN = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]+)?$"
ZONE_PATTERN = "^[0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9:.]+ ?[+-][0-9:]+$"
DIGITS = "0123456789"
IS_SQLITE = "CAST(1 = 1 AS TEXT) = '1'"  # the others print true
SPACES = "\t\n\r \xa0\u3000"


@dataclass(frozen=True)
class Value:
    """An expression that is worked out once for a row, and then used by its name."""

    name: str
    lines: Lines
    is_text: bool = False


Stage = Sequence[Value]  # each may use those of earlier stages


class SqlDialect:
    """What SQLite, DuckDB and PostgreSQL all accept. A `column` is a quoted name, and a `cell` is its `cell()`."""

    title = "SQLite, DuckDB or PostgreSQL"
    zero = "CAST(0 AS DOUBLE PRECISION)"
    names_have_case = False
    absent_column_is_text = True  # as SQLite reads "name"
    stage_ending: tuple[str, ...] = ("LIMIT 1",)  # or each value's expression is pasted wherever its name stands

    def name(self, column: str) -> str:
        return syntax.quoted(column, '"')

    def text(self, label: str) -> str:
        return syntax.quoted(label, "'")

    def whole_text(self, column: str) -> str:
        return f"CAST({column} AS TEXT)"

    def is_exactly(self, column: str, label: str) -> str:
        """REPLACE heeds no collation, so letter case and spaces count."""
        text = self.whole_text(column)
        return f"LENGTH({text}) = LENGTH({self.text(label)}) AND LENGTH(REPLACE({text}, {self.text(label)}, '')) = 0"

    def cell(self, column: str) -> str:
        """As text in lower case, without outer spaces."""
        return f"LOWER(TRIM({self.whole_text(column)}, {self._spaces()}))"

    def _spaces(self) -> str:
        return "' \t\xa0\u3000'"

    def as_text(self, value: str) -> str:
        return f"CAST({value} AS TEXT)"

    def letters(self, text: str) -> str:
        return f"LENGTH({text})"

    def holds_only(self, text: str, letters: str) -> str:
        return f"LTRIM({text}, '{letters}') = ''"

    def is_number(self, cell: str) -> str:
        """Past its sign and digits, a number has at most a point and then an exponent."""
        shape = f"LTRIM(LTRIM(LTRIM(LTRIM({cell}, '+-'), '{DIGITS}'), '.'), '{DIGITS}')"
        ends_well = f"RTRIM({shape}, '{DIGITS}') IN ('', 'e', 'e+', 'e-')"
        return (
            f"{ends_well} AND LTRIM({cell}, '+-.') NOT LIKE 'e%' AND RTRIM({cell}, '.') <> RTRIM({cell}, '.{DIGITS}')"
        )

    def is_text(self, column: str) -> str:
        """Whether a number is stored as text. SQLite sorts numbers before all text, once COALESCE hides the type."""
        return syntax.either(IS_SQLITE, f"COALESCE({column}, {column}) >= '\t0'", _keeps_a_space(column))

    def parsed(self, cell: str) -> str:
        return f"CAST({cell} AS DOUBLE PRECISION)"

    def number(self, column: str, cell: str) -> str:
        """By way of its text, a single-precision 0.6 is 0.6. But SQLite prints too few digits."""
        direct = f"{IS_SQLITE} AND {cell} = LOWER({self.whole_text(column)})"
        return syntax.either(direct, self.parsed(column), self.parsed(cell))

    def zoned_date(self, cell: str) -> list[tuple[str, str]]:
        """The test for a date with an offset, and its text in UTC; nothing if the database cannot work that out."""
        return []

    def joined(self, *texts: str) -> str:
        return f"({' || '.join(texts)})"

    def failure(self, message: str) -> str:
        """A number that stops the query. SQLite casts any text to 0, but then overflows."""
        return f"ABS(CAST({message} AS BIGINT) - 9223372036854775807 - 1)"

    def with_values(self, stages: Sequence[Stage], answer: Lines) -> Lines:
        """One expression, in which `answer` may use the values' names."""
        lines = ["(WITH"]
        for number, stage in enumerate(stages, 1):
            named = [[*value.lines[:-1], f"{value.lines[-1]} AS {value.name}"] for value in stage]
            if number == 1:
                query = ["SELECT", *syntax.indented(syntax.listed(named))]
            else:
                query = ["SELECT *,", *syntax.indented(syntax.listed(named)), f"FROM step_{number - 1}"]
            closing = ")," if number < len(stages) else ")"
            lines += [f"step_{number} AS (", *syntax.indented([*query, *self.stage_ending]), closing]
        return [
            *lines,
            "SELECT",
            *syntax.indented(answer),
            " ".join([f"FROM step_{len(stages)}", *self.stage_ending]) + ")",
        ]


def _keeps_a_space(column: str) -> str:
    """The literal takes the type of the column, and only text keeps its space."""
    return f"LENGTH(CAST(COALESCE(NULLIF({column}, {column}), ' 1') AS TEXT)) = 2"


class SQLite(SqlDialect):
    title = "SQLite"
    absent_column_is_text = False

    def name(self, column: str) -> str:
        return syntax.quoted(column, "`")

    def _spaces(self) -> str:
        return f"CHAR({', '.join(str(ord(space)) for space in SPACES)})"

    def is_number(self, cell: str) -> str:
        """Text that is compared with a number is converted only if all of it is a number."""
        return f"CAST({cell} AS REAL) = {cell}"

    def is_text(self, column: str) -> str:
        return f"TYPEOF({column}) = 'text'"

    def number(self, column: str, cell: str) -> str:
        return f"CAST(CASE TYPEOF({column}) WHEN 'text' THEN {cell} ELSE {column} END AS REAL)"

    def zoned_date(self, cell: str) -> list[tuple[str, str]]:
        moment = f"STRFTIME('%Y-%m-%d %H:%M:%f', UPPER({cell}))"
        return [(f"{cell} LIKE '____-__-__%' AND {moment} IS NOT NULL", moment)]

    def failure(self, message: str) -> str:
        return f"JSON_EXTRACT('0', {message})"


class _LikePostgreSQL(SqlDialect):
    absent_column_is_text = False

    def _spaces(self) -> str:
        return "E' \\t\\n\\r\xa0\u3000'"

    def is_number(self, cell: str) -> str:
        return f"{cell} ~ '{NUMBER_PATTERN}'"

    def number(self, column: str, cell: str) -> str:
        return self.parsed(cell)

    def is_text(self, column: str) -> str:
        return _keeps_a_space(column)


class PostgreSQL(_LikePostgreSQL):
    title = "PostgreSQL"
    names_have_case = True

    def text(self, label: str) -> str:
        """The form with E means the same under every setting."""
        if "\\" in label:
            return "E" + super().text(label.replace("\\", "\\\\"))
        return super().text(label)

    def whole_text(self, column: str) -> str:
        return f'CAST({column} AS TEXT) COLLATE "default"'

    def zoned_date(self, cell: str) -> list[tuple[str, str]]:
        moment = f"CAST(UPPER({cell}) AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"
        return [(f"{cell} ~ '{ZONE_PATTERN}'", f"TO_CHAR({moment}, 'YYYY-MM-DD HH24:MI:SS.MS')")]

    def failure(self, message: str) -> str:
        return f"CAST({message} AS INTEGER)"


class DuckDB(_LikePostgreSQL):
    title = "DuckDB"
    stage_ending = ()

    def whole_text(self, column: str) -> str:
        return f'CAST({column} AS TEXT) COLLATE "C"'

    def zoned_date(self, cell: str) -> list[tuple[str, str]]:
        moment = f"MAKE_TIMESTAMP(EPOCH_US(CAST(UPPER({cell}) AS TIMESTAMPTZ)))"
        return [(f"{cell} ~ '{ZONE_PATTERN}'", f"STRFTIME({moment}, '%Y-%m-%d %H:%M:%S.%g')")]

    def failure(self, message: str) -> str:
        return f"CAST(ERROR({message}) AS INTEGER)"


class MariaDB(SqlDialect):
    title = "MariaDB"
    zero = "0e0"
    absent_column_is_text = False

    def name(self, column: str) -> str:
        return syntax.quoted(column, "`")

    def text(self, label: str) -> str:
        """What a backslash means depends on the server's mode, and the client drops carriage returns."""
        if "\\" in label or not label.isprintable():
            return f"_utf8mb4 X'{label.encode().hex()}'"
        return super().text(label) if label.isascii() else f"_utf8mb4{super().text(label)}"

    def whole_text(self, column: str) -> str:
        return f"CONVERT({column} USING utf8mb4) COLLATE utf8mb4_nopad_bin"

    def cell(self, column: str) -> str:
        return f"LOWER(REGEXP_REPLACE({self.whole_text(column)}, '^[[:space:]]+|[[:space:]]+$', ''))"

    def as_text(self, value: str) -> str:
        return f"CONVERT({value} USING utf8mb4)"

    def letters(self, text: str) -> str:
        return f"CHAR_LENGTH({text})"

    def holds_only(self, text: str, letters: str) -> str:
        return f"{text} REGEXP '^[{letters}]*$'"

    def is_number(self, cell: str) -> str:
        return f"{cell} REGEXP '{NUMBER_PATTERN}'"

    def is_text(self, column: str) -> str:
        return f"CHARSET({column}) <> 'binary'"

    def parsed(self, cell: str) -> str:
        return f"CAST({cell} AS DOUBLE)"

    def number(self, column: str, cell: str) -> str:
        """A FLOAT prints only six digits, so this seeks the fewest that give the same FLOAT."""
        stored, printed = self.parsed(column), self.parsed(cell)
        longer = [f"ROUND({stored}, {digits} - 1 - FLOOR(LOG10(ABS({stored}))))" for digits in (7, 8, 9)]
        fitting = [(f"CAST({each} AS FLOAT) = {stored}", each) for each in (printed, *longer)]
        is_exact = f"{self.is_text(column)} OR {stored} = {printed}"
        return syntax.inline(syntax.case([(is_exact, printed), *fitting], stored))

    def zoned_date(self, cell: str) -> list[tuple[str, str]]:
        moment = f"CONVERT_TZ(UPPER(LEFT({cell}, LENGTH({cell}) - 6)), RIGHT({cell}, 6), '+00:00')"
        test = f"{cell} REGEXP '{ZONE_PATTERN}' AND {cell} REGEXP '[+-]..:..$' AND {moment} IS NOT NULL"
        return [(test, f"LEFT(DATE_FORMAT({moment}, '%Y-%m-%d %H:%i:%s.%f'), 23)")]

    def joined(self, *texts: str) -> str:
        return f"CONCAT({', '.join(texts)})"

    def failure(self, message: str) -> str:
        """The error of an overflow quotes the expression, and with it the message."""
        return f"EXP(LENGTH({message}) * 1000)"

    def with_values(self, stages: Sequence[Stage], answer: Lines) -> Lines:
        """Here a subquery in FROM cannot see the outer row, but JSON_TABLE can."""
        tables = []
        for number, stage in enumerate(stages, 1):
            values = syntax.listed([value.lines for value in stage])
            columns = syntax.listed([[self._declaration(value, place)] for place, value in enumerate(stage)])
            opening, middle, closing = "JSON_TABLE(JSON_ARRAY(", "), '$' COLUMNS (", f")) AS step_{number}"
            tables.append([opening, *syntax.indented(values), middle, *syntax.indented(columns), closing])
        # RAND turns off the cache of subqueries, which takes rows that differ only in letter case for the same.
        return ["(SELECT", *syntax.indented(answer), "FROM", *syntax.listed(tables), "WHERE RAND() >= 0)"]

    def _declaration(self, value: Value, place: int) -> str:
        kind = "TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin" if value.is_text else "DOUBLE"
        return f"{value.name} {kind} PATH '$[{place}]'"


DEFAULT_DIALECT = "standard"
DIALECTS: dict[str, SqlDialect] = {
    "sqlite": SQLite(),
    "duckdb": DuckDB(),
    "postgresql": PostgreSQL(),
    "mariadb": MariaDB(),
    DEFAULT_DIALECT: SqlDialect(),
}


def dialect_named(name: str) -> SqlDialect:
    if name not in DIALECTS:
        raise KauriError(f"There is no SQL dialect {wording.quoted(name)}. Choose one of {', '.join(DIALECTS)}.")
    return DIALECTS[name]
