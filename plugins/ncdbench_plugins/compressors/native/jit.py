"""Compiles kernels with Numba, and keeps their machine code on disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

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


def _cached(function: Function, **options: bool) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    # With no source to read or no folder to write, each process compiles for itself.
    with suppress(RuntimeError, OSError):
        # Numba names the cached files after the function, and watches no source file but its own.
        function.__qualname__ += "_" + _fingerprint(function.__module__)
        compiled._cache = _ForgivingCache(function)
    return cast(Function, compiled)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation, never a result."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


@cache
def _fingerprint(module: str) -> str:
    return f"{module_hash(module)[:12]}{numba.config.BOUNDSCHECK or 0}"
