"""A model's attributes in terms of the table's own columns, through any filters.

A test is carried back through each filter, so the database compares its raw values with exact bounds.
"""

import math
import struct
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.core import Attribute, Floats, KauriError, Schema, wording
from algorithms.core.conditions import Condition
from algorithms.core.filter import FittedFilter
from algorithms.export import syntax
from algorithms.export.formula_sql import formula_value
from algorithms.export.query import Query
from algorithms.export.regions import Region
from algorithms.filters.formulas.calculation import Calculation
from algorithms.filters.formulas.steps import Deriving
from algorithms.filters.noise import Noise
from algorithms.filters.relabel import Indicating, Labelling, Merging
from algorithms.filters.remove import Removal
from algorithms.filters.resample import FittedResample
from algorithms.filters.rescale import Rescaling
from algorithms.numerics.binning import BinaryBinning, Binning
from algorithms.numerics.filling import Filling


class Source:
    def test(self, region: Region) -> str:
        """True just where the value lies in the region. Elsewhere it may be unknown, so never negate it."""
        raise NotImplementedError

    def value(self) -> str:
        """Of a number, for arithmetic."""
        raise NotImplementedError


Sources = Mapping[str, Source]  # by the attribute's name


@dataclass(frozen=True)
class Raw(Source):
    attribute: Attribute
    query: Query

    @property
    def column(self) -> str:
        return self.query.column(self.attribute)

    def test(self, region: Region) -> str:
        if not region.intervals and not region.null:
            return syntax.NEVER
        column = self.column
        known = self._labels(column, region) if self.attribute.is_coded else self._numbers(column, region)
        return syntax.any_of([known, f"{column} IS NULL"]) if region.null else known

    def value(self) -> str:
        if self.attribute.kind == "date":
            raise KauriError(
                f"An equation uses the date {wording.quoted(self.attribute.name)}, and each database calculates with "
                "dates differently. Put Discretize or Remove before the learner, or give the date as a number."
            )
        return self.column

    def _labels(self, column: str, region: Region) -> str:
        labels = self.attribute.values
        held = region.holds(np.arange(len(labels)))
        if held.all():
            return syntax.ALWAYS if region.null else f"{column} IS NOT NULL"
        negated = bool(held.mean() > 0.5)
        listed = [self.query.dialect.text(labels[code]) for code in np.flatnonzero(held != negated)]
        return syntax.among(column, listed, negated)

    def _numbers(self, column: str, region: Region) -> str:
        if region.intervals == [[-math.inf, math.inf]]:
            return syntax.ALWAYS if region.null else f"{column} IS NOT NULL"
        for points, negated in ((region.points, False), (region.others().points, True)):
            if points and self.attribute.kind != "date":
                return syntax.among(column, [syntax.bound(point) for point in points], negated)
        return syntax.any_of(
            syntax.all_of([self._side(column, low, ">", ">="), self._side(column, high, "<=", "<")])
            for low, high in region.intervals
        )

    def _side(self, column: str, bound: float, sign: str, sign_of_next: str) -> str:
        if math.isinf(bound):
            return syntax.ALWAYS
        if self.attribute.kind == "date":
            return f"{column} {sign} {syntax.moment(bound)}"
        own, following = syntax.bound(bound), syntax.bound(math.nextafter(bound, sys.float_info.max))
        # < 2.45 is the same test as <= 2.4499999999999997.
        return f"{column} {sign_of_next} {following}" if len(following) + 5 < len(own) else f"{column} {sign} {own}"


@dataclass(frozen=True)
class Derived(Raw):
    """By a formula. It is written only if the model needs it, and is then tested like a column of the table."""

    calculation: Calculation
    step: Deriving
    sources: Sources  # before the step

    @cached_property
    def column(self) -> str:
        value = formula_value(self.calculation, self.query, self._read)
        if not self.attribute.is_nominal:
            return value
        is_seen = syntax.among(value, [*map(self.query.dialect.text, self.attribute.values)])
        return self.query.derive(f"CASE WHEN {is_seen} THEN {value} END", is_text=True)

    def _read(self, index: int) -> str:
        attribute = self.step.schema[index]
        value = self._operand(attribute, self.sources[attribute.name])
        unseen = [self.query.dialect.text(attribute.values[code]) for code in self.step.unseen.get(attribute.name, ())]
        if not unseen:
            return value
        return self.query.derive(
            f"CASE WHEN {syntax.among(value, unseen, negated=True)} THEN {value} END", is_text=True
        )

    def _operand(self, attribute: Attribute, source: Source) -> str:
        if isinstance(source, Raw):
            return source.column
        if attribute.is_nominal:
            codes, dialect = np.arange(len(attribute.values)), self.query.dialect
            tests = (source.test(Region.of_labels(codes == code)) for code in codes)
            label = syntax.case(zip(tests, map(dialect.text, attribute.values), strict=True), dialect.as_text("NULL"))
            return self.query.derive(syntax.inline(label), is_text=True)
        if attribute.kind == "date" and isinstance(source, Filled):
            return f"COALESCE({self._operand(attribute, source.source)}, {syntax.moment(source.fill)})"
        return self.query.derive(f"{syntax.ZERO} + {source.value()}", is_text=False)


