"""Rules as text."""

from collections.abc import Sequence

from algorithms.core import Lazy, Schema, wording
from algorithms.learners.rules.rule import Rules


def outcome_text(rules: Rules, schema: Schema, rule: int) -> str:
    """`yes (5.0/1.0)`, with the weight covered and how much of it is wrong, or `12.5 (8.0)`."""
    figures = [rules.cover[rule]]
    if schema.classes and figures[0] - rules.hits[rule] > 1e-6:
        figures.append(figures[0] - rules.hits[rule])
    outcome = schema.classes[rules.classes[rule]] if schema.classes else wording.number(rules.outcomes[rule])
    return f"{outcome} ({'/'.join(map(wording.half_up, figures))})"


def record_text(rules: Rules, schema: Schema, rule: int) -> str:
    """The same in words."""
    if not schema.classes:
        return f"{wording.number(rules.outcomes[rule])}, from {wording.count(rules.cover[rule], 'row')}"
    return wording.record(schema.classes[rules.classes[rule]], rules.hits[rule], rules.cover[rule])


def rule_lines(rules: Rules, schema: Schema) -> Sequence[str]:
    sentences, target = rules.sentences(schema), schema.target.name
    return Lazy(len(rules), lambda r: f"{r + 1}. IF {sentences[r]} THEN {target} = {outcome_text(rules, schema, r)}")
