"""Finds and loads libnadir-play."""

import ctypes
import functools
import os
from pathlib import Path

from ._declarations import FUNCTIONS, ND_PLAY_ABI_VERSION

NAME = f"libnadir-play.so.{ND_PLAY_ABI_VERSION}"


def find() -> str:
    """Looks beside the package, then in a checkout's build, and then leaves it to the system."""
    package = Path(__file__).resolve().parent
    paths = (package / NAME, package / "../../../build" / NAME)
    return os.environ.get("NADIR_LIBRARY") or next((str(p) for p in paths if p.exists()), NAME)


@functools.cache
def load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(find())
        for name, (result, *parameters) in FUNCTIONS.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise OSError(f"{error}. Install Nadir, or set NADIR_LIBRARY to its {NAME}") from None
    return library
