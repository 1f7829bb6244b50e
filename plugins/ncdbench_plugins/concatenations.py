"""Ways to give two images to a compressor. Sizes that differ are padded, never resampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ncdbench.api import Compressor, Concatenation, Image, Shape, hookimpl, pad, stack


@dataclass(frozen=True)
class Horizontal(Concatenation):
    """Side by side."""

    name = "horizontal"
    accepted_inputs = ("grey", "colour")

    def join(self, first: Image, second: Image) -> Image:
        return np.concatenate([pad(first, height=len(second)), pad(second, height=len(first))], axis=1)

    def pads(self, compressor: Compressor, first: Shape, second: Shape) -> bool:
        return first[0] != second[0]


@dataclass(frozen=True)
class Vertical(Concatenation):
    """One above the other."""

    name = "vertical"
    accepted_inputs = ("grey", "colour")

    def join(self, first: Image, second: Image) -> Image:
        return stack(first, second)

    def pads(self, compressor: Compressor, first: Shape, second: Shape) -> bool:
        return first[1] != second[1]

    def equivalent(self, compressor: Compressor, first: Shape, second: Shape) -> Concatenation:
        return InSequence() if compressor.stacks(first, second) else self


@dataclass(frozen=True)
class InSequence(Concatenation):
    """The second image is coded apart, by the model that the first left behind."""

    name = "sequence"
    accepted_inputs = ("grey", "colour", "bytes")
    keeps_apart = True

    def join(self, first: Image, second: Image) -> Image:
        return stack(first, second)

    def bits(self, compressor: Compressor, first: Image, seconds: Sequence[Image]) -> list[float]:
        return compressor.bits_after(first, seconds)

    def pads(self, compressor: Compressor, first: Shape, second: Shape) -> bool:
        return first[1] != second[1] and compressor.stacks(first, second)


@dataclass(frozen=True)
class Interleave(Concatenation):
    """Rows taken from each in turn."""

    name = "interleave"
    accepted_inputs = ("grey", "colour")

    def join(self, first: Image, second: Image) -> Image:
        rows = np.concatenate([pad(first, *second.shape[:2]), pad(second, *first.shape[:2])], axis=1)
        return rows.reshape(2 * len(rows), -1, *rows.shape[2:])


@hookimpl
def ncdbench_concatenations() -> list[type[Concatenation]]:
    return [Horizontal, Vertical, InSequence, Interleave]
