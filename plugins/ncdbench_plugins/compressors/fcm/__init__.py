"""Pinho and Ferreira's mixture of finite-context models (2011)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ncdbench.api import Compressor, Image, Shape, hookimpl, require
from ncdbench_plugins.lloyd_max import lloyd_max

if TYPE_CHECKING:
    from ncdbench_plugins.compressors.fcm.kernel import Mixture

HIGHEST_ORDER = 24
_MOST_COUNTERS = 2**25


@dataclass(frozen=True)
class Fcm(Compressor):
    """Pinho and Ferreira's mixture of finite-context models, on Lloyd-Max quantised pixels."""

    name = "fcm"
    libraries = ("numba",)
    speed = 75.0

    orders: tuple[int, ...] = (2, 4, 6)
    levels: int = 4
    alpha: float = 1 / 16
    gamma: float = 0.99

    def __post_init__(self) -> None:
        require(2 <= self.levels <= 256, "levels must be from 2 to 256")
        require(1e-9 <= self.alpha <= 1e9, "alpha must be from 1e-9 to 1e9")
        require(0 <= self.gamma <= 1, "gamma must be from 0 to 1")
        require(
            self.orders and all(0 <= order <= HIGHEST_ORDER for order in self.orders),
            f"orders must be one or more numbers from 0 to {HIGHEST_ORDER}",
        )
        require(len(set(self.orders)) == len(self.orders), "orders must all differ")
        require(
            sum(self.levels**order * (self.levels + 1) for order in self.orders) <= _MOST_COUNTERS,
            f"order {max(self.orders)} with {self.levels} levels needs more than "
            f"{4 * _MOST_COUNTERS >> 20} MiB of counters: use lower orders or fewer levels",
        )

    def load(self) -> None:
        self.bits(np.zeros((1, 1), np.uint8))

    def prepare(self, image: Image) -> Image:
        level_of, _ = lloyd_max(image, self.levels)
        # Several times as fast as level_of[image].
        return np.frombuffer(image.tobytes().translate(level_of.tobytes()), np.uint8).reshape(image.shape)

    def bits(self, image: Image) -> float:
        return self._mixture().measure(image)

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        mixture = self._mixture()
        first_bits = mixture.measure(first)
        return [first_bits + mixture.copy().measure(second) for second in seconds]

    def encode(self, image: Image) -> bytes:
        return self._mixture().encode(image)

    def decode(self, data: bytes, shape: Shape) -> Image:
        return self._mixture().decode(data, shape)

    def _mixture(self) -> "Mixture":
        from ncdbench_plugins.compressors.fcm.kernel import Mixture

        return Mixture.untrained(self.orders, self.levels, self.alpha, self.gamma)


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Fcm]
