"""A component as the user chose it, and all that its output depends on."""

import hashlib
import sys
import uuid
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Generic, TypeVar

import cloudpickle
import numpy as np

from ncdbench import __version__
from ncdbench.api import Component
from ncdbench.components.plugin_file import PluginFile
from ncdbench.foundation import source_hash

C = TypeVar("C", bound=Component, covariant=True)


@dataclass(frozen=True, eq=False)
class Chosen(Generic[C]):
    label: str
    """As the user named it."""
    component: C
    origin: str = ""
    """The distribution and its version, or the file."""

    @cached_property
    def _module(self) -> str:
        return type(self.component).__module__

    @cached_property
    def by_reference(self) -> bool:
        """Whether workers import the class for themselves, as opposed to being sent its code."""
        return source_hash.importable(self._module) and "<locals>" not in type(self.component).__qualname__

    @cached_property
    def source(self) -> str | None:
        if self.by_reference:
            return source_hash.module_hash(self._module)
        if "<locals>" in type(self.component).__qualname__:
            return None
        return self.file.digest if self.file else None

    @cached_property
    def file(self) -> PluginFile | None:
        return PluginFile.of(self._module)

    @cached_property
    def version(self) -> str:
        return str(self.component.version())

    @cached_property
    def _parameters(self) -> dict[str, object]:
        values = {field.name: getattr(self.component, field.name) for field in fields(self.component)}
        if "__dataclass_fields__" not in vars(type(self.component)):
            # A subclass that was not declared a dataclass keeps its settings as attributes, or in slots.
            state: Any = object.__getstate__(self.component)
            for part in state if isinstance(state, tuple) else (state,):
                values |= part or {}
        return values

    def is_like(self, other: "Chosen[Any]") -> bool:
        """Not `==` of the components, which sees only a dataclass's fields."""
        alike = type(self.component) is type(other.component) and self._plain and other._plain
        return self.component is other.component or (alike and self._parameters == other._parameters)

    @cached_property
    def _plain(self) -> bool:
        return _is_plain(tuple(self._parameters.values()))

    @cached_property
    def lasting(self) -> bool:
        """Whether sizes may outlive the run. Code from a notebook can change in ways that no hash sees."""
        return self.source is not None and self._plain

    @cached_property
    def identity(self) -> str:
        if not self.lasting:
            return uuid.uuid4().hex
        name = type(self.component).__qualname__
        text = f"{__version__}|{self.component.name}|{name}|{self._parameters}|{self.version}|{self.source}"
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]

    @cached_property
    def pickled(self) -> bytes:
        module = sys.modules.get(self._module)
        if module is None or self.file or self._module == "__main__" or source_hash.importable(self._module):
            return bytes(cloudpickle.dumps(self.component))
        cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(self.component))
        finally:
            cloudpickle.unregister_pickle_by_value(module)

    @property
    def provenance(self) -> str:
        return "; ".join(
            filter(None, (self.origin, self.version, self.source and f"source {self.source[:12]}"))
        )


def _is_plain(value: object) -> bool:
    """Whether the value's repr is all that there is to it."""
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return isinstance(value, bool | int | float | str | bytes | np.number | None)
