"""The C callbacks through which a play calls Python."""

import ctypes
import logging
from collections.abc import Callable
from typing import Any

from . import _declarations as c
from ._values import decode, from_value, to_value


class Callbacks:
    """Makes callbacks, and keeps them and their results alive.

    An exception cannot pass through C, so it is kept here until the call into the play returns.
    """

    def __init__(self) -> None:
        self.cause: Exception | None = None  # Became a script's error, which a script may catch.
        self.interruption: BaseException | None = None  # Must reach the caller in any case.
        self._made: list[object] = []
        self._result: object = None
        self._file: object = None

    def _make(self, prototype: Any, function: Callable[..., object], fallback: object) -> Any:
        def guarded(_context: int | None, *arguments: object) -> object:
            try:
                return function(*arguments)
            except BaseException as error:
                self.interruption = self.interruption or error
                return fallback

        self._made.append(prototype(guarded))
        return self._made[-1]

    def logger(self, log: Callable[[str], object] | None) -> Any:
        def write(kind: int, line: bytes) -> None:
            if kind != c.LogKind.PRINT:
                logging.getLogger("nadir").warning("%s", line.decode(errors="replace"))
            elif log:
                log(line.decode(errors="replace"))

        return self._make(c.nd_play_logger, write, None)

    def loader(self, load: Callable[[str], bytes | str | None]) -> Any:
        def read(path: bytes, size: Any) -> int | None:
            content = load(decode(path))
            if content is None:
                return None
            data = content.encode() if isinstance(content, str) else bytes(memoryview(content))
            self._file, size[0] = data, len(data)
            return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value

        return self._make(c.nd_play_loader, read, None)

    def function(self, function: Callable[..., object]) -> Any:
        def call(arguments: Any, count: int, result: Any) -> bool:
            try:
                value = to_value(function(*(from_value(arguments[i]) for i in range(count))))
                succeeded = True
            except Exception as error:
                self.cause = error
                value, succeeded = to_value(f"{type(error).__name__}: {error}"), False
            self._result = result[0] = value
            return succeeded

        return self._make(c.nd_play_function, call, False)
