"""The values that pass between Python and Lua, and their conversion to and from C."""

import ctypes
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from . import _declarations as c
from ._declarations import ValueType

StrPath = str | os.PathLike[str]


class Vec3(NamedTuple):
    """A position or a direction. It is a vec3 in Lua."""

    x: float
    y: float
    z: float


class Quat(NamedTuple):
    """A rotation, in the order that SciPy uses too. It is a quat in Lua."""

    x: float
    y: float
    z: float
    w: float


@dataclass(frozen=True, eq=False)
class Body:
    """A handle to a body of one world. It can be the key of a dict."""

    index: int
    generation: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Body) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return self.generation


class Instance(Body):
    """A vehicle or a character. It equals its body, but Lua receives the instance."""


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a Lua value that Python has no form of, such as a function."""

    type_name: str


def whole(name: str, value: SupportsIndex, low: int, high: int) -> int:
    """Checks an integer's range, since ctypes would silently wrap it round."""
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, got {number}")
    return number


def encode(text: StrPath | None) -> bytes | None:
    """Makes a C string of a name, a path or code."""
    data = None if text is None else os.fspath(text).encode(errors="surrogateescape")
    if data and 0 in data:
        raise ValueError("embedded null character")
    return data


def decode(data: bytes) -> str:
    """A Lua string may hold any bytes. Those that are not UTF-8 survive a round trip."""
    return data.decode(errors="surrogateescape")


def to_handle(body: Body) -> c.nd_body:
    return c.nd_body(body.index, body.generation)


def to_pose(position: Iterable[float], rotation: Iterable[float]) -> c.nd_pose:
    return c.nd_pose(c.nd_point(*Vec3._make(position)), c.nd_quat(*Quat._make(rotation)))


def from_handle(handle: c.nd_body) -> Body:
    return Body(handle.index, handle.generation)


def from_vector(v: c.nd_point | c.nd_vec3) -> Vec3:
    return Vec3(v.x, v.y, v.z)


def from_quat(q: c.nd_quat) -> Quat:
    return Quat(q.x, q.y, q.z, q.w)


def to_values(values: Sequence[object], depth: int = 0) -> "ctypes.Array[c.nd_value]":
    if depth > c.ND_PLAY_MAX_VALUE_DEPTH:
        raise ValueError(f"a value may nest {c.ND_PLAY_MAX_VALUE_DEPTH} deep at most")
    return (c.nd_value * len(values))(*(to_value(value, depth) for value in values))


def to_value(value: object, depth: int = 0) -> c.nd_value:
    """The result keeps all that it points to alive."""
    match value:
        case None:
            return c.nd_value()
        case bool():
            return c.nd_value(ValueType.BOOLEAN, number=value)
        case np.ndarray() | np.generic():
            return to_value(np.asarray(value).tolist(), depth + 1)
        case Integral():
            integer = whole("an integer", int(value), -(2**63), 2**63 - 1)
            return c.nd_value(ValueType.INTEGER, integer=integer)
        case Real():
            return c.nd_value(ValueType.NUMBER, number=float(value))
        case str():
            return to_value(value.encode(errors="surrogateescape"))
        case bytes():
            return c.nd_value(ValueType.STRING, len(value), text=value)
        case Vec3():
            return c.nd_value(ValueType.VECTOR, vector=c.nd_point(*value))
        case Quat():
            return c.nd_value(ValueType.ROTATION, rotation=c.nd_quat(*value))
        case Instance():
            return c.nd_value(ValueType.INSTANCE, body=to_handle(value))
        case Body():
            return c.nd_value(ValueType.BODY, body=to_handle(value))
        case Mapping():
            items = to_values([item for pair in value.items() for item in pair], depth + 1)
            return c.nd_value(ValueType.TABLE, len(value), items=items)
        case Sequence():
            return c.nd_value(ValueType.LIST, len(value), items=to_values(value, depth + 1))
    raise TypeError(f"a value of type {type(value).__name__} cannot be passed to Lua")


def from_key(value: c.nd_value) -> Any:
    """A list or a dict cannot be the key of a dict."""
    return Opaque("table") if value.type in (ValueType.LIST, ValueType.TABLE) else from_value(value)


def from_value(value: c.nd_value) -> Any:
    match value.type:
        case ValueType.NIL:
            return None
        case ValueType.BOOLEAN:
            return value.number != 0
        case ValueType.NUMBER:
            return value.number
        case ValueType.INTEGER:
            return value.integer
        case ValueType.STRING:
            # Reading `value.text` would stop at the first zero byte.
            text = ctypes.c_void_p.from_buffer(value, c.nd_value.text.offset)
            return decode(ctypes.string_at(text, value.count))
        case ValueType.VECTOR:
            return from_vector(value.vector)
        case ValueType.ROTATION:
            return from_quat(value.rotation)
        case ValueType.BODY:
            return from_handle(value.body)
        case ValueType.INSTANCE:
            return Instance(value.body.index, value.body.generation)
        case ValueType.LIST:
            return [from_value(item) for item in value.items[: value.count]]
        case ValueType.TABLE:
            items = value.items[: 2 * value.count]
            return dict(zip(map(from_key, items[::2]), map(from_value, items[1::2]), strict=True))
    return Opaque(decode(value.text or b"unknown"))
