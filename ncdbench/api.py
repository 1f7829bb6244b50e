"""The plugin contract: all that a plugin imports from ncdbench.

A component is a frozen dataclass with a `name`; its fields are its parameters.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from typing import Any, ClassVar, Literal

import numpy as np
import pluggy
from numpy.typing import NDArray

from ncdbench.errors import NcdbenchError, require
from ncdbench.foundation.scans import Scan, from_stream, to_stream
from ncdbench.foundation.source_hash import module_hash

__all__ = [
    "Attack",
    "Baseline",
    "ByteCompressor",
    "Check",
    "Component",
    "Compressor",
    "Concatenation",
    "CopyFinder",
    "Image",
    "Input",
    "Measure",
    "Method",
    "NcdbenchError",
    "Relation",
    "Shape",
    "TableCompressor",
    "Transform",
    "Verdict",
    "hookimpl",
    "module_hash",
    "ncd_from_sizes",
    "pad",
    "require",
    "stack",
]

Image = NDArray[np.uint8]
"""Grey pixels, rows by columns. It may be strided or read-only, and must be left unchanged.

A component that accepts them also gets colour, as rows by columns by RGB, or a file's bytes, as one row.
"""

Input = Literal["grey", "colour", "bytes"]

Shape = tuple[int, ...]

hookimpl = pluggy.HookimplMarker("ncdbench")


def ncd_from_sizes(joint: Any, first: Any, second: Any) -> Any:
    """Normalized compression distance from three sizes, or arrays of them (Li et al. 2004)."""
    return (joint - np.minimum(first, second)) / np.maximum(first, second)


def pad(image: Image, height: int = 0, width: int = 0) -> Image:
    """The image with black added below and to the right, up to at least this size."""
    below, right = max(0, height - image.shape[0]), max(0, width - image.shape[1])
    return np.pad(image, ((0, below), (0, right), (0, 0))[: image.ndim]) if below or right else image


def stack(first: Image, second: Image) -> Image:
    """One image above the other, the narrower padded."""
    return np.concatenate([pad(first, width=second.shape[1]), pad(second, width=first.shape[1])])


@dataclass(frozen=True)
class Component(ABC):
    """Anything that a plugin supplies. Refuse bad parameters with `require` in `__post_init__`."""

    name: ClassVar[str]
    libraries: ClassVar[tuple[str, ...]] = ()
    """Distributions that must be installed, and whose versions can change the output."""
    accepted_inputs: ClassVar[tuple[Input, ...]] = ("grey",)
    """What a compressor, baseline or concatenation can be given."""

    def version(self) -> str:
        """All that can change the output, other than parameters and the plugin's own source."""
        return ", ".join(f"{library} {metadata.version(library)}" for library in self.libraries)

    def unavailable(self) -> str | None:
        """Why this cannot run here, if it cannot."""
        for library in self.libraries:
            try:
                metadata.distribution(library)
            except metadata.PackageNotFoundError:
                return f"needs the {library} package: pip install {library}"
        return None


@dataclass(frozen=True)
class Method(Component):
    """What compressors and baselines share."""

    speed: ClassVar[float] = 5.0
    """Rough megapixels a second. It orders the work and starts the time estimate, and changes no result."""
    by_default: ClassVar[bool] = True
    """Whether commands include it when the user names none."""
    only_by_name: ClassVar[bool] = False
    """Whether even `all` leaves it out, as for one that downloads a model."""

    def prepare(self, image: Image) -> NDArray[Any]:
        """Runs on each image alone, before joining. Every other method is given its output."""
        return image

    def load(self) -> None:
        """Slow set-up, such as compiling, done before the clock starts. Nothing may depend on it."""

    def seconds(self, pixels: int) -> float:
        """A rough time for one job on this many pixels."""
        return pixels / (self.speed * 1e6)

    def time_limit(self, pixels: int) -> float:
        """Seconds after which one job on this many pixels counts as hung."""
        return 60 + 50e-6 * pixels


