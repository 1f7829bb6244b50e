"""What every kind of distance offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ncdbench.api import Compressor
from ncdbench.components.identity import Chosen
from ncdbench.engine.blocks import Places, Tally
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Measurer, Numbers
from ncdbench.inputs.item import Item, typical_size


class Described(NamedTuple):
    items: Sequence[Item]
    features: Numbers
    """A row for each item: its signature, its sizes, or for a baseline nothing."""

    def subset(self, places: Places) -> "Described":
        return Described([self.items[place] for place in places], self.features[places])


@dataclass
class Distance(ABC):
    """A distance is NaN where a size failed or a signature is constant. The tally has any reason."""

    measurer: Measurer
    method: Chosen[Any]
    tally: Tally = field(default_factory=Tally, kw_only=True)

    @property
    @abstractmethod
    def names(self) -> tuple[str, str, str]:
        """Of the method, the concatenation and the transform, as results give them."""

    @abstractmethod
    def work(self, pixels: int, items: int, pairs: int) -> list[Work]: ...

    @abstractmethod
    def describe(self, items: Sequence[Item]) -> Described:
        """All the work that depends on one item alone."""

    @abstractmethod
    def matrix(self, queries: Described, candidates: Described) -> Numbers:
        """A row for each query."""

    @abstractmethod
    def pairs(self, queries: Described, candidates: Described, indices: Places) -> Numbers:
        """Each row of `indices` is a query's place and a candidate's."""

    @property
    def prepares_items(self) -> bool:
        """Whether `describe` asks the engine for each item as the method prepares it."""
        return True

    def fitted(self, originals: Sequence[Item]) -> Self:
        """With any setting that goes by the size of the images."""
        return self

    def minds_shape(self, items: Sequence[Item]) -> bool:
        """Whether the shapes of these could move it, whatever they show."""
        return isinstance(self.method.component, Compressor)

    def padding(self, items: Sequence[Item]) -> str | None:
        """The layout, if it pads some pair of these."""
        return None


def work_of(distances: Sequence[Distance], typical: Sequence[Item], items: int, pairs: int) -> list[Work]:
    pixels = typical_size(typical)
    return [work for distance in distances for work in distance.work(pixels, items, pairs)]
