"""Options declared as annotated fields. Checks, notation, help and forms all follow from them."""

import dataclasses
import json
import math
import numbers
import types
import typing
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, cast, get_args, get_origin

import numpy as np

from algorithms.core import wording
from algorithms.core.errors import OptionError, nearest

REQUIRED: Any = dataclasses.MISSING
LARGEST_WHOLE = 2**31 - 1  # kernels hold whole options in 32 bits


@dataclass(frozen=True)
class Option:
    """Goes into `Annotated`. A range on a list applies to its items."""

    help: str
    low: float | None = None
    high: float | None = None
    above: float | None = None  # an open lower bound
    below: float | None = None
    sweep: tuple[float, float] | None = None  # the range worth exploring; the first is the main option
    names_attributes: bool = False
    advanced: bool = False  # shown under More
    only_for: tuple[str, ...] = ()  # another option's name, then those of its values under which this one counts

    def range_text(self) -> str:
        bounds = {"at least": self.low, "above": self.above, "at most": self.high, "below": self.below}
        return " and ".join(f"{word} {wording.exact(at)}" for word, at in bounds.items() if at is not None)

    def admits(self, value: float) -> bool:
        return not (
            (self.low is not None and value < self.low)
            or (self.high is not None and value > self.high)
            or (self.above is not None and value <= self.above)
            or (self.below is not None and value >= self.below)
        )


@dataclass(frozen=True)
class OptionSpec:
    name: str
    type: Any  # without its `| None`
    optional: bool
    default: Any
    option: Option

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def nested(self) -> "type[Configurable] | None":
        """The kind of learner or filter that it holds, alone or in a list."""
        kind = get_args(self.type)[0] if get_origin(self.type) is Sequence else self.type
        return kind if isinstance(kind, type) and issubclass(kind, Configurable) else None

    def allowed_text(self) -> str:
        text = " ".join(filter(None, [_type_text(self.type), self.option.range_text()]))
        return f"{text}, or None" if self.optional else text


