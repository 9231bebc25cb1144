"""Each row's largest reasons, as columns of a list."""

import numpy as np

from algorithms.core import Attribute, Field, Ints, wording
from algorithms.core.arrays import MISSING
from algorithms.inspection.reasons.rows import Reasons


class MainReasons:
    """Filled a part at a time, since each fold's model explains its own rows."""

    def __init__(self, rows: int, count: int, target: Attribute, label: str | None) -> None:
        """`label` is the class that the list is ranked by, if there is one."""
        self._only_raising = label is not None
        self._texts: dict[str, int] = {}  # with their codes
        self._codes = np.full((count, rows), MISSING, np.int32)
        self._effects = np.full((count, rows), np.nan)
        self._unit, self._suffix = 1, ""
        if target.kind == "date":
            self._unit, self._suffix = wording.MILLISECONDS_PER_DAY, " in days"
        elif target.is_coded:
            self._suffix = " on p(predicted)" if label is None else f" on p({label})"

    def add(self, places: Ints, found: Reasons) -> None:
        """An input that does not move the answer is no reason. In a ranked list, nor is one that lowers the rank."""
        schema = found.rows.schema
        sizes = np.maximum(found.amounts, 0) if self._only_raising else np.abs(found.amounts)
        largest = np.argsort(-sizes, axis=1, kind="stable")[:, : len(self._codes)]
        for rank, inputs in enumerate(largest.T):
            cells = np.arange(len(inputs)), inputs
            effects, counts = found.amounts[cells], sizes[cells] > 0
            for place in np.unique(inputs).tolist():
                index, rows = schema.index(found.attributes[place]), (inputs == place) & counts
                values, which = np.unique(found.rows.columns[index][rows], return_inverse=True)
                codes = np.array([self._code(schema[index], value) for value in values.tolist()], np.int32)
                self._codes[rank, places[rows]] = codes[which]
                self._effects[rank, places[rows]] = effects[rows] / self._unit

    def fields(self) -> list[Field]:
        texts, fields = tuple(self._texts), list[Field]()
        for rank, (codes, effects) in enumerate(zip(self._codes, self._effects, strict=True), 1):
            fields.append((Attribute(f"reason {rank}", "string", texts), codes))
            fields.append((Attribute(f"effect {rank}{self._suffix}"), effects))
        return fields

    def _code(self, attribute: Attribute, value: float) -> int:
        is_missing = value < 0 if attribute.is_coded else np.isnan(value)
        text = (
            f"{attribute.name} is missing"
            if is_missing
            else wording.equals(attribute.name, attribute.short_text(value))
        )
        return self._texts.setdefault(text, len(self._texts))
