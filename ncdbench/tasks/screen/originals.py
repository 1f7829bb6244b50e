"""The originals in one shape, so that only what they show can tell them apart."""

import math
from collections.abc import Callable, Sequence

from ncdbench.errors import InputError
from ncdbench.inputs.item import Item, require_distinct
from ncdbench.inputs.shrinking import LARGE_ABOVE, LENA_PIXELS, scaled_shape, shrunk


def in_one_shape(items: Sequence[Item], full_size: bool, note: Callable[[str], None]) -> list[Item]:
    """Any codec tells a padded pair from one that fits, whether or not it sees across the pair."""
    _require_usable(items)
    wide = any(item.shape[1] > item.shape[0] for item in items)
    turned = [wide and item.shape[0] > item.shape[1] for item in items]
    shapes = [item.shape[::-1] if turn else item.shape for item, turn in zip(items, turned, strict=True)]
    common = tuple(map(min, zip(*shapes, strict=True)))
    shape = common if full_size or math.prod(common) <= LARGE_ABOVE else scaled_shape(common, LENA_PIXELS)
    if all(item.shape == shape for item in items):
        return list(items)
    size = f"{shape[1]}x{shape[0]}"
    if len({item.shape for item in items}) > 1:
        changes = {"upright ones were transposed": any(turned)}
        changes["larger ones were scaled down and cropped to their middle"] = len(set(shapes)) > 1
        note(
            f"The images were brought to one shape, {size}, so that no verdict comes from shape or padding: "
            f"{', and '.join(change for change, made in changes.items() if made)}."
        )
    if shape != common:
        note(f"The images were shrunk to {size}, the scale of the paper's. --full-size keeps their size.")
    alike = [
        Item.of(item.name, shrunk(item.array().T if turn else item.array(), shape, crop=True))
        for item, turn in zip(items, turned, strict=True)
    ]
    try:
        _require_usable(alike)
    except InputError as error:
        raise InputError(f"screen brings its images to one shape, here {size}, and then {error}") from None
    return alike


def _require_usable(items: Sequence[Item]) -> None:
    if flat := [item.name for item in items if item.flat]:
        raise InputError(f"{flat[0]} is flat, one grey all over, so it has nothing to recognise")
    require_distinct(items, "screen")
