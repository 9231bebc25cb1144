"""Turn free text into counts of words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import Annotated

import numpy as np

from algorithms.core import Attribute, Dataset, Floats, KauriError, Option, Remedy, Run, Schema, require, wording
from algorithms.core.filter import Filter, FittedFilter
from algorithms.core.identifiers import has_words
from algorithms.core.positions import is_range
from algorithms.core.schema import distinct_names
from algorithms.core.texts import counting_words, is_prose

MOST_COUNTS = 250_000_000  # rows times words, which take 2 GB

# Python's \w leaves out accents that stand alone, and the vowel signs of Arabic, Hebrew and the scripts of South Asia.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])"
_WORD = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)*")


@dataclass(frozen=True, kw_only=True)
class Words(Filter):
    """Turn a text into one attribute for each word, which counts how often the word occurs.

    The words are chosen from the training rows. NaiveBayes(numeric="counts") suits the result.
    """

    aliases = ("StringToWordVector",)
    works_on = "text"

    most: Annotated[
        int,
        Option("How many words to keep for each text attribute. The most common words are kept.", low=1, high=50_000),
    ] = 1000
    counts: Annotated[
        bool, Option("Count each word. Without this, the value is 1 if the word occurs, and 0 if it does not.")
    ] = True
    lower_case: Annotated[bool, Option('Treat "Wheat" and "wheat" as the same word.', advanced=True)] = True
    numbers: Annotated[bool, Option("Treat numbers such as 1987 as words too.", advanced=True)] = False
    by_class: Annotated[
        bool,
        Option(
            "Take the most common words of each class, so that the words of a rare class are kept too.",
            advanced=True,
        ),
    ] = True

    @property
    def leak(self) -> str:
        return "has chosen its words by the class of every row" if self.by_class else ""

    def reads_target(self, schema: Schema) -> bool:
        return self.by_class and bool(schema.classes)

    def warn_of_leak(self, schema: Schema, run: Run) -> None:
        if self.reads_target(schema):
            super().warn_of_leak(schema, run)

    def carries_out(self, remedy: Remedy) -> bool:
        if self.attributes and not any(map(is_range, self.attributes)):
            return any(remedy.value == counting_words(name).value for name in self.attributes)
        return str(remedy.value).startswith(f"{self.type_name}(")

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_coded

    def chosen(self, schema: Schema) -> tuple[int, ...]:
        return super().chosen(schema) if self.attributes else self.texts(schema)

    def texts(self, schema: Schema) -> tuple[int, ...]:
        others = [index for index in range(len(schema)) if index != schema.target_index and schema[index].is_coded]
        if self.attributes and not any(map(is_range, self.attributes)):
            named = {schema.find(name) for name in self.attributes}
            return tuple(index for index in others if index in named)
        return tuple(index for index in others if _is_free_text(schema[index]))

    def _fit(self, data: Dataset, indices: tuple[int, ...], run: Run) -> "Vocabulary":
        if not indices:
            run.warn("Words found no attribute of free text. To use one with short texts, name it in attributes=[...].")
        words = tuple(self._commonest(data, index, run) for index in indices)
        return Vocabulary(data.schema.for_model, indices, words, self.counts, self.lower_case)

    def _commonest(self, data: Dataset, index: int, run: Run) -> tuple[str, ...]:
        """The classes take turns, each naming its next commonest word."""
        by_class = self.reads_target(data.schema)
        groups = data.target.tolist() if by_class else [0] * len(data)
        weights = (data.weights * data.usable() if by_class else data.weights).tolist()
        totals: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for text, rows in _rows_by_text(data, index):
            run.check()
            found = Counter(word for word in words_of(text, self.lower_case) if self.numbers or not word.isdecimal())
            for row in (row for row in rows if weights[row] > 0):
                total = totals[groups[row]]
                for word, times in found.items():
                    total[word] += times * weights[row]
        rankings = [_commonest_first(totals[group]) for group in sorted(totals)]
        in_turns = dict.fromkeys(word for turn in zip_longest(*rankings) for word in turn if word is not None)
        return tuple(sorted(islice(in_turns, self.most)))


def _commonest_first(totals: Mapping[str, float]) -> list[str]:
    return sorted(totals, key=lambda word: (-totals[word], word))


def _is_free_text(attribute: Attribute) -> bool:
    if attribute.identifier:
        return has_words(attribute)
    return attribute.kind == "string" or is_prose(attribute)


def words_of(text: str, lower_case: bool) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    return _WORD.findall(plain.lower() if lower_case else plain)


@dataclass(frozen=True, eq=False)
class Vocabulary(FittedFilter, tag="vocabulary"):
    indices: tuple[int, ...]
    words: tuple[tuple[str, ...], ...]  # for each text attribute
    counts: bool
    lower_case: bool

    def check(self) -> None:
        require(len(set(self.indices)) == len(self.indices) == len(self.words), "a list of words")
        for index in self.indices:
            require(0 <= index < len(self.schema) and index != self.schema.target_index, "a text attribute")
            require(self.schema[index].is_coded, "a text attribute")

    @cached_property
    def made(self) -> dict[int, list[Attribute]]:
        """For each text attribute, the attributes of its words."""
        made, taken = {}, list(self.schema.names)
        for index, words in zip(self.indices, self.words, strict=True):
            names = distinct_names((f"{self.schema[index].name}: {word}" for word in words), taken)
            made[index] = [Attribute(name, word=word) for name, word in zip(names, words, strict=True)]
            taken += names
        return made

    def apply(self, data: Dataset, run: Run) -> Dataset:
        """An identifier stays, so that its text is still shown beside the predictions."""
        cells = len(data) * sum(map(len, self.words))
        if cells > MOST_COUNTS:
            raise KauriError(
                f"Words would make {cells:,} counts, and the limit is {MOST_COUNTS:,}. "
                "Keep fewer words with most=..., or use fewer rows."
            )
        changes = {}
        for index, words in zip(self.indices, self.words, strict=True):
            kept = [(data.schema[index], data.columns[index])] if data.schema[index].identifier else []
            changes[index] = [*kept, *zip(self.made[index], self._counted(data, index, words, run), strict=True)]
        return data.spliced(changes)

    def _counted(self, data: Dataset, index: int, words: tuple[str, ...], run: Run) -> Floats:
        """Words by rows. A missing text has no words."""
        places, table = {word: place for place, word in enumerate(words)}, np.zeros((len(words), len(data)))
        for text, rows in _rows_by_text(data, index):
            run.check()
            found = Counter(places[word] for word in words_of(text, self.lower_case) if word in places)
            if found:
                table[np.ix_(list(found), rows)] = np.array(list(found.values()))[:, None] if self.counts else 1
        return table

    def sources(self, names: Collection[str]) -> set[str]:
        text_of = {word.name: self.schema[index].name for index, words in self.made.items() for word in words}
        return {text_of.get(name, name) for name in names}

    def summary(self) -> str:
        if not self.indices:
            return "no attribute of free text found"
        texts = wording.listing((self.schema[index].name for index in self.indices), 3)
        return f"{wording.count(sum(map(len, self.words)), 'word')} taken from {texts}"


def _rows_by_text(data: Dataset, index: int) -> Iterator[tuple[str, list[int]]]:
    rows_of: dict[int, list[int]] = {}
    for row, code in enumerate(data.columns[index].tolist()):
        if code >= 0:
            rows_of.setdefault(code, []).append(row)
    return ((data.schema[index].values[code], rows) for code, rows in rows_of.items())
