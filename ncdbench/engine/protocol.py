"""What passes between the engine and a worker."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.components.plugin_file import PluginFile

MAX_PREPARED_BYTES = 1 << 18
"""A larger prepared image is not worth sending back and storing: workers make it when they need it."""

MAX_TABLE_BYTES = 1 << 21
"""The same for a table, which can cost a hundred times more to make than to compare."""

Arrays = dict[str, NDArray[Any]]


class Shipped(NamedTuple):
    """A component on its way to a worker."""

    label: str
    pickled: bytes
    version: str
    source: str | None
    """The hash that the worker's own copy of the source must have, if it imports one."""
    file: PluginFile | None


JOB = np.dtype([("first", np.int32), ("second", np.int32), ("recipe", np.int32), ("step", np.float64)])
"""Places in a list of items and a list of recipes. A transform, at `step`, applies to the second item."""

ALONE = -1
"""The `first` of a job on one item."""


def exhibit(image: NDArray[Any], features: NDArray[Any]) -> NDArray[Any]:
    """One side of a pair that is to be judged, as one array."""
    both = np.empty((), [("image", image.dtype, image.shape), ("features", features.dtype, features.shape)])
    both["image"], both["features"] = image, features
    return both


@dataclass
class Batch:
    method: str | None
    """None only checks that the worker has the components."""
    time_limit: float
    components: dict[str, Shipped]
    prepare_only: bool = False
    jobs: NDArray[np.void] = field(default_factory=lambda: np.empty(0, JOB))
    keys: dict[int, str] = field(default_factory=dict)
    """Of the array at each place that the jobs name."""
    prepared: set[int] = field(default_factory=set)
    """The places of those that the method has already prepared."""
    recipes: list[list[str | None]] = field(default_factory=list)
    """The keys of a concatenation and a transform."""


@dataclass
class Answers:
    values: NDArray[Any]
    """For each job: bits or a distance, or for `prepare_only` an array or None, or of a pair a verdict."""
    seconds: NDArray[np.float32]
    """Each job's CPU time, which is its cost."""
    failures: dict[int, str] = field(default_factory=dict)
    elapsed: float = 0.0
    """On the clock, which is what sizes a batch: a compressor may wait on something."""


class Fatal(NamedTuple):
    """The worker gives up on the whole batch, and more of the same would fare no better."""

    reason: str


class Crash(NamedTuple):
    """The worker died, or hung and was killed. The batch may or may not be to blame."""

    reason: str
    hung: bool = False


Reply = Answers | Fatal | Crash
