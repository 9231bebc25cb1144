"""A model as one SQL expression, for scoring inside a database. One import here registers a family's writers."""

import algorithms.export.bayes_sql
import algorithms.export.boosting_sql
import algorithms.export.leaf_sql
import algorithms.export.linear_sql
import algorithms.export.network_sql
import algorithms.export.short_equation_sql
import algorithms.export.wrapper_sql  # noqa: F401
from algorithms.core import Model, Run, wording
from algorithms.core.run import resolve
from algorithms.export import syntax
from algorithms.export.columns import raw_sources
from algorithms.export.dialects import DEFAULT_DIALECT, dialect_named
from algorithms.export.query import Query
from algorithms.export.writing import Writing, answer_sql, learner_of

READING = (
    "The first steps read the columns as Kauri does. A label that training never saw counts as missing. "
    "A cell that should be a number or a date, but is not, stops the query with an error."
)
STANDARD = (
    'In SQLite that error is "integer overflow", also for a column that the table lacks. '
    "For MariaDB, export the model again in that dialect."
)


def to_sql(model: Model, run: Run | None = None, *, dialect: str = DEFAULT_DIALECT) -> str:
    """A model, with its filters and costs, as an expression that scores rows in a database."""
    run = resolve(run)
    query = Query(model.schema, dialect_named(dialect), run)
    writing = Writing(query, raw_sources(model.schema, query), run)
    body = "\n".join(query.giving(answer_sql(model, writing)))
    syntax.SqlAllowance().spend(body)
    schema, origin = model.schema, model.origin
    notes = [
        f"Predicts {wording.quoted(schema.target.name)}, by Kauri's {learner_of(model.inner)} from "
        f"{wording.count(origin.rows, 'row')} of {wording.quoted(origin.data or 'data')}.",
        f"Use it in {query.dialect.title} as: SELECT <this expression> AS prediction FROM <your table>",
        f"{READING} {STANDARD}" if dialect == DEFAULT_DIALECT else READING,
        *query.expectations,
        *dict.fromkeys(writing.notes),
    ]
    return "\n".join([*(line for note in notes for line in syntax.comment(note)), body, ""])
