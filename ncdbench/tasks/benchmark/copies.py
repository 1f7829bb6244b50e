"""Finding the originals of edited copies, where no classes are known."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ncdbench.errors import InputError, NcdbenchError
from ncdbench.inputs.edits import Edit
from ncdbench.inputs.item import Item
from ncdbench.inputs.loader import Loader
from ncdbench.reports.text import counted
from ncdbench.tasks.benchmark.contest import Contest

MOST_COPIES = 300


def copies_contest(
    dataset: str,
    items: list[Item],
    suites: dict[str, list[Edit]],
    loader: Loader,
    note: Callable[[str], None],
) -> Contest:
    gallery = list({item.digest: item for item in reversed(items)}.values())[::-1]
    if len(gallery) < 2:
        raise InputError(f"{dataset} needs at least two different images, and has {len(gallery)}")
    if twins := len(items) - len(gallery):
        note(f"{counted(twins, 'twin')} left out. Of images that are equal as read, one is kept.")
    known, made, unmade = {item.digest for item in gallery}, [], 0
    for image, suite, edit in islice(_draws(len(gallery), suites, loader.seed), MOST_COPIES):
        try:
            (copy,) = loader.edited([gallery[image]], edit)
        except NcdbenchError:  # Such as a crop of more than a small image has.
            copy = gallery[image]
        if copy.digest in known:
            unmade += 1
        else:
            known.add(copy.digest)
            made.append((copy, image, edit, suite))
    if not made:
        raise InputError(f"none of the edits can make a copy that differs from its original in {dataset}")
    if unmade:
        note(
            f"{counted(unmade, 'copy', 'copies')} left out, as the edit did not fit the image "
            "or changed nothing."
        )
    queries, images, edits, names = map(list, zip(*made, strict=True))
    return Contest("copies", gallery, np.arange(len(gallery)), queries, np.array(images), [], edits, names)


def _draws(images: int, suites: dict[str, list[Edit]], seed: int) -> Iterator[tuple[int, str, Edit]]:
    """The suites take turns, and so count equally. Every image is used before any is used again."""
    rng = np.random.default_rng(seed)
    order, names = rng.permutation(images).tolist(), list(suites)
    waiting = {name: [edits[each] for each in rng.permutation(len(edits))] for name, edits in suites.items()}
    used: set[tuple[int, str]] = set()
    for turn in range(len(names) * max(map(len, suites.values()))):
        for place, image in enumerate(order):
            name = names[(place + turn) % len(names)]
            if edit := next((each for each in waiting[name] if (image, each.label) not in used), None):
                waiting[name].remove(edit)
                waiting[name].append(edit)
                used.add((image, edit.label))
                yield image, name, edit
