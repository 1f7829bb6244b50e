"""Leave-one-out nearest neighbour: each image is a query, and all the others are its gallery."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ncdbench.errors import InputError
from ncdbench.inputs.item import Item
from ncdbench.reports.text import counted
from ncdbench.tasks.benchmark.contest import Contest

_NAMES_SHOWN = 5


def classes_contest(
    dataset: str, classes: dict[str, list[Item]], seed: int, note: Callable[[str], None]
) -> Contest:
    opened, classes = sum(map(len, classes.values())), _without_twins(classes)
    gallery = [item for members in classes.values() for item in members]
    twins = f"{counted(opened - len(gallery), 'twin')} left out" if opened > len(gallery) else ""
    sizes = np.array([len(members) for members in classes.values()], int)
    if len(sizes) < 2 or sizes.max() < 2:
        raise InputError(
            f"{dataset} needs at least two classes, and one that has two different images"
            f"{twins and f' ({twins})'}. To find the originals of copies instead, give --task copies."
        )
    if twins:
        note(f"{twins}. Of images that are equal as read, one is kept, or none if they are in two classes.")
    if lone := [name for name, members in classes.items() if len(members) == 1]:
        names = ", ".join(lone[:_NAMES_SHOWN]) + ", ..." * (len(lone) > _NAMES_SHOWN)
        note(f"A class of one image is in the gallery, but gives no query: {names}")
    labels, rng = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(seed)
    # Each class's images are spread evenly along the order, so any start has each class in proportion.
    order = np.concatenate([(rng.permutation(size) + rng.random()) / size for size in sizes]).argsort()
    images = order[sizes[labels[order]] > 1]
    return Contest("classes", gallery, labels, [gallery[each] for each in images], images, list(classes))


def _without_twins(classes: dict[str, list[Item]]) -> dict[str, list[Item]]:
    """A twin would be a free hit and a second vote. In two classes, it has no right answer."""
    homes: dict[str, dict[str, Item]] = defaultdict(dict)
    for name, members in classes.items():
        for item in members:
            homes[item.digest].setdefault(name, item)
    kept: dict[str, list[Item]] = defaultdict(list)
    for ((name, item),) in (each.items() for each in homes.values() if len(each) == 1):
        kept[name].append(item)
    return kept
