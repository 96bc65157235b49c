"""What a play gives a host to draw or to measure: bodies as NumPy arrays, events and the camera."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _declarations as c
from ._values import Body, Quat, Vec3, from_handle, from_quat, from_vector

_POSE, _VELOCITY = c.nd_play_body.pose.offset, c.nd_play_body.velocity.offset

# The layout of nd_play_body, without its pointers.
_COLUMNS = {
    "handle": ("2u4", c.nd_play_body.body.offset),
    "position": ("3f8", _POSE + c.nd_pose.position.offset),
    "rotation": ("4f4", _POSE + c.nd_pose.rotation.offset),
    "velocity": ("3f4", _VELOCITY + c.nd_velocity.linear.offset),
    "angular_velocity": ("3f4", _VELOCITY + c.nd_velocity.angular.offset),
    "shape_id": ("u8", c.nd_play_body.shape_id.offset),
    "color": ("3f4", c.nd_play_body.color.offset),
    "type": ("i4", c.nd_play_body.type.offset),
}
_BODY_DTYPE = np.dtype(
    {
        "names": list(_COLUMNS),
        "formats": [layout for layout, _ in _COLUMNS.values()],
        "offsets": [offset for _, offset in _COLUMNS.values()],
        "itemsize": ctypes.sizeof(c.nd_play_body),
    }
)


class Bodies:
    """Bodies at one moment, with a row for each.

    The arrays are read-only views of one buffer, which belongs to Python. So they keep their
    values when the play steps or closes.
    """

    def __init__(self, buffer: "ctypes.Array[c.nd_play_body]") -> None:
        rows: NDArray[Any] = np.frombuffer(memoryview(buffer), _BODY_DTYPE)
        rows.flags.writeable = False
        self._handles: NDArray[np.uint32] = rows["handle"]
        self.positions: NDArray[np.float64] = rows["position"]
        self.rotations: NDArray[np.float32] = rows["rotation"]  # x, y, z, w
        self.velocities: NDArray[np.float32] = rows["velocity"]
        self.angular_velocities: NDArray[np.float32] = rows["angular_velocity"]
        self.shape_ids: NDArray[np.uint64] = rows["shape_id"]  # 0 for a body that is not drawn.
        self.colors: NDArray[np.float32] = rows["color"]
        self.types: NDArray[np.int32] = rows["type"]  # Values of BodyType.

    def __len__(self) -> int:
        return len(self._handles)

    @property
    def handles(self) -> list[Body]:
        """The body of each row."""
        return [Body(index, generation) for index, generation in self._handles.tolist()]

    def index(self, body: Body) -> int:
        """Returns a body's row."""
        (rows,) = np.nonzero((self._handles == (body.index, body.generation)).all(axis=1))
        if len(rows) == 0:
            raise ValueError(f"{body} is not among these bodies")
        return int(rows[0])


@dataclass(frozen=True)
class Event:
    """Something that happened in a tick. <nadir/event.h> says which fields each kind has."""

    kind: c.EventKind
    tick: int
    is_repeat: bool
    a: Body
    b: Body
    point: Vec3
    normal: Vec3
    impulse: float
    speed: float


@dataclass(frozen=True)
class Frame:
    """The moving bodies, the events since the last frame, and the level's camera."""

    bodies: Bodies
    events: list[Event]
    scenery_id: int  # Changes whenever a static body does.
    camera_position: Vec3
    camera_rotation: Quat
    fov_deg: float


def copy_event(event: c.nd_play_event) -> Event:
    return Event(
        c.EventKind(event.kind),
        event.tick,
        event.is_repeat,
        from_handle(event.a),
        from_handle(event.b),
        from_vector(event.point),
        from_vector(event.normal),
        event.impulse,
        event.speed,
    )


def copy_frame(frame: c.nd_play_frame) -> Frame:
    bodies = (c.nd_play_body * frame.body_count)()
    if frame.body_count > 0:
        ctypes.memmove(bodies, frame.bodies, ctypes.sizeof(bodies))
    return Frame(
        Bodies(bodies),
        [copy_event(frame.events[i]) for i in range(frame.event_count)],
        frame.scenery_id,
        from_vector(frame.camera.position),
        from_quat(frame.camera.rotation),
        frame.fov_deg,
    )
