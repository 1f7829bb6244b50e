"""The global alignment that a stream carries: where the second image's frame lies in the first."""

from typing import NamedTuple

import numpy as np

from ncdbench.api import Shape
from ncdbench_plugins.compressors.patch.plane_kernel import Affine, Plane, resample

_STEPS_A_PIXEL = 8


class Warp(NamedTuple):
    """A change from laying one frame exactly over the other, mirrored or not.

    `moves` are in eighths of a pixel of the first image. For its rows and then its columns, they add to the
    distance covered down the second image, the distance covered across it, and the place of its centre.
    """

    mirrored: bool = False
    moves: tuple[int, ...] = (0,) * 6

    @classmethod
    def nearest(cls, affine: Affine, first: Shape, second: Shape) -> "Warp":
        mirrored = bool(affine[1, 1] < 0)
        moves = np.rint((affine * (*second, 1) - _frame(first, mirrored)) * _STEPS_A_PIXEL)
        return cls(mirrored, tuple(moves.astype(int).ravel().tolist()))

    def affine(self, first: Shape, second: Shape) -> Affine:
        moves = np.array(self.moves, np.float64).reshape(2, 3) / _STEPS_A_PIXEL
        return (_frame(first, self.mirrored) + moves) / (*second, 1)

    def apply(self, first: Plane, second: Shape) -> Plane:
        """The first image as it would look in the second's frame."""
        if first.shape == second and not any(self.moves):
            return first[:, ::-1].copy() if self.mirrored else first
        aligned = np.empty(second, np.float32)
        resample(first, self.affine(first.shape, second), aligned)
        return aligned


def _frame(first: Shape, mirrored: bool) -> Affine:
    return np.array([[first[0], 0, 0], [0, -first[1] if mirrored else first[1], 0]], np.float64)
