"""Runs Nadir's levels, vehicles and characters from Python.

    with nadir.Play("crates") as play:
        play.set_action("throttle", 1)
        play.step(60)
        print(play.bodies().positions)

`nadir.gym` makes a Gymnasium environment from a level.
"""

from ._declarations import BodyType, EventKind
from ._frames import Bodies, Event, Frame
from ._play import Checkpoint, NadirError, Play
from ._shapes import Shape, box, capsule, cylinder, heightfield, hull, mesh, sphere
from ._values import Body, Instance, Opaque, Quat, Vec3

__all__ = [
    "Bodies",
    "Body",
    "BodyType",
    "Checkpoint",
    "Event",
    "EventKind",
    "Frame",
    "Instance",
    "NadirError",
    "Opaque",
    "Play",
    "Quat",
    "Shape",
    "Vec3",
    "box",
    "capsule",
    "cylinder",
    "heightfield",
    "hull",
    "mesh",
    "sphere",
]
