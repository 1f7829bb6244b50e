"""Logarithms and powers of two from plain arithmetic: they vectorise, and every machine rounds them alike."""

import math

import numpy as np

from ncdbench_plugins.compressors.native.jit import inline

_MANTISSA_BITS = 52
_BIAS = 1023
_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_LN2 = 0.6931471805599453
_LOWEST_POWER = -200.0


@inline
def log2(value: float) -> float:
    """Within 2e-9 for any positive normal number, by the series of artanh."""
    word = np.float64(value).view(np.int64)
    exponent = (word - _ROOT_HALF) >> _MANTISSA_BITS
    mantissa = np.int64(word - (exponent << _MANTISSA_BITS)).view(np.float64)
    ratio = (mantissa - 1) / (mantissa + 1)
    square = ratio * ratio
    series = 1 + square * (1 / 3 + square * (1 / 5 + square * (1 / 7 + square * (1 / 9))))
    return np.float64(np.int32(exponent) + 2 / _LN2 * ratio * series)


@inline
def exp2(power: float) -> float:
    """Within 3e-10 of itself for powers from -200 to 0, by Taylor's series. Lower powers count as -200."""
    power = max(power, _LOWEST_POWER)
    whole = np.floor(power + 0.5)
    rest = (power - whole) * _LN2
    tail = 1 / 24 + rest * (1 / 120 + rest * (1 / 720 + rest * (1 / 5040 + rest * (1 / 40320))))
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * tail)))
    return np.float64(series * np.int64((np.int32(whole) + _BIAS) << _MANTISSA_BITS).view(np.float64))
