"""Compiles kernels with Numba, and keeps their machine code on disk.

Every use of Numba's internals here is for speed alone, and is dropped if it fails.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba

from ncdbench.api import module_hash

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """A loop that Python calls, with its machine code kept beside the source, or else in a user folder."""
    return _cached(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that neither makes nor returns arrays, and so is spared counting references to them.

    That counting can cost more than all the rest of a loop that passes arrays to `inline` steps.
    """
    return _cached(function, _nrt=False)


def inline(function: Function) -> Function:
    """A step that only kernels call."""
    return cast(Function, numba.njit(function, inline="always", error_model="numpy"))


def _cached(function: Function, **private: bool) -> Function:
    options = _known_options(no_cfunc_wrapper=True, **private)
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    # With no source to read or no folder to write, each process compiles for itself.
    with suppress(Exception):
        from numba.core.caching import FunctionCache

        # Numba names the cached files after the function, and watches no source file but its own.
        function.__qualname__ += "_" + _fingerprint(function.__module__)
        compiled._cache = _ForgivingCache(FunctionCache(function), compiled._cache)
    return cast(Function, compiled)


def _known_options(**options: bool) -> dict[str, bool]:
    """These are private to Numba and only save time, so any that it has dropped is left out."""
    try:
        from numba.core.cpu import CPUTargetOptions
    except ImportError:
        return {}
    return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}


class _ForgivingCache:
    """A damaged file, a full disk or a change within Numba costs a compilation, never a result."""

    def __init__(self, disk: Any, no_cache: Any) -> None:
        self._disk, self._no_cache = disk, no_cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._no_cache, name)

    def load_overload(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return self._disk.load_overload(*arguments, **keywords)
        except Exception:
            with suppress(Exception):
                self._disk.flush()
            return None

    def save_overload(self, *arguments: Any, **keywords: Any) -> None:
        with suppress(Exception):
            self._disk.save_overload(*arguments, **keywords)


@cache
def _fingerprint(module: str) -> str:
    return f"{module_hash(module)[:12]}{numba.config.BOUNDSCHECK or 0}"