class _FrozenDict(dict[Any, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


@dataclass(frozen=True, kw_only=True)
class Configurable:
    """A learner, filter or edit: a frozen dataclass of options whose `repr` is its notation.

    An option is a bool, int, float, str, Literal or Configurable, or a Sequence, tuple or Mapping of
    those. The first line of the docstring is the line of help in lists.
    """

    noun: ClassVar[str] = "call"
    family: ClassVar[str] = ""
    aliases: ClassVar[tuple[str, ...]] = ()  # what Weka calls it
    reference: ClassVar[str] = ""
    example: ClassVar[str] = ""  # a notation that works, where some option has no default

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Set on each class, or else @dataclass would write its own.
        cls.__repr__ = Configurable.notation  # type: ignore[method-assign, assignment]

    def __post_init__(self) -> None:
        for spec in self.options():
            value = getattr(self, spec.name)
            if value is None and spec.optional:
                continue
            try:
                object.__setattr__(self, spec.name, _coerce(value, spec.type, spec.option))
            except _WrongValue:
                hint = nearest(value, spec.choices) if isinstance(value, str) else ""
                got = wording.shorten(write_value(value))
                message = f"{self.type_name}: {spec.name} must be {spec.allowed_text()}, not {got}.{hint}"
                raise OptionError(message, spec.name) from None
        self._check_options()

    def _check_options(self) -> None:
        """Raise OptionError for options that contradict each other."""

    @property
    def type_name(self) -> str:
        return type(self).__name__

    @cached_property
    def name(self) -> str:
        """The same, unless an option has this name, as in Formula. So ask a filter for its `type_name`."""
        return self.type_name

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").strip().splitlines()[0]

    @classmethod
    def options(cls) -> tuple[OptionSpec, ...]:
        return _option_specs(cast(Hashable, cls))

    def notation(self, *, full: bool = False) -> str:
        """The call that makes this object. With `full` it lists the defaults too."""
        values = [(spec, getattr(self, spec.name)) for spec in self.options()]
        shown = [f"{s.name}={write_value(v, full=full)}" for s, v in values if full or v != s.default]
        return f"{self.type_name}({', '.join(shown)})"

    def walk(self) -> Iterator["Configurable"]:
        """This object and all those nested in its options."""
        yield self
        for spec in self.options():
            value = getattr(self, spec.name)
            for item in value if isinstance(value, tuple) else [value]:
                if isinstance(item, Configurable):
                    yield from item.walk()

    def with_option(self, owner: str, option: str, value: object) -> Self:
        """With that option set in everything that is named `owner`, at any depth."""

        def changed(held: Any) -> Any:
            if isinstance(held, tuple):
                return tuple(map(changed, held))
            return held.with_option(owner, option, value) if isinstance(held, Configurable) else held

        nested = {spec.name: changed(getattr(self, spec.name)) for spec in self.options()}
        return dataclasses.replace(self, **(nested | {option: value} if self.name == owner else nested))


def write_value(value: object, *, full: bool = False, nested: bool = False) -> str:
    """An option's value as Python source."""
    if isinstance(value, Configurable):
        return value.notation(full=full)
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        pairs = (f"{write_value(k, nested=True)}: {write_value(v, full=full)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, tuple | list):
        items = ", ".join(write_value(item, full=full, nested=True) for item in value)
        return f"({items})" if nested and len(value) > 1 else f"[{items}]"
    return wording.exact(value) if isinstance(value, float) else repr(value)


@cache
def _option_specs(cls: Any) -> tuple[OptionSpec, ...]:
    hints = typing.get_type_hints(cls, include_extras=True)
    specs = []
    for field in dataclasses.fields(cls):
        if get_origin(hints[field.name]) is not Annotated:
            raise TypeError(f"{cls.__name__}.{field.name} needs Annotated[..., Option(...)]")
        kind, option = get_args(hints[field.name])
        optional = get_origin(kind) in (types.UnionType, typing.Union)
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        specs.append(OptionSpec(field.name, get_args(kind)[0] if optional else kind, optional, default, option))
    return tuple(specs)


class _WrongValue(Exception):
    pass


def _coerce(value: Any, kind: Any, option: Option) -> Any:
    """The value in its hashable, plain form."""
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if origin is Literal and isinstance(value, str) and value in arguments:
        return value
    if origin is Sequence and isinstance(value, list | tuple):
        return tuple(_coerce(item, arguments[0], option) for item in value)
    if origin is tuple and isinstance(value, list | tuple) and len(value) == len(arguments):
        return tuple(_coerce(item, part, option) for item, part in zip(value, arguments, strict=True))
    if origin is Mapping and isinstance(value, Mapping):
        keys, items = arguments
        return _FrozenDict({_coerce(k, keys, option): _coerce(v, items, option) for k, v in value.items()})
    if kind in (int, float):
        return _coerce_number(value, kind, option)
    if kind is str and type(value) in (int, float):  # a label such as 1, typed without quotes
        return write_value(value)
    if kind is object and isinstance(value, list | tuple | Mapping):
        return _coerce(value, Mapping[object, object] if isinstance(value, Mapping) else Sequence[object], option)
    if origin is None and isinstance(value, kind):
        return value
    raise _WrongValue


def _coerce_number(value: Any, kind: Any, option: Option) -> Any:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise _WrongValue
    real: Any = value
    if not abs(real) <= (LARGEST_WHOLE if kind is int else 1e308) or not option.admits(real):
        raise _WrongValue
    if kind is int and real != math.floor(real):
        raise _WrongValue
    return kind(real)


def _type_text(kind: Any) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return "one of " + ", ".join(map(write_value, arguments))
    if origin is Sequence:
        return f"a list, each item {_type_text(arguments[0])}"
    if origin is tuple:
        return "(" + ", ".join(map(_type_text, arguments)) + ")"
    if origin is Mapping:
        return f"{{{_type_text(arguments[0])}: {_type_text(arguments[1])}, ...}}"
    plain = {bool: "True or False", int: "a whole number", float: "a number", str: "text in quotes"}
    plain[object] = "a value"
    return plain.get(kind) or f"a {kind.noun}"
