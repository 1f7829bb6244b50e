"""What passes between the engine and a worker."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ncdbench.plugin_file import PluginFile

MAX_PREPARED_BYTES = 1 << 18
"""A larger prepared image is not worth sending back and storing: workers make it when they need it."""

Arrays = dict[str, NDArray[Any]]


class Shipped(NamedTuple):
    """A component on its way to a worker."""

    label: str
    pickled: bytes
    version: str
    source: str | None
    """The hash that the worker's own copy of the source must have, if it imports one."""
    file: PluginFile | None


class Task(NamedTuple):
    """A job, with keys in place of its pictures and components."""

    first: str
    second: str | None
    concat: str | None
    transform: str | None
    step: float


@dataclass
class Batch:
    method: str | None
    """None only checks that the worker has the components."""
    time_limit: float
    prepare_only: bool = False
    tasks: list[tuple[Any, ...]] = field(default_factory=list)
    """The fields of each `Task`. Plain tuples pickle ten times as fast as named ones."""
    components: dict[str, Shipped] = field(default_factory=dict)
    prepared: set[str] = field(default_factory=set)
    """The pictures that the method has already prepared."""


@dataclass
class Answers:
    values: list[Any] = field(default_factory=list)
    """For each task: bits or a distance, for `prepare_only` an array or None; or why it failed, as text."""
    seconds: list[float] = field(default_factory=list)
    """Each task's CPU time, which is its cost."""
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