@dataclass(frozen=True)
class Compressor(Method):
    """Measures images. Implement `bits`, or `encode` and optionally `decode`."""

    default_measure: ClassVar[str] = "ncd"
    """The formula that it is meant for."""

    def bits(self, image: Image) -> float:
        return _bits_in(self.encode(image))

    def encode(self, image: Image) -> bytes:
        raise NotImplementedError(f"{self.name} has no encoder")

    def decode(self, data: bytes, shape: Shape) -> Image:
        raise NotImplementedError(f"{self.name} has no decoder")

    def bits_each(self, images: Sequence[Image]) -> list[float]:
        """`bits` of each image. Override it if several at once are faster."""
        return [self.bits(image) for image in images]

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        """For each second image, the total bits of `first` and then it: the `sequence` layout.

        Override it to keep the two apart, and to resume from the state that `first` leaves.
        """
        return [self.bits(stack(first, second)) for second in seconds]

    def stacks(self, first: Shape, second: Shape) -> bool:
        """Whether `bits_after` is just the size of the stacked pair, so that one can stand for both."""
        return type(self).bits_after is Compressor.bits_after

    def minds_shape(self) -> bool:
        """Whether it may favour a partner of the same shape or size. If so, scores cut the images to one."""
        return True


@dataclass(frozen=True)
class ByteCompressor(Compressor):
    """Measures the raw pixels, with no header. Implement `compress` and optionally `decompress`."""

    accepted_inputs: ClassVar[tuple[Input, ...]] = ("grey", "colour", "bytes")
    scan: Scan = field(default="row", kw_only=True)

    def __init_subclass__(cls) -> None:
        # One that handles the image itself expects grey, unless it says otherwise.
        own = vars(cls).keys()
        if own & {"prepare", "encode", "bits", "bits_each", "bits_after"} and "accepted_inputs" not in own:
            cls.accepted_inputs = ("grey",)

    @abstractmethod
    def compress(self, data: bytes) -> bytes: ...

    def decompress(self, data: bytes) -> bytes:
        raise NotImplementedError(f"{self.name} has no decoder")

    def stream_bits(self, prefix: bytes, streams: Sequence[bytes]) -> list[float]:
        """Bits of `prefix + stream` for each stream. Override it to count without writing, or to resume."""
        return [_bits_in(self.compress(prefix + stream)) for stream in streams]

    def encode(self, image: Image) -> bytes:
        return self.compress(to_stream(image, self.scan))

    def decode(self, data: bytes, shape: Shape) -> Image:
        return from_stream(self.decompress(data), shape, self.scan)

    def bits(self, image: Image) -> float:
        return self.bits_each([image])[0]

    def bits_each(self, images: Sequence[Image]) -> list[float]:
        return self.stream_bits(b"", [to_stream(image, self.scan) for image in images])

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        streams = [to_stream(second, self.scan) for second in seconds]
        return self.stream_bits(to_stream(first, self.scan), streams)

    def stacks(self, first: Shape, second: Shape) -> bool:
        concatenates = type(self).bits_after is ByteCompressor.bits_after
        return concatenates and self.scan == "row" and first[1] == second[1]


