"""A support vector machine that predicts, and tells where a row lies against its margins."""

from dataclasses import dataclass

import numpy as np

from algorithms.core import Bools, Dataset, Explanation, Floats, Run, Term, require, require_shape, wording
from algorithms.learners.functions.scaled import ScaledModel
from algorithms.learners.functions.svm.machine import (
    KernelMachine,
    LinearMachine,
    Machine,
    SvmKernel,
    coupled,
    leads_of,
    pairs_of,
)

ON_MARGIN = 2e-3  # the solver places a row on the margin no more exactly than this
MOST_PAIRS_PRINTED = 10


@dataclass(frozen=True, eq=False)
class SvmModel(ScaledModel, tag="svm"):
    machine: Machine
    average: Floats  # the scaled inputs of the average training row
    slope: float  # times a pair's output, gives the log odds within that pair
    epsilon: float  # for a number: half the width of the tube, scaled as the target is

    def check(self) -> None:
        super().check()
        self.machine.check_against(self.encoder.width, len(self.seen))
        require_shape(self.average, (self.encoder.width,), "the average row")
        require(0 < self.slope < np.inf and 0 <= self.epsilon < np.inf, "the slope or the tube")

    @property
    def keeps_rows(self) -> bool:
        return isinstance(self.machine, KernelMachine)

    @property
    def rows_at_a_time(self) -> int:
        vectors = len(self.machine.vectors) if isinstance(self.machine, KernelMachine) else 0
        return max(2**20 // (vectors + self.encoder.width + len(self.seen) ** 2 + 1), 1)

    @property
    def output_names(self) -> list[str]:
        names = self.seen_names
        if not names:
            return [self.schema.target.name]
        return [f"{names[first]} against {names[second]}" for first, second in pairs_of(len(names))]

    @property
    def tube(self) -> float:
        """The largest error that costs nothing, in the target's unit."""
        return self.epsilon * self.scale

    def class_margins(self, data: Dataset, run: Run) -> Floats:
        """Rows by seen classes: the output for the class against its closest rival. It is 1 on its margin."""
        classes = len(self.seen)
        margins = np.empty((len(data), classes))
        for block in run.blocks(len(data), self.rows_at_a_time):
            leads = leads_of(self.machine.outputs(self.scaled(data, block)), classes)
            margins[block] = np.where(np.eye(classes, dtype=bool), np.inf, leads).min(axis=2)
        return margins

    def placed(self, training: Dataset, run: Run) -> tuple[Floats, Bools]:
        """Each row's margin for its own class, or its error for a number; and whether it is a support vector."""
        if not self.schema.classes:
            errors = training.target - self._predict(training, run)[:, 0]
            return errors, np.abs(errors) >= self.tube - ON_MARGIN * self.scale
        own = training.target[:, None] == self.seen
        margins = np.where(own, self.class_margins(training, run), -np.inf).max(axis=1)
        return margins, margins <= 1 + ON_MARGIN

    def _scaled_scores(self, inputs: Floats) -> Floats:
        outputs = self.machine.outputs(inputs)
        return coupled(leads_of(outputs, len(self.seen)), self.slope) if self.schema.classes else outputs

    def _explain(self, case: Dataset, run: Run) -> Explanation:
        machine, classes = self.machine, self.schema.classes
        if not isinstance(machine, LinearMachine) or len(machine.intercepts) != 1:
            return super()._explain(case, run)
        if classes:
            unit, start = np.zeros(len(classes)), np.full(len(classes), -np.inf)
            unit[self.seen], start[self.seen] = (self.slope / 2, -self.slope / 2), 0
        else:
            unit, start = np.array([self.scale]), np.array([self.centre])
        moves = (self.scaled(case)[0] - self.average) * machine.weights[:, 0]
        by_attribute = np.bincount(self.encoder.attributes, moves, len(self.schema))
        terms = [Term("The average row", start + unit * machine.outputs(self.average)[0])]
        for index in sorted(self.uses(), key=lambda index: -abs(by_attribute[index])):
            attribute = self.schema[index]
            label = wording.equals(attribute.name, attribute.brief(case.columns[index][0]))
            terms.append(Term(label, unit * by_attribute[index]))
        headline = "Each value moves the prediction away from that of the average row."
        return Explanation(headline, self.outputs, terms, "logs" if classes else "sum")

    def describe(self) -> str:
        machine, parts = self.machine, ["Support vector machine"]
        if len(self.seen) == 1:
            return f"{parts[0]}\n\nEvery training row is {self.seen_names[0]}."
        if isinstance(machine, KernelMachine):
            parts.append(f"{machine.kernel.text()}\nIt keeps {wording.count(len(machine.vectors), 'support vector')}.")
        elif isinstance(machine, LinearMachine):
            parts += [SvmKernel("linear").text(), self._weights_text(machine)]
            if machine.squared:
                parts.append("It was trained by liblinear, which squares each row's penalty.")
        return "\n\n".join([*parts, self.output_text()])

    def output_text(self) -> str:
        if self.schema.classes:
            return (
                "An output above 0 favours the first class of its pair. The log odds within the pair are "
                f"{wording.number(self.slope)} × the output."
            )
        return (
            f"The prediction is {wording.number(self.centre)} + {wording.number(self.scale)} × the output. In "
            f"training, errors up to {wording.number(self.tube)} are ignored."
        )

    def _weights_text(self, machine: LinearMachine) -> str:
        if len(machine.intercepts) > MOST_PAIRS_PRINTED:
            return f"The view Weights shows each of the {len(machine.intercepts):,} pairs of classes."
        named = [("(intercept)", machine.intercepts), *zip(self.input_names, machine.weights, strict=True)]
        lines = [[name, *map(wording.number, weights)] for name, weights in named]
        return f"Weights of the scaled inputs\n\n{wording.aligned([['', *self.output_names], *lines])}"
