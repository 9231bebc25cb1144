"""The open data with its edits, target and steps. Every change gives a new document, which makes undo simple."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from algorithms.checks.check import check_data
from algorithms.checks.finding import Finding
from algorithms.core import Dataset, KauriError, Learner, Run, Stored, Task
from algorithms.core.arrays import column_batches
from algorithms.core.filter import Edit, Filter, FittedFilter
from algorithms.core.kinds import coded_classes, settle_target
from algorithms.core.remedies import remedies_of
from algorithms.core.summaries import ColumnSummary, summarise_all
from algorithms.meta.wrappers.filtered import Filtered
from kauri_io import samples
from kauri_io.formats import read_file, read_pasted
from kauri_io.reading import Reading, ReadOptions


@dataclass(frozen=True)
class Recipe(Stored, tag="recipe"):
    """How to get the data again without the window."""

    file: str  # empty for a pasted table
    options: ReadOptions
    edits: tuple[Edit, ...] = ()
    task: Task | None = None  # set where the target's whole numbers could be classes or numbers

    @property
    def stem(self) -> str:
        """A start for the names of saved files."""
        return Path(self.file.removeprefix(samples.PREFIX)).name.partition(".")[0] or "pasted"


@dataclass(frozen=True, eq=False)
class Step:
    """A filter as fitted to all the rows, for showing. A run fits it again in each fold."""

    filter: Filter
    before: Dataset
    after: Dataset
    summary: str
    failed: bool = False  # it no longer suits the data; `summary` says why
    fitted: FittedFilter | None = None


@dataclass(frozen=True, eq=False)
class Document:
    recipe: Recipe
    reading: Reading
    source: str  # names this opening of the file; row numbers mean the same throughout it
    warnings: tuple[str, ...]
    pasted: str
    edited: Dataset
    data: Dataset  # `edited` with its target as a class or a number: what every run starts from
    steps: tuple[Step, ...] = ()
    summaries: tuple[ColumnSummary, ...] = ()  # of `shown`
    findings: tuple[Finding, ...] = ()  # of `data`

    @staticmethod
    def open(file: str, options: ReadOptions, run: Run, pasted: str = "") -> "Document":
        if file and not file.startswith(samples.PREFIX):
            file = str(Path(file).absolute())
        part = run.part(0.9)
        reading = read_file(file, options, part) if file else read_pasted(pasted, options, part)
        return Document.of(Recipe(file, options), reading, run.warnings, pasted).refitted((), run.part(0.1))

    @staticmethod
    def of(recipe: Recipe, reading: Reading, warnings: tuple[str, ...] = (), pasted: str = "") -> "Document":
        return Document(recipe, reading, uuid.uuid4().hex, warnings, pasted, reading.data, reading.data)

    def reread(self, options: ReadOptions, run: Run) -> "Document":
        """The same file read another way, with the target, edits and steps that still fit it."""
        fresh = Document.open(self.recipe.file, replace(options, target=None), run.part(0.8), self.pasted)
        target = self.edited.schema.target_name
        if target is None:
            fresh = fresh.with_target(None, run.part(0))
        try:
            if self.recipe.edits and len(fresh.edited) != len(self.reading.data):
                raise KauriError("the rows have other numbers now.")
            fresh = fresh.with_edits(self.recipe.edits, run.part(0, quiet=True))
        except KauriError as error:
            run.warn(
                f"Your edits could not be applied again, because {error.message} Undo brings back the earlier data."
            )
        if target != self.reading.data.schema.target_name and target in fresh.edited.schema.names:
            fresh = fresh.with_target(target, run.part(0), self.recipe.task)
        return replace(fresh, warnings=run.warnings).refitted(self.filters, run.part(0.2))

    @property
    def open_warnings(self) -> list[str]:
        """Those of reading that no edit has mended, and first those that a click can mend."""
        made = {edit.notation() for edit in self.recipe.edits}
        left = [
            warning
            for warning in self.warnings
            if not any(remedy.option == "edit" and remedy.value in made for remedy in remedies_of(warning))
        ]
        return sorted(left, key=lambda warning: not remedies_of(warning))

    def has_other_column(self, name: str) -> bool:
        """Other than the target."""
        return name in self.data.schema.names and name != self.data.schema.target_name

    @property
    def shown(self) -> Dataset:
        """After all the steps."""
        return self.steps[-1].after if self.steps else self.data

    @property
    def filters(self) -> tuple[Filter, ...]:
        return tuple(step.filter for step in self.steps)

    def wrap(self, learner: Learner) -> Learner:
        return Filtered(filters=self.filters, base=learner) if self.steps else learner

    def unwrap(self, learner: Learner) -> Learner:
        """Without the filters that the steps would put around it again."""
        return learner.base if isinstance(learner, Filtered) and learner.filters == self.filters else learner

    def with_edits(self, edits: Sequence[Edit], run: Run) -> "Document":
        edited = self.edited
        for edit in edits:
            edited = edit.apply(edited, run.part(0))
        recipe = replace(self.recipe, edits=(*self.recipe.edits, *edits))
        filters = list(self.filters)
        for edit in edits:
            filters = [edit.follow(each) for each in filters]
        return replace(self, recipe=recipe, edited=edited).refitted(filters, run)

    def with_target(self, name: str | None, run: Run, task: Task | None = None) -> "Document":
        changed = replace(self, edited=self.edited.with_target(name), recipe=replace(self.recipe, task=task))
        return changed.refitted(self.filters, run)

    def with_filters(self, filters: Sequence[Filter], run: Run, strict: int | None = None) -> "Document":
        """The filter at the place `strict` is refused if it does not suit; the others are only marked."""
        pairs = zip(self.filters, filters, strict=False)
        kept = next((place for place, (old, new) in enumerate(pairs) if old != new), len(filters))
        steps = list(self.steps[:kept])
        for place in range(len(steps), len(filters)):
            before = steps[-1].after if steps else self.data
            steps.append(fit_step(filters[place], before, run.item(place, 0.9 / len(filters)), strict=place == strict))
        return replace(self, steps=tuple(steps))._summarised(run)

    def refitted(self, filters: Sequence[Filter], run: Run) -> "Document":
        edited, task, data = self.edited, None, self.edited
        if (classes := coded_classes(edited)) and not edited.schema.target.identifier:
            task = self.recipe.task or ("class" if classes == 2 and not edited.schema.target.settled else "number")
            open_target = replace(edited.schema.target, settled=False), edited.target
            data = edited.with_fields({edited.schema.require_target(): open_target})
            data = settle_target(data, [task], "", run.part(0, quiet=True))
        blank = replace(self, recipe=replace(self.recipe, task=task), data=data, steps=())
        blank = replace(blank, findings=check_data(data, run.part(0)))
        return blank.with_filters(filters, run)

    def _summarised(self, run: Run) -> "Document":
        """Columns that the change left alone keep their summaries."""
        known = {id(summary.column): summary for summary in self.summaries}

        def summaries(batch: range, _: Run) -> list[ColumnSummary]:
            found = {}
            for index in batch:
                old = known.get(id(self.shown.columns[index]))
                if old and old.attribute is self.shown.schema[index]:
                    found[index] = old
            changed = [index for index in batch if index not in found]
            found.update(zip(changed, summarise_all(self.shown, changed), strict=True))
            return [found[index] for index in batch]

        batches = run.part(0.1).map(summaries, column_batches(len(self.shown.schema), len(self.shown)))
        return replace(self, summaries=tuple(summary for batch in batches for summary in batch))


def fit_step(filter: Filter, before: Dataset, run: Run, *, strict: bool = True) -> Step:
    try:
        fitted, after = filter.fit_settled(before, run)
    except KauriError as error:
        if strict:
            raise
        return Step(filter, before, before, str(error), failed=True)
    return Step(filter, before, after, fitted.summary(), fitted=fitted)