@dataclass(frozen=True)
class TableCompressor(Compressor):
    """Its sizes follow from a cached table of each image, so no pair in `sequence` touches pixels."""

    pair_seconds: ClassVar[float] = 1e-5
    """A rough time for one pair of tables."""

    @abstractmethod
    def table(self, image: Image) -> NDArray[Any]:
        """Any numeric array, made from a prepared image."""

    @abstractmethod
    def table_bits(self, table: NDArray[Any]) -> float: ...

    @abstractmethod
    def joint_bits(self, firsts: Sequence[NDArray[Any]], seconds: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """From tables, the size of each first image (rows) followed by each second (columns)."""

    def bits(self, image: Image) -> float:
        return self.table_bits(self.table(image))

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        sizes = self.joint_bits([self.table(first)], [self.table(second) for second in seconds])
        return [float(size) for size in sizes[0]]


def _bits_in(data: bytes) -> float:
    return 8.0 * memoryview(data).nbytes


@dataclass(frozen=True)
class Baseline(Method):
    """A distance that compresses nothing. `prepare` may turn each image into any numeric array."""

    speed: ClassVar[float] = 1000.0

    @abstractmethod
    def distance(self, candidate: NDArray[Any], query: NDArray[Any]) -> float: ...

    def distances(self, candidate: NDArray[Any], queries: Sequence[NDArray[Any]]) -> list[float]:
        """`distance` to each query. Override it if several at once are faster."""
        return [self.distance(candidate, query) for query in queries]

    def distance_matrix(self, candidates: Sequence[NDArray[Any]], queries: Sequence[NDArray[Any]]) -> Any:
        """A row of `distances` for each candidate. Override it if a whole block at once is faster."""
        return [self.distances(candidate, queries) for candidate in candidates]


Relation = Literal["identical", "same", "edited", "none"]


@dataclass(frozen=True)
class Verdict:
    """How two pictures are related. Each pair of values is for the first and then the second."""

    relation: Relation = "none"
    shares: tuple[float, ...] = (0.0, 0.0)
    """How much of each the other holds, from 0 to 1."""
    fading: float = 0.0
    """Of `same` pictures: how much of its colour the second has lost, or if negative the first."""
    original: int | None = None
    """Of `edited` ones: which of the two the other seems to be made from, 0 or 1."""
    outlines: tuple[list[list[float]], ...] = ([], [])
    """Of `edited` ones: the corners of the shared region, as fractions of the width and height."""


@dataclass(frozen=True)
class CopyFinder(Baseline):
    """Looks at few pairs. `prepare` gives features, which propose pairs, whose pixels are then judged.

    `distance` is given features, and is below 1 if the pair is worth judging.
    """

    accepted_inputs: ClassVar[tuple[Input, ...]] = ("grey", "colour")
    feature_pixels: ClassVar[int]
    verdict_pixels: ClassVar[int]
    """A file may be read at a reduced size, of no fewer pixels than these."""

    @abstractmethod
    def shortlist(
        self,
        queries: Sequence[NDArray[Any]],
        candidates: Sequence[NDArray[Any]],
        count: int,
        reach: Literal["whole", "likely", "any"],
    ) -> Iterator[Sequence[int]]:
        """For each query, the places of up to `count` candidates, the likeliest first.

        They are those that are alike as a `whole`, all that are `likely`, or `any` to fill the list.
        """

    @abstractmethod
    def judge(self, images: Sequence[Image], features: Sequence[NDArray[Any]]) -> Verdict:
        """Of two pictures. It never says `identical`, which the core finds for itself."""


@dataclass(frozen=True)
class Transform(Component):
    """A cycle of rearrangements of an image, for signatures."""

    @abstractmethod
    def apply(self, image: Image, step: float) -> Image:
        """The image, at its own size, `step` of the way round the cycle. Steps 0 and 1 change nothing."""

    def cycle(self, shape: Shape) -> int:
        """How many even steps the fullest sampling takes."""
        return 180


@dataclass(frozen=True)
class Concatenation(Component):
    """A way to give two images to a compressor."""

    keeps_apart: ClassVar[bool] = False
    """Whether `bits` is just the compressor's `bits_after`, so that tables can stand for the images."""

    @abstractmethod
    def join(self, first: Image, second: Image) -> Image: ...

    def bits(self, compressor: Compressor, first: Image, seconds: Sequence[Image]) -> list[float]:
        """The joint size of `first` with each second image."""
        return compressor.bits_each([self.join(first, second) for second in seconds])

    def pads(self, compressor: Compressor, first: Shape, second: Shape) -> bool:
        """Whether images of these shapes are padded to fit."""
        return first != second

    def equivalent(self, compressor: Compressor, first: Shape, second: Shape) -> "Concatenation":
        """The layout to compute in this one's place, where two give the same size."""
        return self


@dataclass(frozen=True)
class Attack(Component):
    """An edit that a copy of an image might have been through."""

    @abstractmethod
    def apply(self, image: Image, rng: np.random.Generator) -> Image:
        """The edited image, of any size. All randomness must come from `rng`."""


@dataclass(frozen=True)
class Check(Component):
    """An axiom of a normal compressor (Cilibrasi and Vitanyi 2005).

    A size is named by its images: "a" is C(a), and "ab" is C(a joined with b). There are a, b and c.
    """

    sizes: ClassVar[tuple[str, ...]]

    @abstractmethod
    def violation(self, bits: Callable[[str], float]) -> float:
        """How far the axiom is broken, as a fraction of an image's size. Zero means that it holds."""


@dataclass(frozen=True)
class Measure(Component):
    """A formula from sizes to a distance.

    Sizes are named as for a `Check`: "a", "b", "ab", "ba", "aa" and "bb". Item a goes first.
    """

    sizes: ClassVar[tuple[str, ...]]
    query_first: ClassVar[bool] = False
    """Whether a must be the query. Otherwise a search puts the candidate first."""

    @abstractmethod
    def distance(self, bits: Callable[[str], NDArray[np.float64]]) -> NDArray[np.float64]:
        """The sizes are arrays that broadcast together, with a value for each pair."""
