"""Keywords that every task takes."""

import math
from numbers import Integral
from typing import Any, TypedDict

import numpy as np

from ncdbench.components.registry import Files, Specs
from ncdbench.components.specs import suggestion
from ncdbench.engine.engine import Engine
from ncdbench.errors import SpecError, require
from ncdbench.inputs.images import ValueRange
from ncdbench.runs.listener import Listener


class Options(TypedDict, total=False):
    prepare: Specs
    full_size: bool
    seed: int
    value_range: ValueRange | None
    plugin: Files
    jobs: int | None
    cache: bool
    scheduler: Any
    engine: Engine | None
    timeout: float | None
    listener: Listener
    dry_run: bool


def check_options(options: Options) -> None:
    for key in options.keys() - Options.__optional_keys__:
        raise SpecError(f"unknown option {key!r}.{suggestion(key, Options.__optional_keys__)}")
    given: dict[str, Any] = dict(options)
    seed, jobs, timeout = given.get("seed", 0), given.get("jobs"), given.get("timeout")
    require(
        isinstance(seed, Integral) and int(seed) >= 0, f"seed must be a whole number from 0, not {seed!r}"
    )
    require(
        jobs is None or (isinstance(jobs, Integral) and 1 <= int(jobs) <= 1024), "jobs must be from 1 to 1024"
    )
    require(timeout is None or 0 < timeout < 1e6, "timeout must be above 0 and below a million seconds")
    low, high = value_range_of(options) or (0, 1)
    require(math.isfinite(high - low) and low < high, "the range must go from a lower value to a higher one")


def value_range_of(options: Options) -> ValueRange | None:
    if (given := options.get("value_range")) is None:
        return None
    require(np.shape(given) == (2,), f"value_range must be (low, high), not {given!r}")
    low, high = np.asarray(given).tolist()
    return low, high
