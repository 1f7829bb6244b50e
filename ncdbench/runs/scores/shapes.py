"""Images cut to one shape. A codec tells a padded pair from one that fits, and NCD favours like sizes."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ncdbench.api import Image
from ncdbench.distances.base import Distance
from ncdbench.inputs.item import Item
from ncdbench.inputs.shrinking import middle, shrunk
from ncdbench.runs.workbench import Workbench

_SMALLEST_SHARE = 0.1
"""Up to this share of the images are enlarged, so that a few small ones do not cost the rest their edges."""


def as_shown(
    bench: Workbench, distance: Distance, items: Sequence[Item], others: Sequence[Item] = ()
) -> list[Item]:
    """The items and then the others, cut to suit the items if the distance could score from shapes."""
    every = [*items, *others]
    if bench.loader.input == "bytes" or len({item.shape for item in every}) == 1:
        return every
    if not distance.minds_shape(every):
        return every
    height, width = common_shape(items)
    bench.record.note(
        f"The images differ in shape. Compressors that could score from that were given the middle "
        f"{width}x{height} of each."
    )
    return [item if item.shape[:2] == (height, width) else _cut_item(item, height, width) for item in every]


def common_shape(items: Sequence[Item]) -> tuple[int, int]:
    def least(sides: Sequence[int]) -> int:
        floor = max(np.quantile(sides, _SMALLEST_SHARE, method="lower"), np.median(sides) / 2)
        return min(side for side in sides if side >= floor)

    return least([item.shape[0] for item in items]), least([item.shape[1] for item in items])


def _cut_item(item: Item, height: int, width: int) -> Item:
    """Known by its source, so that a cached run decodes nothing."""
    digest = hashlib.sha256(f"{item.digest} cut to {width}x{height}".encode()).hexdigest()
    shape = (height, width, *item.shape[2:])
    return replace(item, digest=digest, shape=shape, array=partial(_cut, item, height, width))


def _cut(item: Item, height: int, width: int) -> Image:
    """Resampling leaves a trace of the size, so only one too small, or over twice too large, is scaled."""
    image = item.array()
    ratio = min(image.shape[0] / height, image.shape[1] / width)
    factor = ratio if ratio < 1 else math.ceil(ratio / 2)
    return shrunk(middle(image, (height, width), factor), (height, width))
