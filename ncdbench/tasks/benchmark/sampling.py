"""What a folder holds, and which of its files are opened. A large one is sampled before any is decoded."""

import math
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ncdbench.errors import InputError
from ncdbench.inputs import folders
from ncdbench.inputs.item import Item
from ncdbench.inputs.sources import Source, Sources, source_list
from ncdbench.runs.workbench import Workbench
from ncdbench.tasks.benchmark.result import Task

Folder = str | os.PathLike[str] | Mapping[str, Sources]
"""Or, from Python, the images of each class."""
Groups = dict[str, list[Source]]

MOST_IMAGES = {"classes": 1000, "copies": 200}
MOST_PIXELS = 36_000_000
"""Of a whole gallery. The time of one query goes by this."""

_FEWEST_IMAGES = 48
_PROBES = 8
_MOST_SPLITS = 4
_ENOUGH_IN_A_CLASS = 10


@dataclass
class Contents:
    task: Task
    groups: Groups
    """By class. For copies, there is one group."""

    @property
    def count(self) -> int:
        return sum(map(len, self.groups.values()))


def contents_of(bench: Workbench, folder: Folder, task: Task | None) -> Contents:
    if isinstance(folder, Mapping):
        classes = {str(name): _files_of(bench, members) for name, members in folder.items()}
        classes = {name: members for name, members in classes.items() if members}
        loose: list[Path] = []
        if not classes:
            raise InputError("there are no images to benchmark")
        everything = [source for members in classes.values() for source in members]
    else:
        listing = folders.list_folder(folder, bench.loader.input)
        bench.loader.note_strays(folder, listing.strays)
        everything, (classes, loose) = list(listing.images), _by_subfolder(listing.images)
    if task == "copies" or (task is None and (len(classes) < 2 or 2 * len(loose) > len(everything))):
        if bench.loader.input == "bytes":
            raise InputError("copies are made of images. For --input bytes, give a subfolder for each class.")
        return Contents("copies", {"": everything})
    if not isinstance(folder, Mapping):
        if len(classes) < 2:
            raise InputError(f"{folder} needs a subfolder for each class, and at least two classes")
        bench.loader.note_strays(folder, loose)
        if _are_splits(classes):
            bench.record.note(
                f"The classes are taken to be {', '.join(classes)}, but the folders inside those have "
                "the same names. If the inner ones are the classes, give one of the outer ones as the folder."
            )
    return Contents("classes", classes)


def _files_of(bench: Workbench, sources: Sources) -> list[Source]:
    files: list[Source] = []
    for source in source_list(sources):
        if isinstance(source, str | os.PathLike) and Path(source).is_dir():
            files += folders.list_folder(source, bench.loader.input).images
        else:
            files.append(source)
    return files


def _by_subfolder(paths: list[Path]) -> tuple[Groups, list[Path]]:
    """Also the files that are in none. A folder that only wraps another, as an archive's does, is passed."""
    parts = [path.parts for path in paths]
    depth = len(Path(os.path.commonpath([Path(*each) for each in {each[:-1] for each in parts}])).parts)
    classes: Groups = defaultdict(list)
    for path, each in zip(paths, parts, strict=True):
        if len(each) > depth + 1:
            classes[folders.printable_name(each[depth])].append(path)
    return classes, [path for path, each in zip(paths, parts, strict=True) if len(each) == depth + 1]


def _are_splits(classes: Groups) -> bool:
    """As in train/cat and test/cat."""
    inner = [{Path(str(path)).parent.name for path in members} for members in classes.values()]
    return len(classes) <= _MOST_SPLITS and len(set.intersection(*inner)) > 1


def open_sample(bench: Workbench, contents: Contents, most: int | None) -> tuple[dict[str, list[Item]], bool]:
    """The items of each group, and whether any file was left unopened."""
    rng = np.random.default_rng(bench.loader.seed)
    groups = _sample(contents.groups, most or _limit(bench, contents), rng)
    opened: dict[str, list[Item]] = {}
    for name, members in groups.items():
        try:
            opened[name] = bench.open(members, skip_damaged=True)
        except InputError as error:  # None of the class can be read.
            bench.record.fail(name, str(error))
    if not any(opened.values()):
        raise InputError("\n".join(each.reason for each in bench.record.failures[:_PROBES]))
    return opened, sum(map(len, groups.values())) < contents.count


def _limit(bench: Workbench, contents: Contents) -> int:
    if contents.count <= _FEWEST_IMAGES:
        return _FEWEST_IMAGES
    sources, before = (
        [source for members in contents.groups.values() for source in members],
        len(bench.loader.opened),
    )
    probes = bench.loader.open(sources[:: len(sources) // _PROBES], on_error=lambda name, reason: None)
    del bench.loader.opened[before:]
    pixels = np.mean([math.prod(item.shape[:2]) for item in probes] or [1])
    return int(np.clip(MOST_PIXELS / pixels, _FEWEST_IMAGES, MOST_IMAGES[contents.task]))


def _sample(groups: Groups, limit: int, rng: np.random.Generator) -> Groups:
    """Whole classes are left out before any gets so thin that its images have few of their own to find."""
    sizes = np.array([len(members) for members in groups.values()])
    if sizes.sum() <= limit:
        return groups
    order = np.lexsort((rng.random(len(sizes)), sizes < 2))
    enough = min(_ENOUGH_IN_A_CLASS, limit // 2)
    kept = np.sort(order[np.minimum(sizes[order], enough).cumsum() <= limit])
    quotas, left = {}, limit
    for done, place in enumerate(kept[sizes[kept].argsort(kind="stable")].tolist()):
        quotas[place] = min(sizes[place], left // (len(kept) - done))
        left -= quotas[place]
    return {
        name: [members[each] for each in np.sort(rng.choice(len(members), quotas[place], replace=False))]
        for place, (name, members) in enumerate(groups.items())
        if place in quotas
    }