@dataclass(frozen=True)
class Filled(Source):
    source: Source
    fill: float

    def test(self, region: Region) -> str:
        return self.source.test(replace(region, null=bool(region.holds(np.array(self.fill)))))

    def value(self) -> str:
        return f"COALESCE({self.source.value()}, {syntax.real(self.fill)})"


@dataclass(frozen=True, eq=False)
class Recoded(Source):
    source: Source
    values: Floats  # by label of the source; NaN is a null

    def test(self, region: Region) -> str:
        return self.source.test(Region.of_labels(region.holds(self.values), region.null))

    def value(self) -> str:
        tests = ((self.source.test(Region.of_labels(self.values == v)), v) for v in np.unique(self.values))
        return f"CASE {' '.join(f'WHEN {test} THEN {syntax.real(value)}' for test, value in tests)} END"


@dataclass(frozen=True, eq=False)
class Binned(Source):
    source: Source
    cuts: Floats
    codes: Floats  # by interval; NaN is a null

    def test(self, region: Region) -> str:
        return self.source.test(Region.of_intervals(self.cuts, region.holds(self.codes), region.null))


@dataclass(frozen=True)
class Rescaled(Source):
    source: Source
    zero: float
    half_unit: float

    def test(self, region: Region) -> str:
        return self.source.test(replace(region, edges=np.array([*map(self._unscaled, region.edges.tolist())])))

    def value(self) -> str:
        return f"(({self.source.value()} {syntax.signed(-self.zero)}) / {syntax.real(2 * self.half_unit)})"

    def _unscaled(self, bound: float) -> float:
        """The greatest number that is scaled to no more than the bound. The inverse formula could miss it."""
        if math.isinf(bound):
            return bound
        low, high = -_LAST_PLACE, _LAST_PLACE
        while low < high:
            middle = (low + high + 1) // 2
            within = (_float_at(middle) / 2 - self.zero / 2) / self.half_unit <= bound
            low, high = (middle, high) if within else (low, middle - 1)
        return _float_at(low)


_LAST_PLACE = 0x7FEF_FFFF_FFFF_FFFF


def _float_at(place: int) -> float:
    """Floats in rising order, with 0 at place 0."""
    return math.copysign(struct.unpack("d", struct.pack("q", abs(place)))[0], place)


@dataclass(frozen=True)
class Unwritable(Source):
    """It refuses only when the model turns out to need it."""

    reason: str

    def test(self, region: Region) -> str:
        raise KauriError(self.reason)

    def value(self) -> str:
        raise KauriError(self.reason)


def raw_sources(schema: Schema, query: Query) -> Sources:
    return {attribute.name: Raw(attribute, query) for attribute in schema.attributes}


def conjunction(conditions: Iterable[Condition], schema: Schema, sources: Sources) -> str:
    return syntax.all_of(sources[schema[each.attribute].name].test(Region.of(each)) for each in conditions)


def behind(fitted: FittedFilter, notation: str, sources: Sources) -> Sources:
    """The attributes that the filter gives."""
    schema, made = fitted.schema, dict(sources)
    if isinstance(fitted, Indicating):
        for name, (index, code) in fitted.made.items():
            made[name] = Recoded(sources[schema[index].name], 1.0 * (np.arange(len(schema[index].values)) == code))
    elif isinstance(fitted, Deriving):
        query = next(source.query for source in sources.values() if isinstance(source, Raw))  # the target is one
        for attribute, calculation in zip(fitted.added, fitted.calculations, strict=True):
            made[attribute.name] = Derived(attribute, query, calculation, fitted, sources)
    elif isinstance(fitted, BinaryBinning):
        for name, (index, cut) in fitted.made.items():
            made[name] = Binned(sources[schema[index].name], cut, np.arange(2.0))
    elif isinstance(fitted, Binning | Labelling | Merging | Rescaling | Filling):
        for place, index in enumerate(fitted.indices):
            made[schema[index].name] = _changed(fitted, notation, place, sources[schema[index].name])
    elif not isinstance(fitted, Removal | FittedResample | Noise):
        raise KauriError(f"The filter {notation} cannot be written as SQL.")
    return made


def _changed(
    fitted: Binning | Labelling | Merging | Rescaling | Filling, notation: str, place: int, source: Source
) -> Source:
    attribute = fitted.schema[fitted.indices[place]]
    if isinstance(fitted, Binning):
        return Binned(source, fitted.cuts[place], np.arange(len(fitted.cuts[place]) + 1.0))
    if isinstance(fitted, Labelling):
        values = fitted.values[place]
        codes = np.full(2 * len(values) + 1, np.nan)
        codes[1::2] = np.arange(len(values))
        return Binned(source, np.column_stack([np.nextafter(values, -np.inf), values]).ravel(), codes)
    if isinstance(fitted, Merging):
        stays = ~np.isin(np.arange(len(attribute.values)), fitted.rare[place])
        return Recoded(source, np.where(stays, np.cumsum(stays) - 1.0, stays.sum()))
    if isinstance(fitted, Rescaling):
        return Rescaled(source, float(fitted.zeros[place]), float(fitted.half_units[place]))
    if fitted.models and fitted.models[place]:
        return Unwritable(
            f"The filter {notation} cannot be written as SQL, since it fills {wording.quoted(attribute.name)} by a "
            "model of its own. Use another method of Impute."
        )
    fill = float(fitted.values[place, 0])
    return source if math.isnan(fill) else Filled(source, fill)
