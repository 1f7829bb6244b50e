"""A plain function as a compressor."""

from collections.abc import Callable
from dataclasses import dataclass

from ncdbench.api import ByteCompressor
from ncdbench.foundation.source_hash import is_library


@dataclass(frozen=True)
class Function(ByteCompressor):
    name = "function"
    function: Callable[[bytes], bytes]

    def compress(self, data: bytes) -> bytes:
        return self.function(data)


def function_name(function: object) -> str:
    """With its module if that is a library, since they all call theirs `compress`."""
    module, name = getattr(function, "__module__", None) or "", getattr(function, "__name__", "")
    return f"{module}.{name}" if name and is_library(module) else name or "function"
