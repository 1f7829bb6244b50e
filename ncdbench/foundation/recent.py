"""Values kept for reuse, within a budget of bytes."""

from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_OVERHEAD_BYTES = 400


class Recent(Generic[K, V]):
    def __init__(self, budget_bytes: int) -> None:
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._room = budget_bytes

    def get(self, key: K) -> V | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: K, value: V, size: int, keep: int = 1) -> list[K]:
        """Returns the keys that made way, least recently used first. The newest `keep` always stay."""
        if self.get(key) is None:
            self._entries[key] = value, size + _OVERHEAD_BYTES
            self._room -= size + _OVERHEAD_BYTES
        dropped = []
        while self._room < 0 and len(self._entries) > keep:
            oldest, (_, freed) = self._entries.popitem(last=False)
            self._room += freed
            dropped.append(oldest)
        return dropped
