"""What experiments ask the engine for."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Concatenation, Image, Method, Shape, Transform
from ncdbench.identity import Chosen


@dataclass(frozen=True, eq=False)
class Picture:
    """An image known by its content. The pixels are fetched only if some size is not in the cache."""

    name: str
    digest: str
    shape: Shape
    pixels: Callable[[], NDArray[Any]]
    flat: bool = False
    prepared_by: str = ""
    """Set once `pixels` gives a method's prepared array. The digest and shape stay the original's."""

    @classmethod
    def of(cls, name: str, image: Image) -> "Picture":
        image = np.ascontiguousarray(image)
        digest = hashlib.sha256(b"%dx%d:" % image.shape[::-1])
        digest.update(image.data)
        return cls(name, digest.hexdigest(), image.shape, lambda: image, bool(image.min() == image.max()))

    @cached_property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def short_digest(self) -> bytes:
        return bytes.fromhex(self.digest[:24])

    @cached_property
    def array_key(self) -> str:
        """Names what `pixels` gives."""
        return self.digest + self.prepared_by


class Job(NamedTuple):
    """The size of one image or of two joined, or a baseline's distance between two.

    A transform applies to the last image: to `second` if there is one.
    """

    first: Picture
    second: Picture | None = None
    concat: Chosen[Concatenation] | None = None
    transform: Chosen[Transform] | None = None
    step: float = 0.0

    @property
    def size(self) -> int:
        return self.first.size + (self.second.size if self.second else 0)


class Work(NamedTuple):
    """Jobs to come, for the time estimate."""

    method: Chosen[Method]
    jobs: int
    pixels: int
    """Of a typical job."""


@dataclass
class Tally:
    """What some jobs cost, whether now or when they were cached, and why any failed."""

    jobs: int = 0
    seconds: float = 0.0
    failure: str = ""

    def add(self, other: "Tally") -> None:
        self.jobs += other.jobs
        self.seconds += other.seconds
        self.failure = self.failure or other.failure


class Request(NamedTuple):
    jobs: Iterable[Job]
    """Drawn only as they are needed."""
    length: int
    tally: Tally
