"""A model that guesses one input from the others."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core import Dataset, Floats, KauriError, Learner, Model, Run, Stored, require, wording


@dataclass(frozen=True, eq=False)
class ValueModel(Stored, tag="value-model"):
    model: Model
    draws: bool
    predicted: Floats  # to draw a number: the model's answers for the training rows, rising,
    donors: Floats  # and those rows' own values

    @staticmethod
    def fit(data: Dataset, index: int, learner: Learner, usual: Learner, draws: bool, run: Run) -> "ValueModel | None":
        """None if there is nothing to learn from. The data's own target is left out."""
        attribute, schema = data.schema[index], data.schema
        hidden = [i for i in range(len(schema)) if i not in schema.inputs]
        table = data.with_fields({index: (replace(attribute, settled=True), data.columns[index])})
        table = table.with_target(index).without(hidden).take(data.known(index) & (data.weights > 0))
        if not len(table) or not table.schema.inputs:
            return None
        if table.schema.task not in learner.tasks():
            run.warn(f"Impute: {learner.name} does not suit {attribute.kind} attributes, so {usual.name} fills those.")
            learner = usual
        try:
            model = learner.fit(table, run.part(quiet=True))
        except KauriError as error:
            run.warn(
                f"Impute fills {wording.quoted(attribute.name)} with its mode or mean, because no model could be "
                f"trained: {error}"
            )
            return None
        if not draws or attribute.is_nominal:
            return ValueModel(model, draws, np.empty(0), np.empty(0))
        predicted = model.decide(table, run.part(0, quiet=True))
        order = np.argsort(predicted, kind="stable")
        return ValueModel(model, draws, predicted[order], table.target[order])

    def check(self) -> None:
        require(self.predicted.ndim == 1 and self.predicted.shape == self.donors.shape, "the donors")
        require(len(self.donors) or not self.draws or self.model.schema.task == "class", "the donors")

    @property
    def keeps_rows(self) -> bool:
        return bool(len(self.donors)) or self.model.keeps_rows

    def sources(self) -> set[str]:
        """A draw is seeded by all the row's inputs."""
        return {self.model.schema[i].name for i in (self.model.schema.inputs if self.draws else self.model.uses())}

    def guess(self, rows: Dataset, run: Run) -> Floats:
        """Codes or numbers; NaN where the model does not know."""
        target = self.model.schema.target
        if not self.draws:
            decisions = np.asarray(self.model.decide(rows, run), np.float64)
            if target.is_coded:
                return np.where(decisions < 0, np.nan, decisions)
            return decisions.round() if target.kind == "date" else decisions
        scores, chances = self.model.score(rows, run), self._chances(rows)
        if target.is_coded:
            passed = (scores.cumsum(axis=1) <= chances[:, None]).sum(axis=1)
            return np.asarray(np.minimum(passed, scores.shape[1] - 1), np.float64)
        # The rows of a leaf share one prediction. Between two, the nearer lends its value.
        above = np.minimum(np.searchsorted(self.predicted, scores[:, 0]), len(self.predicted) - 1)
        low, high = self.predicted[np.maximum(above - 1, 0)], self.predicted[above]
        nearest = np.where(scores[:, 0] - low < high - scores[:, 0], low, high)
        first, end = np.searchsorted(self.predicted, nearest), np.searchsorted(self.predicted, nearest, "right")
        return self.donors.take(first + (chances * (end - first)).astype(np.intp), mode="clip")

    def _chances(self, rows: Dataset) -> Floats:
        """From 0 to 1, by a hash of each row, so that its fill does not depend on its place in a file."""
        state = np.full(len(rows), self.model.origin.seed % 2**64, np.uint64)
        for name in sorted(self.sources()):
            state ^= (np.nan_to_num(rows.numbers(rows.schema.index(name)), nan=np.pi) + 0.0).view(np.uint64)
            for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):  # SplitMix64's mixer
                state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
        return np.asarray((state >> np.uint64(11)) / 2**53, np.float64)
