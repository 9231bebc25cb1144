"""The one way to name an option anywhere in a learner: `k`, `base.k` or `SelectBest.k`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from algorithms.core import wording
from algorithms.core.errors import OptionError, nearest
from algorithms.core.options import Configurable, OptionSpec

Whole = TypeVar("Whole", bound=Configurable)
Path = tuple[str | int, ...]  # names of options, and places in lists


@dataclass(frozen=True)
class Address:
    name: str  # an item of a list goes by its own name, and a second one of that name as in C45_2
    path: Path  # to the learner or step that has the option
    spec: OptionSpec

    def owner(self, whole: Configurable) -> Configurable:
        part: Any = whole
        for step in self.path:
            part = part[step] if isinstance(step, int) else getattr(part, step)
        found: Configurable = part
        return found

    def value(self, whole: Configurable) -> Any:
        return getattr(self.owner(whole), self.spec.name)

    def counts(self, whole: Configurable) -> bool:
        """False if another option makes it idle."""
        condition = self.spec.option.only_for
        return not condition or getattr(self.owner(whole), condition[0]) in condition[1:]

    def other_names(self, whole: Configurable) -> set[str]:
        option = self.spec.name
        return {option, f"{self.owner(whole).name}.{option}", ".".join(map(str, [*self.path, option]))}


def addresses(whole: Configurable) -> list[Address]:
    """Of all its options, the outer ones first."""
    found = []
    waiting: list[tuple[str, Path, Configurable]] = [("", (), whole)]
    for prefix, path, owner in waiting:
        found += [Address(prefix + spec.name, path, spec) for spec in owner.options()]
        waiting += [(f"{prefix}{name}.", (*path, *steps), part) for name, steps, part in _parts(owner)]
    return found


def _parts(owner: Configurable) -> Iterator[tuple[str, Path, Configurable]]:
    seen: list[str] = []
    for spec in owner.options():
        value = getattr(owner, spec.name)
        if isinstance(value, Configurable):
            yield spec.name, (spec.name,), value
        elif spec.nested and value:
            for place, item in enumerate(value):
                seen.append(item.name)
                count = seen.count(item.name)
                yield (item.name if count == 1 else f"{item.name}_{count}"), (spec.name, place), item


def matching(whole: Configurable, name: str) -> Address | None:
    """A shorter or longer name will do, if it fits only one option."""
    every = addresses(whole)
    found = [each for each in every if each.name == name] or [each for each in every if name in each.other_names(whole)]
    if len(found) > 1:
        names = wording.listing([each.name for each in found], 20)
        raise OptionError(f"{wording.quoted(name)} fits several options: {names}. Write one of these names.", name)
    return found[0] if found else None


def unknown_option(whole: Configurable, name: str, known: Sequence[str], noun: str = "option") -> OptionError:
    offer = f" Choose {wording.listing(known, 20).replace(' and ', ' or ')}." if known else ""
    return OptionError(f"{whole.name} has no {noun} {wording.quoted(name)}.{nearest(name, known) or offer}", name)


def address_named(whole: Configurable, name: str) -> Address:
    found = matching(whole, name)
    if found is None:
        raise unknown_option(whole, name, [each.name for each in addresses(whole)])
    return found


def with_values(whole: Whole, values: Mapping[Path, Any]) -> Whole:
    """Each path ends in an option. They change together, since one value may be valid only with another."""
    changed: Whole = _with_values(whole, values)
    return changed


def _with_values(part: Any, values: Mapping[Path, Any]) -> Any:
    part = values.get((), part)
    below: dict[Any, dict[Path, Any]] = {}
    for path, value in values.items():
        if path:
            below.setdefault(path[0], {})[path[1:]] = value
    if not below:
        return part
    if isinstance(part, tuple):
        return tuple(_with_values(item, below.get(place, {})) for place, item in enumerate(part))
    return replace(part, **{name: _with_values(getattr(part, name), inner) for name, inner in below.items()})
