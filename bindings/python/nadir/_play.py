"""The Play class. <nadir/play.h> describes the C function behind each method in full."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NewType

import numpy as np
from numpy.typing import NDArray

from . import _declarations as c
from . import _library
from ._callbacks import Callbacks
from ._frames import Bodies, Frame, copy_frame
from ._shapes import Shape
from ._values import (
    Body,
    Instance,
    Quat,
    StrPath,
    encode,
    from_handle,
    from_value,
    to_handle,
    to_pose,
    to_value,
    to_values,
    whole,
)

Checkpoint = NewType("Checkpoint", int)

ORIGIN, IDENTITY = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0)
INT32_MAX = 2**31 - 1

# Python sees Ctrl-C only between calls into C, so a long run takes this many ticks at a time.
TICKS_PER_CALL = 64


class NadirError(RuntimeError):
    """A call failed. If a script did, the message starts with its file and line."""


def _player(number: int, lowest: int = 1) -> int:
    return whole("the player", number, lowest, c.ND_PLAY_MAX_PLAYERS)


class Play:
    """A running level, with a Lua state of its own.

    Use it in a `with` statement, or call `close`. Calls release the GIL, so different plays run at
    once on different threads. A play can always be used again after a NadirError.
    """

    _handle: int | None = None

    def __init__(
        self,
        level: StrPath | None = None,
        *,
        project: StrPath | None = None,
        seed: int = 0,
        rate: float = 60,
        tunables: Mapping[str, object] | None = None,
        tuning: StrPath | None = None,
        functions: Mapping[str, Callable[..., object]] | None = None,
        log: Callable[[str], object] | None = print,
        load: Callable[[str], bytes | str | None] | None = None,
        script_folder: StrPath | None = None,
        threads: int = 0,
        time_limit: float | None = 5,
        memory_limit: int | None = 2048,
        trusted: bool = False,
        report_events: bool = False,
        undo_errors: bool = False,
    ) -> None:
        """Opens a level: whatever `nadir run` takes, a project's folder, or None for an empty one.

        `tunables` and the file `tuning` give starting values, as --set and --tuning do. Scripts
        see `functions` in `nadir.host`, and print through `log`. `load` returns the content of one
        of the project's files, or None, in place of the disk. A limit of None is no limit. The
        other options are the fields of nd_play_def.
        """
        self._c = _library.load()
        self._callbacks = Callbacks()
        self._lock = threading.RLock()
        self._depth = 0  # How many calls into the play are running.
        self._process = os.getpid()
        megabytes = -1 if memory_limit is None else memory_limit
        definition = c.nd_play_def(
            size=ctypes.sizeof(c.nd_play_def),
            threads=whole("threads", threads, 0, INT32_MAX),
            project=encode(project),
            script_folder=encode(script_folder),
            rate=rate,
            seed=whole("the seed", seed, -(2**63), 2**63 - 1),
            time_limit=-1 if time_limit is None else time_limit,
            memory_limit=whole("memory_limit", megabytes, -1, INT32_MAX),
            trusted=trusted,
            report_events=report_events,
            undo_errors=undo_errors,
            log=self._callbacks.logger(log),
        )
        if load:
            definition.load = self._callbacks.loader(load)
        error = c.nd_error()
        self._handle = self._c.nd_play_create(definition, error)
        if not self._handle:
            raise NadirError(error.message.decode(errors="replace"))
        try:
            for name, function in (functions or {}).items():
                self._do("nd_play_define", encode(name), self._callbacks.function(function), None)
            if tuning is not None:
                self.load_tuning(tuning)
            for name, value in (tunables or {}).items():
                self.set_tunable(name, value)
            self.open(level)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Finishes any recording, and frees the play. Closing it again does nothing."""
        if self._handle is None or self._process != os.getpid():
            return
        with self._lock:
            if self._depth > 0:
                raise NadirError("a callback cannot close the play that called it")
            handle, self._handle = self._handle, None
            self._c.nd_play_destroy(handle)

    def __enter__(self) -> "Play":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a Play cannot be copied or pickled: use checkpoint() or record()")

    def _open_handle(self) -> int:
        if self._handle is None:
            raise NadirError("the play is closed")
        if self._process != os.getpid():
            raise NadirError("a play does not survive a fork: create it in the new process")
        return self._handle

    def _do(self, function: str, *arguments: object) -> Any:
        """Calls a C function that returns false, 0 or NULL if it fails."""
        with self._lock:
            handle, callbacks = self._open_handle(), self._callbacks
            self._depth += 1
            try:
                result = getattr(self._c, function)(handle, *arguments)
            finally:
                self._depth -= 1
            cause = interruption = None
            if self._depth == 0:
                cause, interruption = callbacks.cause, callbacks.interruption
                callbacks.cause = callbacks.interruption = None
            if interruption:
                raise interruption
            if not result:
                raise NadirError(self._c.nd_play_error(handle).decode(errors="replace")) from cause
            return result

    def _get(self, function: str, *arguments: object) -> Any:
        """Calls a C function whose last parameter receives a value."""
        value = c.nd_value()
        with self._lock:
            self._do(function, *arguments, value)
            return from_value(value)

    def _describe(self) -> Any:
        with self._lock:
            info = self._c.nd_play_describe(self._open_handle()).contents
            return c.nd_play_info.from_buffer_copy(info)

    def open(self, level: StrPath | None) -> None:
        """Replaces the level. If the new one fails to load, the old one carries on."""
        self._do("nd_play_open", encode(level))

    # ---- Input and time ----

    def set_action(self, action: str, value: float, player: int = 1) -> None:
        """Holds an action, such as "throttle" or "jump", at a value."""
        self._do("nd_play_set_action", _player(player), encode(action), float(value))

    def send_control(self, control: str, value: float, player: int = 1) -> None:
        """Moves a control, such as "w" or "pad_left_x"."""
        self._do("nd_play_send_control", _player(player), encode(control), float(value))

    def set_view(self, rotation: Iterable[float] | None, player: int = 1) -> None:
        """Sets the view that characters steer by. None follows the level's camera again."""
        view = None if rotation is None else c.nd_quat(*Quat._make(rotation))
        self._do("nd_play_set_view", _player(player), view)

    def step(self, ticks: int = 1) -> None:
        for taken in range(0, whole("ticks", ticks, 0, INT32_MAX), TICKS_PER_CALL):
            self._do("nd_play_step", min(ticks - taken, TICKS_PER_CALL))

    def advance(self, seconds: float) -> float:
        """Takes the ticks that are due after more real time. Returns the blend for `read_frame`."""
        blend = ctypes.c_float()
        self._do("nd_play_advance", seconds, blend)
        return blend.value

    @property
    def tick(self) -> int:
        """The ticks taken since the level was opened."""
        return int(self._describe().tick)

    @property
    def rate(self) -> float:
        """Ticks per second."""
        return float(self._describe().rate)

    @property
    def world_number(self) -> int:
        """Goes up whenever the play gets another world, in which old handles mean nothing."""
        return int(self._describe().world_number)

    @property
    def has_quit(self) -> bool:
        """Whether a script has called nadir.quit."""
        return bool(self._describe().has_quit)

    @property
    def is_repeat(self) -> bool:
        """Whether this tick was taken once already, before a restore."""
        return bool(self._describe().is_repeat)

    def hash(self) -> str:
        """Returns the hash of the physical state, as `nadir run --hash` prints it."""
        with self._lock:
            return f"{self._c.nd_play_hash(self._open_handle()):016x}"

    # ---- Reading the world ----

    def read_frame(self, dt: float = 0, blend: float = 1) -> Frame:
        """Runs the level's camera for `dt` seconds, and returns all that moves."""
        with self._lock:
            return copy_frame(self._do("nd_play_read_frame", dt, blend).contents)

    def bodies(self, *, static: bool = False, blend: float = 1) -> Bodies:
        """Returns the moving bodies, and with `static` all others too. This runs no script."""
        with self._lock:
            handle = self._open_handle()
            buffer = (c.nd_play_body * self._c.nd_play_bodies(handle, blend, static, None, 0))()
            self._c.nd_play_bodies(handle, blend, static, buffer, len(buffer))
            return Bodies(buffer)

    def get_bodies(self, bodies: Iterable[Body], blend: float = 1) -> Bodies:
        """Returns only these bodies, in their order."""
        handles = [to_handle(body) for body in bodies]
        buffer = (c.nd_play_body * len(handles))()
        for handle, row in zip(handles, buffer, strict=True):
            self._do("nd_play_get_body", handle, blend, row)
        return Bodies(buffer)

    def triangles(self, body: Body) -> NDArray[np.float32]:
        """Returns an (n, 3, 3) array that draws a body in its own space, counter-clockwise."""
        read = c.nd_play_body()
        with self._lock:
            self._do("nd_play_get_body", to_handle(body), 1, read)
            count = self._c.nd_shape_tessellate(read.shape, None, 0) if read.shape else 0
            corners = (c.nd_vec3 * (3 * count))()
            if count > 0:
                self._c.nd_shape_tessellate(read.shape, corners, count)
        return np.frombuffer(memoryview(corners), np.float32).reshape(count, 3, 3)

    def find(self, name: str) -> Body:
        """Returns the body of the body, vehicle or character that has a name."""
        body = c.nd_body()
        self._do("nd_play_find", encode(name), body)
        return from_handle(body)

    # ---- Changing the world ----

    def add_body(
        self,
        shape: Shape,
        position: Iterable[float] = ORIGIN,
        rotation: Iterable[float] = IDENTITY,
        *,
        type: Literal["static", "kinematic", "dynamic"] = "static",
        name: str | None = None,
        **fields: object,
    ) -> Body:
        """Adds a body. `fields` are any others of `world:body`, such as `friction`."""
        if type.upper() not in c.BodyType.__members__:
            raise ValueError(f"the type must be static, kinematic or dynamic, got {type!r}")
        definition = c.nd_play_body_def(
            size=ctypes.sizeof(c.nd_play_body_def),
            type=c.BodyType[type.upper()],
            pose=to_pose(position, rotation),
            name=encode(name),
            fields=ctypes.pointer(to_value(fields)),
            **shape.fields,
        )
        body = c.nd_body()
        self._do("nd_play_add_body", definition, body)
        return from_handle(body)

    def spawn(
        self,
        class_name: str,
        position: Iterable[float] = ORIGIN,
        rotation: Iterable[float] = IDENTITY,
        *,
        player: int = 0,
        **options: object,
    ) -> Instance:
        """Spawns a class, such as "vehicles.racer". `options` are any others of `world:spawn`."""
        body, pose, driver = c.nd_body(), to_pose(position, rotation), _player(player, 0)
        self._do("nd_play_spawn", encode(class_name), pose, driver, to_value(options), body)
        return Instance(body.index, body.generation)

    def move_body(
        self, body: Body, position: Iterable[float], rotation: Iterable[float] = IDENTITY
    ) -> None:
        """A kinematic body gets there during the next tick. Any other is teleported."""
        self._do("nd_play_move_body", to_handle(body), to_pose(position, rotation))

    def remove_body(self, body: Body) -> None:
        self._do("nd_play_remove_body", to_handle(body))

    # ---- Scripts and tunables ----

    def get_state(self, path: str = "") -> Any:
        """Reads a field of the level's `state`, such as "entries.2.laps"."""
        return self._get("nd_play_get_state", encode(path))

    def set_state(self, path: str, value: object) -> None:
        self._do("nd_play_set_state", encode(path), to_value(value))

    def call(self, code: str, *arguments: object) -> Any:
        """Runs a Lua expression or statements, which see the arguments as `...`."""
        return self._get("nd_play_call", encode(code), to_values(arguments), len(arguments))

    def query(self, code: str, *arguments: object) -> Any:
        """Like `call`, for code that only reads. A recording leaves it out."""
        return self._get("nd_play_query", encode(code), to_values(arguments), len(arguments))

    def get_tunable(self, name: str) -> Any:
        return self._get("nd_play_get_tunable", encode(name))

    def set_tunable(self, name: str, value: object) -> None:
        """None gives the tunable its default again."""
        self._do("nd_play_set_tunable", encode(name), to_value(value))

    def list_tunables(self) -> list[dict[str, Any]]:
        """Each has `name`, `value` and `default`, and any of `min`, `max`, `step` and `choices`."""
        return list(self._get("nd_play_list_tunables"))

    def load_tuning(self, path: StrPath) -> None:
        self._do("nd_play_load_tuning", encode(path))

    def reload(self) -> None:
        """Loads the scripts again. If that fails, the old code carries on."""
        self._do("nd_play_reload")

    def reload_if_saved(self) -> bool:
        """Reloads if any of the play's files has been saved, and returns whether it did."""
        reloaded = ctypes.c_bool()
        self._do("nd_play_reload_if_saved", reloaded)
        return reloaded.value

    # ---- Checkpoints and recordings ----

    def checkpoint(self) -> Checkpoint:
        """Saves the whole play, until `drop_checkpoint`, `open` or `close`."""
        return Checkpoint(self._do("nd_play_checkpoint"))

    def restore(self, checkpoint: Checkpoint) -> None:
        self._do("nd_play_restore", checkpoint)

    def drop_checkpoint(self, checkpoint: Checkpoint) -> None:
        self._do("nd_play_drop_checkpoint", checkpoint)

    def record(self, path: StrPath | None) -> None:
        """Starts a recording for `nadir replay`, before any tick or change. None finishes it."""
        self._do("nd_play_record", encode(path))
