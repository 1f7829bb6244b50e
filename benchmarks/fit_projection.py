"""Fits the table that turns a SIFT descriptor into a point's code.

python benchmarks/fit_projection.py IMAGE...
"""

import sys
from importlib import resources

import numpy as np

from ncdbench import load_image
from ncdbench_plugins.copies import features, planes, points

COMPONENTS, FILING_BITS = 48, 20


def principal(values):
    """Standard deviations and axes, the widest first."""
    variances, axes = np.linalg.eigh(values.T @ values / len(values))
    return np.sqrt(variances[::-1].clip(0)), axes.T[::-1]


def rotation(size, rng):
    return np.linalg.qr(rng.standard_normal((size, size)))[0]


def fit(values):
    mirror, negative = points.IN_A_MIRROR, points.IN_A_NEGATIVE
    # Each axis changes sign under its own edit, and is left alone by the other.
    odd = [values - values[:, mirror], values - values[:, negative]]
    forms = np.array(
        [principal(each + each[:, other])[1][0] for each, other in zip(odd, (negative, mirror), strict=True)]
    )
    values = points.upright(values, forms)[0]
    spreads, axes = principal(values - values.mean(0))
    rng, evened = np.random.default_rng(0), (axes / np.sqrt(spreads[:, None] + 1e-9))[:COMPONENTS]
    # The bits that an index files by must be independent, and are steadiest on the widest axes.
    rows = np.vstack([axes[:FILING_BITS], *(rotation(COMPONENTS, rng) @ evened for _ in range(3))])
    rows = rows[: 8 * points.CODE_BYTES]
    return np.c_[np.vstack([forms, rows]), np.r_[0, 0, np.median(values @ rows.T, axis=0)]]


if __name__ == "__main__":
    images = (
        planes.stretched(planes.with_pixels(load_image(path), features.PIXELS)) for path in sys.argv[1:]
    )
    table = fit(np.vstack([points.descriptors(image)[1] for image in images]))
    np.save(str(resources.files("ncdbench_plugins.copies") / "projection.npy"), table.astype(np.float16))
