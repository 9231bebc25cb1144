"""Stored objects as JSON and arrays. A file can only name the listed tags, and must match their field types."""

import dataclasses
import math
import types
import typing
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Literal, get_args, get_origin

import numpy as np

from algorithms import registry
from algorithms.core import Array, Bools, Codes, Floats, Ints, KauriError, OptionError, Stored, wording
from algorithms.core.options import Configurable
from algorithms.core.stored import STORED_TYPES

_type_hints = cache(typing.get_type_hints)
# Looked up whole, since what is inside these aliases differs between versions of numpy.
_ARRAY_TYPES: dict[Any, Any] = {Floats: np.float64, Codes: np.int32, Ints: np.int64, Bools: np.bool_, Array: Any}


class UnknownPart(KauriError):
    """A tag or a field that a later Kauri wrote."""


@dataclasses.dataclass(frozen=True)
class _Pairs:
    pairs: list[Any]


class Encoder:
    """An object or array that occurs twice, such as the schema in an ensemble, is written once."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []
        self.objects: list[dict[str, Any]] = []
        self._seen: dict[int, tuple[object, dict[str, int]]] = {}

    def encode(self, value: object) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, tuple):
            return [self.encode(item) for item in value]
        if isinstance(value, Mapping):
            return {"mapping": [[key, self.encode(item)] for key, item in value.items()]}
        if isinstance(value, Configurable):
            return {"notation": value.notation(full=True)}
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._add(value)
        return self._seen[id(value)][1]

    def _add(self, value: object) -> dict[str, int]:
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            self.arrays.append(value)
            return {"array": len(self.arrays) - 1}
        if not isinstance(value, Stored) or "tag" not in vars(type(value)):
            raise TypeError(f"{type(value).__name__} cannot be stored")
        fields = {field.name: self.encode(getattr(value, field.name)) for field in dataclasses.fields(value)}
        self.objects.append({"tag": value.tag, "fields": fields})
        return {"object": len(self.objects) - 1}


class Decoder:
    """An object may refer only to earlier ones, so there are no cycles."""

    def __init__(self, objects: list[Any], load_array: Callable[[int], Array]) -> None:
        self._load_array = cache(load_array)
        self._objects: list[Stored] = []
        for entry in objects:
            self._objects.append(self._build(entry["tag"], entry["fields"]))

    def _build(self, tag: str, given: dict[str, Any]) -> Stored:
        if tag not in STORED_TYPES:
            registry.import_all()
        if tag not in STORED_TYPES:
            raise UnknownPart(wording.quoted(tag))
        cls = STORED_TYPES[tag]
        fields = _field_types(cls)
        if unknown := given.keys() - fields.keys():
            raise UnknownPart(wording.listing(sorted(unknown)))
        made = cls(**{name: self.decode(value, fields[name]) for name, value in given.items()})
        made.check()
        return made

    def decode(self, value: Any, kind: Any) -> Any:
        if isinstance(value, dict):
            ((reference, index),) = value.items()
            if reference == "float":
                value = float(index)
            elif reference == "mapping":
                value = _Pairs(index)
            elif reference == "notation":
                value = _made_from(index)
            else:
                value = self._load_array(index) if reference == "array" else self._objects[index]
        origin, arguments = get_origin(kind), get_args(kind)
        if origin in (types.UnionType, typing.Union):
            for option in arguments:
                try:
                    return self.decode(value, option)
                except KauriError:
                    continue
        elif origin is tuple and isinstance(value, list):
            kinds = [arguments[0]] * len(value) if arguments[-1] is ... else arguments
            return tuple(self.decode(item, part) for item, part in zip(value, kinds, strict=True))
        elif origin in (dict, Mapping) and isinstance(value, _Pairs):
            return {self.decode(key, arguments[0]): self.decode(item, arguments[1]) for key, item in value.pairs}
        elif _is_instance(value, kind):
            return float(value) if kind is float else value
        raise KauriError("a field holds the wrong kind of value")


def _made_from(notation: str) -> Configurable:
    try:
        return registry.parse_stored(notation)
    except OptionError:
        raise UnknownPart(wording.shorten(notation)) from None


def _is_instance(value: Any, kind: Any) -> bool:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return isinstance(value, str) and value in arguments
    if kind in _ARRAY_TYPES:
        dtype = _ARRAY_TYPES[kind]
        return isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and (dtype is Any or value.dtype == dtype)
    return origin is None and isinstance(value, (int, float) if kind is float else kind)


def _field_types(cls: Any) -> dict[str, Any]:
    hints = _type_hints(cls)
    return {field.name: hints[field.name] for field in dataclasses.fields(cls)}
