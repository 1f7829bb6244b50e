"""What shows through a picture's transparent parts."""

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from ncdbench.inputs.picture import reduction

_JUDGED_PIXELS = 1 << 18
# An edge is hidden on a backdrop if it keeps less than this of its contrast on the opposite one.
_FAINT = 1 / 16
# A backdrop is given up if it hides this much, for each edge that it shows.
_TOO_MUCH = 1 / 2


def flattened(image: PIL.Image.Image) -> PIL.Image.Image:
    """On white, unless that hides the picture, as it does a white logo."""
    if not image.has_transparency_data:
        return image
    grey, image = image.mode in ("1", "L", "LA"), image.convert("RGBA")
    if image.getchannel("A").getextrema()[0] != 255:
        level = _level(image)
        image = PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, (level, level, level)), image)
    return image.convert("L") if grey else image


def _level(image: PIL.Image.Image) -> int:
    """White, else black, else the grey between them."""
    small = image.convert("LA").reduce(reduction(image.height * image.width, _JUDGED_PIXELS))
    grey, alpha = np.moveaxis(np.asarray(small, np.float32), 2, 0)
    on_black = grey * alpha / 255
    black, white = _edges(on_black), _edges(on_black + 255 - alpha)
    return 255 if not _hides(white, black) else 0 if not _hides(black, white) else 128


def _edges(image: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.concatenate([np.abs(np.diff(image, axis=axis)).ravel() for axis in (0, 1)])


def _hides(shown: NDArray[np.float32], opposite: NDArray[np.float32]) -> bool:
    return bool(opposite[shown < _FAINT * opposite].sum() > _TOO_MUCH * shown.sum())
