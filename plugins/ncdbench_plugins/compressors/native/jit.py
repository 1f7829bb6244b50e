"""Compiles kernels with Numba, and keeps their machine code on disk."""

import ast
import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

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
    with suppress(RuntimeError, OSError, SyntaxError, ValueError):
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
    """A digest of a module's source, and of all that it imports from its package, directly or not."""
    reached = [module]
    for name in reached:
        reached += sorted(_imports(name).difference(reached))
    sources = [_source(name) for name in reached]
    return hashlib.sha256(repr((sources, numba.config.BOUNDSCHECK)).encode()).hexdigest()[:12]


@cache
def _source(module: str) -> bytes:
    try:
        source = sys.modules[module]
        return cast(bytes, cast(Any, source.__loader__).get_data(source.__file__))
    except (KeyError, AttributeError) as error:
        raise OSError(f"{module} has no source file") from error


@cache
def _imports(module: str) -> frozenset[str]:
    names: set[str] = set()
    for statement in ast.parse(_source(module)).body:
        if isinstance(statement, ast.Import):
            names.update(alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            relative = "." * statement.level + (statement.module or "")
            parent = resolve_name(relative, sys.modules[module].__package__)
            names.update([parent], (f"{parent}.{alias.name}" for alias in statement.names))
    package = module.partition(".")[0]
    return frozenset(name for name in names if name in sys.modules and name.partition(".")[0] == package)
