"""The shapes that `Play.add_body` takes. Each has the name and the arguments that it has in Lua."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._declarations import ShapeKind, nd_vec3


@dataclass(frozen=True)
class Shape:
    """A shape's own fields of nd_play_body_def."""

    fields: dict[str, Any]


def _copy(array: Any, c_type: Any) -> Any:
    return (c_type * (array.nbytes // ctypes.sizeof(c_type))).from_buffer_copy(array.tobytes())


def _rows_of_three(name: str, given: ArrayLike) -> Any:
    array = np.asarray(given)
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"{name} must have the shape (n, 3), got {array.shape}")
    return array


def _vertex_fields(vertices: ArrayLike) -> dict[str, Any]:
    array = _rows_of_three("the vertices", vertices).astype(np.float32)
    return {"vertices": _copy(array, nd_vec3), "vertex_count": len(array)}


def box(x: float, y: float, z: float) -> Shape:
    """Takes the full length of each side."""
    return Shape({"shape": ShapeKind.BOX, "box_size": nd_vec3(x, y, z)})


def sphere(radius: float) -> Shape:
    return Shape({"shape": ShapeKind.SPHERE, "radius": radius})


def capsule(radius: float, height: float) -> Shape:
    return Shape({"shape": ShapeKind.CAPSULE, "radius": radius, "height": height})


def cylinder(radius: float, height: float) -> Shape:
    return Shape({"shape": ShapeKind.CYLINDER, "radius": radius, "height": height})


def hull(points: ArrayLike) -> Shape:
    """The convex hull of an (n, 3) array."""
    return Shape({"shape": ShapeKind.HULL, **_vertex_fields(points)})


def mesh(vertices: ArrayLike, triangles: ArrayLike) -> Shape:
    """Each triangle is three indices from 0, counter-clockwise from the front."""
    rows = _rows_of_three("the triangles", triangles)
    indices = rows.astype(np.uint32)
    if not np.array_equal(rows, indices):
        raise ValueError("the triangles must hold whole numbers from 0")
    own = {"indices": _copy(indices, ctypes.c_uint32), "triangle_count": len(rows)}
    return Shape({"shape": ShapeKind.MESH, **own, **_vertex_fields(vertices)})


def heightfield(heights: ArrayLike, cell: float) -> Shape:
    """`heights[row, column]` has columns along +X and rows along +Z, `cell` metres apart."""
    array = np.asarray(heights, np.float32)
    if array.ndim != 2:
        raise ValueError(f"the heights must have the shape (rows, columns), got {array.shape}")
    size = {"rows": array.shape[0], "columns": array.shape[1], "cell": cell}
    return Shape({"shape": ShapeKind.HEIGHTFIELD, "heights": _copy(array, ctypes.c_float), **size})
