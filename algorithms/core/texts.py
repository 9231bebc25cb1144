"""Columns of free text, which a model learns from only through their words."""

from algorithms.core.options import write_value
from algorithms.core.remedies import Remedy
from algorithms.core.schema import Attribute

MOST_JUDGED = 200  # texts
FEWEST_TEXTS = 20  # fewer are the labels of categories, however long they are
FEWEST_WORDS = 3  # in the average text; names and codes have fewer


def is_prose(attribute: Attribute) -> bool:
    """Whether it has many different cells, of several words each."""
    if len(attribute.values) < FEWEST_TEXTS:
        return False
    some = attribute.values[:: 1 + len(attribute.values) // MOST_JUDGED]
    return sum(len(text.split()) for text in some) >= FEWEST_WORDS * len(some)


def counting_words(name: str) -> Remedy:
    return Remedy("learn from its words", "step", f"Words(attributes=[{write_value(name)}])")
