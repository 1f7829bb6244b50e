"""An image may be coded as one half and then the other, which keeps `patch` normal on joined images."""

import numpy as np

from ncdbench_plugins.compressors.patch.plane_kernel import Plane

SPLITS = 1, 0, 0
"""The axis that each split halves: left and right, top and bottom, even and odd rows."""

_SAMPLES_A_SIDE = 64
_ALIKE = 0.5


def halves(image: Plane, split: int) -> tuple[Plane, Plane]:
    height, width = image.shape
    if split == 0:
        return image[:, : width // 2], image[:, width // 2 :]
    if split == 1:
        return image[: height // 2], image[height // 2 :]
    return image[::2], image[1::2]


def promising_splits(image: Plane, size: int) -> list[int]:
    """The splits that the encoder tries: all for two thumbnails, and at full size those that look alike."""
    possible = [split for split, axis in enumerate(SPLITS) if image.shape[axis] % 2 == 0]
    if size:
        return possible if image.size > 1.5 * size**2 else []
    return [split for split in possible if _alike(image, split)]


def _alike(image: Plane, split: int) -> bool:
    first, second = halves(image, split)
    if split == 2:
        # Neighbouring rows always look alike: a pair of them must be closer than one pair is to the next.
        rows = max(1, len(first) // _SAMPLES_A_SIDE)
        return bool(
            2 * np.abs(first[:-1:rows] - second[:-1:rows]).sum()
            < np.abs(first[1::rows] - second[:-1:rows]).sum()
        )
    rows, columns = (max(1, side // _SAMPLES_A_SIDE) for side in first.shape)
    a, b = (np.diff(half[::rows, ::columns]).astype(np.float64) for half in (first, second))
    return bool((a * b).sum() > _ALIKE * np.sqrt((a * a).sum() * (b * b).sum()))
