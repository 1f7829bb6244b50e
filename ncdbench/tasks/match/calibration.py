"""How near is too near for chance: a threshold from the distances between unrelated pictures."""

import math
from collections.abc import Sequence

import numpy as np

from ncdbench.distances.base import Distance
from ncdbench.engine.measurer import Numbers
from ncdbench.inputs.item import Item

CALIBRATION_IMAGES = 32
_CLOUDS, _CLOUD_SIDE = 24, 128
_ENOUGH_PAIRS = 100


def calibrated_threshold(distance: Distance, gallery: Sequence[Item]) -> float | None:
    """The stricter of two limits: one from random clouds, and one from the gallery's own pairs.

    Clouds are surely unrelated, however small the gallery. Its pairs show when its images are more alike
    than that, as faces are.
    """
    clouds = _pair_distances(distance, [_cloud(seed) for seed in range(_CLOUDS)])
    if not len(clouds) or np.median(clouds) <= 0:
        return None
    # The nearest of more images is nearer by chance: each factor of a hundred costs another step.
    steps = max(1.0, math.log10(len(gallery)) / 2)
    # Real pictures have look-alikes, which clouds lack.
    threshold = _below_chance(clouds, steps + 1)
    by_digest = {item.digest: item for item in gallery if not item.flat}
    chosen = [by_digest[digest] for digest in sorted(by_digest)[:CALIBRATION_IMAGES]]
    if len(chosen) > 1 and len(pairs := _pair_distances(distance, chosen)):
        scaled = threshold * float(np.median(pairs) / np.median(clouds))
        unrelated = pairs[pairs >= scaled]  # The others are copies of each other.
        enough = len(unrelated) >= _ENOUGH_PAIRS
        threshold = min(threshold, _below_chance(unrelated, steps) if enough else scaled)
    return threshold


def _below_chance(distances: Numbers, steps: float) -> float:
    """From the median to the first percentile is one step. This is `steps` more, in proportion."""
    low, median = np.percentile(distances, [1, 50])
    return float(low * (low / median) ** steps) if low > 0 else 0.0


def _pair_distances(distance: Distance, items: Sequence[Item]) -> Numbers:
    described = distance.describe(items)
    pairs: Numbers = distance.matrix(described, described)[~np.eye(len(items), dtype=bool)]
    return pairs[~np.isnan(pairs)]


def _cloud(seed: int) -> Item:
    """Noise whose spectrum falls off as a photograph's does."""
    rng = np.random.default_rng(seed)
    frequency = np.hypot(np.fft.fftfreq(_CLOUD_SIDE)[:, None], np.fft.rfftfreq(_CLOUD_SIDE))
    frequency[0, 0] = np.inf
    cloud = np.fft.irfft2(
        np.fft.rfft2(rng.standard_normal((_CLOUD_SIDE,) * 2)) / frequency ** rng.uniform(1, 1.5)
    )
    return Item.of("cloud", np.rint((cloud - cloud.min()) / np.ptp(cloud) * 255).astype(np.uint8))
