"""The terms of a short equation as a table."""

from algorithms.core import Column, Table
from algorithms.learners.functions.short_equation.model import EquationModel

EFFECT = "The standard deviation of what the term adds to the training rows."


def terms_table(model: EquationModel) -> Table:
    terms, classes = model.terms, model.schema.classes
    if len(classes) > 2:
        terms = tuple(sorted(terms, key=lambda term: term.output))
    columns = [
        Column("Coefficient", [term.coefficient for term in terms], "number"),
        Column("Term", [model.term_text(term) for term in terms]),
        Column("Effect", [term.effect for term in terms], "number", EFFECT),
        Column("A missing value counts as", [model.fills_text(term.factors) for term in terms]),
    ]
    if len(classes) > 2:
        columns.insert(0, Column("Class", [term.output for term in terms], labels=classes))
    total = "each class's score" if len(classes) > 2 else f"the {model.score_name(len(model.outputs) - 1)}"
    rule = f"Multiply each term by its coefficient. The sum is {total}."
    return Table("Equation", columns, " ".join([rule, *model.reading()]))
