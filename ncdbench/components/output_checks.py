"""Holds what a component returns to the contract, so that nonsense never becomes a figure."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Baseline, Component, Image, Method
from ncdbench.errors import NcdbenchError


def checked_image(returned: object, component: Component) -> Image:
    if not isinstance(returned, np.ndarray):
        raise NcdbenchError(f"{component.name} returned {type(returned).__name__}, not a 2-D uint8 image")
    dimensions = (2, 3) if "colour" in component.accepted_inputs else (2,)
    if not (returned.dtype == np.uint8 and returned.ndim in dimensions and returned.size):
        what = f"{returned.dtype} of shape {returned.shape}"
        raise NcdbenchError(f"{component.name} returned {what}, not a 2-D uint8 image")
    return returned


def prepares(method: Method) -> bool:
    return type(method).prepare is not Method.prepare


def checked_prepared(method: Method, image: Image) -> NDArray[Any]:
    if not prepares(method):
        return image
    prepared = method.prepare(image)
    return (
        checked_features(method, prepared)
        if isinstance(method, Baseline)
        else checked_image(prepared, method)
    )


def checked_features(method: Method, features: object) -> NDArray[Any]:
    if np.asarray(features).dtype.kind not in "buifc":
        raise NcdbenchError(f"{method.name} prepared {type(features).__name__}, not a numeric array")
    return np.asarray(features)


def checked_number(method: Method, value: object) -> float:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool | np.bool_)
    if not (is_number and math.isfinite(number := float(value))):  # type: ignore[arg-type]
        raise NcdbenchError(f"returned {value!r:.40}, which is not a finite number")
    if number <= 0 and not isinstance(method, Baseline):
        raise NcdbenchError(f"returned a size of {number:g} bits")
    return number


def checked_numbers(method: Method, values: Any, shape: tuple[int, ...]) -> NDArray[np.float64]:
    array = np.asarray(values if isinstance(values, np.ndarray) else list(values))
    if array.shape != shape:
        raise NcdbenchError(f"returned figures of shape {array.shape}, not {shape}")
    floor = -math.inf if isinstance(method, Baseline) else 0
    if array.dtype.kind not in "iuf" or not (array.min() > floor and array.max() < math.inf):
        array = np.reshape([checked_number(method, value) for value in array.ravel().tolist()], shape)
    return array.astype(np.float64, copy=False)
