"""The game library's functions, as native/env.h declares them."""

import ctypes
import warnings
from ctypes import c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from itertools import count, takewhile
from pathlib import Path
from typing import Any

SHIPPED_CONTENT = Path(__file__).with_name("content")
PROBLEM_BYTES = 512

_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "env_feature_name": (c_char_p, [c_uint32]),
    "env_action_name": (c_char_p, [c_uint32]),
    "env_content_load": (c_void_p, [c_void_p, c_size_t, c_bool, c_char_p]),
    "env_content_from_bundle": (c_void_p, [c_char_p, c_size_t, c_char_p]),
    "env_content_free": (None, [c_void_p]),
    "env_duels_new": (c_void_p, [c_void_p, c_uint32, *[c_char_p] * 4, *[c_void_p] * 4, c_char_p]),
    "env_duels_free": (None, [c_void_p]),
    "env_duels_seed": (None, [c_void_p, c_uint64]),
    "env_duels_reset": (None, [c_void_p]),
    "env_duels_reset_to_replay": (c_bool, [c_void_p, c_char_p, c_size_t, c_char_p]),
    "env_duels_command": (c_bool, [c_void_p, c_uint32, c_char_p, c_size_t, c_char_p]),
    "env_duels_step": (None, [c_void_p, c_void_p]),
    "env_duels_sample": (None, [c_void_p, c_void_p]),
    "env_duels_refused": (c_uint64, [c_void_p]),
    "env_live_observe": (c_bool, [c_void_p, c_char_p, c_size_t, c_void_p, c_void_p]),
    "env_live_command": (c_size_t, [c_void_p, c_char_p, c_size_t, c_uint32, c_char_p, c_size_t]),
}


def _load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libtickstone-env.so")))
    except OSError as cause:
        raise ImportError(
            f"tickstone.env cannot load the game library ({cause}). "
            "Run deploy/setup.sh in a checkout to get the C libraries, then install this package again."
        ) from cause
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()


def call(function: Any, *arguments: object, warn: bool = False) -> Any:
    """Calls a function whose last argument takes the reason for a false or null result.

    With `warn`, what it writes there when it succeeds becomes a warning.
    """
    problem = ctypes.create_string_buffer(PROBLEM_BYTES)
    result = function(*arguments, problem)
    if not result:
        raise ValueError(problem.value.decode())
    if warn and problem.value:
        warnings.warn(problem.value.decode(), stacklevel=3)
    return result


def names(function: Any) -> tuple[str, ...]:
    return tuple(name.decode() for name in takewhile(bool, map(function, count())))
