"""The queries and the gallery that every method meets."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ncdbench.errors import NcdbenchError
from ncdbench.inputs.edits import Edit
from ncdbench.inputs.item import Item
from ncdbench.inputs.loader import Loader
from ncdbench.stats.paired import Answers, Places
from ncdbench.tasks.benchmark.result import Board, Task


@dataclass
class Contest:
    """The queries are in a seeded order, any start of which is a fair sample of them all."""

    task: Task
    gallery: list[Item]
    labels: Places
    """For each image of the gallery. A query is right if its nearest has the label of its own image."""
    queries: list[Item]
    images: Places
    """For each query, the place in the gallery of the image that it is, or was made from."""
    class_names: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    suites: list[str] = field(default_factory=list)
    _variants: dict[tuple[str, ...], "Contest"] = field(default_factory=dict)

    def on(self, gallery: list[Item], loader: Loader) -> "Contest":
        """The same queries, of the gallery as it is shown to a method. Copies are made again from that."""
        if (key := tuple(item.digest for item in gallery)) not in self._variants:
            queries = list(self.queries)
            for query, image in enumerate(self.images.tolist()):
                if self.task == "classes":
                    queries[query] = gallery[image]
                elif gallery[image] is not self.gallery[image]:
                    with suppress(NcdbenchError):  # An edit may need more than the cut image has.
                        (queries[query],) = loader.edited([gallery[image]], self.edits[query])
            self._variants[key] = replace(self, gallery=gallery, queries=queries)
        return self._variants[key]

    def candidates(self, query: int) -> Answers:
        """An image is left out of its own gallery; a copy's original is not."""
        return np.asarray((np.arange(len(self.gallery)) != self.images[query]) | (self.task == "copies"))

    def relevant(self, query: int) -> Answers:
        return np.asarray(self.candidates(query) & (self.labels == self.labels[self.images[query]]))

    def board(self, dataset: str, found: int, sampled: bool, preparation: str) -> Board:
        digests = [item.digest for item in (*self.gallery, *self.queries)]
        content = repr((self.task, digests, self.labels.tolist(), self.images.tolist()))
        chances = [
            self.relevant(each).sum() / self.candidates(each).sum() for each in range(len(self.queries))
        ]
        return Board(
            dataset,
            self.task,
            hashlib.sha256(content.encode()).hexdigest(),
            len(self.gallery),
            found,
            sampled,
            len(self.class_names),
            float(np.mean(chances)),
            preparation,
            self.images.tolist(),
            self.suites,
        )
