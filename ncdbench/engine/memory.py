"""Arrays kept for reuse, within a budget."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

from numpy.typing import NDArray


class RecentArrays:
    """The least recently used go first. The newest always stays, whatever its size."""

    def __init__(self, budget_bytes: int) -> None:
        self._arrays: OrderedDict[Hashable, NDArray[Any]] = OrderedDict()
        self._room = budget_bytes

    def get(self, key: Hashable) -> NDArray[Any] | None:
        if key in self._arrays:
            self._arrays.move_to_end(key)
        return self._arrays.get(key)

    def put(self, key: Hashable, array: NDArray[Any]) -> None:
        if self.get(key) is None:
            self._arrays[key] = array
            self._room -= footprint(array)
        while self._room < 0 and len(self._arrays) > 1:
            self._room += footprint(self._arrays.popitem(last=False)[1])


def footprint(array: NDArray[Any]) -> int:
    return array.nbytes + 400
