"""Distances between pictures by any configuration: direct, by signature, or by a baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ncdbench import distances, signatures
from ncdbench.api import Baseline, Compressor, Concatenation, Transform, ncd_from_sizes
from ncdbench.engine.jobs import Job, Picture, Request, Tally, Work
from ncdbench.errors import require
from ncdbench.experiments.session import Session, require_some
from ncdbench.identity import Chosen
from ncdbench.registry import Specs, as_list
from ncdbench.results import DIRECT
from ncdbench.results.base import Configured

Numbers = NDArray[np.float64]

DIRECT_COMPRESSOR = "patch"
DEFAULT_SAMPLES = 45
_BLOCK_PIXELS = 64 << 20


@dataclass(frozen=True)
class Configuration:
    method: Chosen[Any]
    concat: Chosen[Concatenation] | None = None
    transform: Chosen[Transform] | None = None

    @property
    def names(self) -> tuple[str, str, str]:
        if self.concat is None:
            return self.method.label, "", ""
        return self.method.label, self.concat.label, self.transform.label if self.transform else DIRECT

    @property
    def label(self) -> str:
        return Configured(*self.names).label

    def cycle(self, pictures: Sequence[Picture]) -> int:
        assert self.transform
        return max(self.transform.component.cycle(shape) for shape in {picture.shape for picture in pictures})

    def steps(self, samples: signatures.Samples, pictures: Sequence[Picture]) -> list[float]:
        return signatures.even_steps(samples, self.cycle(pictures)) if self.transform else []

    def signature_request(self, pictures: Sequence[Picture], steps: Sequence[float], tally: Tally) -> Request:
        def jobs() -> Iterator[Job]:
            for picture in pictures:
                yield Job(picture)
                yield from (Job(picture, None, None, self.transform, step) for step in steps)
                yield from (Job(picture, picture, self.concat, self.transform, step) for step in steps)

        return Request(jobs(), len(pictures) * (1 + 2 * len(steps)), tally)


def signatures_from(sizes: Numbers, pictures: int) -> Numbers:
    """The answer to a `signature_request`, as a vector for each picture."""
    rows = sizes.reshape(pictures, -1)
    transformed, joint = np.split(rows[:, 1:], 2, axis=1)
    return np.asarray(ncd_from_sizes(joint, rows[:, :1], transformed))


def choose_transforms(session: Session, wanted: Specs) -> list[Chosen[Transform] | None]:
    """`direct` is None."""
    specs = as_list(wanted)
    named = [spec for spec in specs if spec != DIRECT]
    return [
        *(session.choose(Transform, named) if named else []),
        *([None] if len(named) < len(specs) else []),
    ]


def choose_configurations(
    session: Session, compressors: Sequence[Chosen[Compressor]], transform: Specs, concat: Specs, default: str
) -> list[Configuration]:
    """Unless the user says otherwise, direct distances are in sequence and signatures side by side."""
    configurations = []
    for compressor in compressors:
        fallback = DIRECT if compressor.component.name == DIRECT_COMPRESSOR else default
        for each in choose_transforms(session, as_list(transform) or fallback):
            layouts = session.choose(Concatenation, concat, "horizontal" if each else "sequence")
            require_some(layouts, "concatenation")
            configurations += [Configuration(compressor, layout, each) for layout in layouts]
    return configurations


def choose_baselines(session: Session, wanted: Specs, default: Specs = None) -> list[Configuration]:
    return [Configuration(baseline) for baseline in session.choose(Baseline, wanted, default)]


def note_padding(
    session: Session, configurations: Sequence[Configuration], pictures: Sequence[Picture]
) -> None:
    first, *others = sorted({picture.shape for picture in pictures})
    padded = {
        each.concat.label: True
        for each in configurations
        if each.concat and not each.transform
        if any(each.concat.component.pads(each.method.component, first, other) for other in others)
    }
    if padded:
        layouts = ", ".join(padded)
        session.note(
            f"The images differ in size, so the smaller of a pair is padded with black in: {layouts}."
        )


def note_flat(session: Session, pictures: Sequence[Picture]) -> None:
    if flat := [picture.name for picture in pictures if picture.flat]:
        session.note(
            f"Flat images have no content to compare, so their figures mean little: {', '.join(flat)}"
        )


def typical_pixels(pictures: Sequence[Picture]) -> int:
    return sum(picture.size for picture in pictures) // len(pictures)


def optional(values: Numbers) -> Any:
    """Nested lists, with None for NaN."""
    return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]


class Described(NamedTuple):
    pictures: Sequence[Picture]
    features: Numbers
    """For each picture: its signature, its size, or for a baseline nothing."""


@dataclass
class Comparer:
    session: Session
    configuration: Configuration
    steps: Sequence[float] = ()
    measure: distances.Measure = "ncd"
    query_first: bool = False
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        measures = get_args(distances.Measure)
        require(
            self.measure in measures, f"measure must be one of {', '.join(measures)}, not {self.measure!r}"
        )
        require(
            self.measure == "ncd" or not self.configuration.transform,
            f"{self.measure} is only for direct distances",
        )

    def work(self, pixels: int, pictures: int, pairs: int) -> list[Work]:
        method = self.configuration.method
        if self.configuration.transform:
            samples = pictures * len(self.steps)
            return [Work(method, samples + pictures, pixels), Work(method, samples, 2 * pixels)]
        if self.configuration.concat is None:
            return [Work(method, pairs, 2 * pixels)]
        orders = 2 if self.measure == "conditional" else 1
        return [Work(method, pictures, pixels), Work(method, pairs * orders, 2 * pixels)]

    def describe(self, pictures: Sequence[Picture]) -> Described:
        """All the work that depends on one picture alone."""
        configuration = self.configuration
        if configuration.transform:
            sizes = self._measure(configuration.signature_request(pictures, self.steps, self.tally))
            return Described(pictures, signatures_from(sizes, len(pictures)))
        ready = self.session.engine.prepared(configuration.method, pictures, self.tally)
        if configuration.concat is None:
            return Described(ready, np.empty((len(ready), 0)))
        return Described(ready, self._measure(Request(map(Job, ready), len(ready), self.tally)))

    def distances(self, queries: Described, candidates: Described) -> Numbers:
        """Query by candidate. NaN where a size failed or a signature is constant."""
        if self.configuration.transform:
            return signatures.correlation_distances(queries.features, candidates.features)
        if self.configuration.concat is None:
            return self._pairs(candidates, queries).T
        first, second = (queries, candidates) if self.query_first else (candidates, queries)
        joint = self._pairs(first, second)
        reverse = self._pairs(second, first).T if self.measure == "conditional" else joint
        values = distances.from_sizes(self.measure, joint, reverse, first.features[:, None], second.features)
        return values if self.query_first else values.T

    def _pairs(self, firsts: Described, seconds: Described) -> Numbers:
        """In blocks of second pictures that fit in a worker, so that none is sent over and over."""
        largest = max(
            picture.pixels().size if picture.prepared_by else picture.size for picture in seconds.pictures
        )
        length, concat = max(1, _BLOCK_PIXELS // largest), self.configuration.concat
        blocks = [
            seconds.pictures[start : start + length] for start in range(0, len(seconds.pictures), length)
        ]
        requests = [
            Request(
                (Job(first, second, concat) for first, second in product(firsts.pictures, block)),
                len(firsts.pictures) * len(block),
                self.tally,
            )
            for block in blocks
        ]
        answers = self.session.engine.measure(self.configuration.method, *requests)
        return np.hstack([answer.reshape(len(firsts.pictures), -1) for answer in answers])

    def _measure(self, request: Request) -> Numbers:
        return self.session.engine.measure(self.configuration.method, request)[0]

    def succeeded(self) -> bool:
        return self.session.check(self.configuration.method.label, self.tally)
