"""Provisional."""

from typing import NamedTuple

import numpy as np

EXPECTED_SAMPLES = 48


class Sample(NamedTuple):
    steps: list
    weights: object
    last: bool


def fixed(steps):
    return Sample(steps, np.ones((1, len(steps))), True)


def sample(cycle, round_number):
    return fixed([k / 17 for k in range(1, 17)])


def is_settled(verdict, resampled):
    return True
