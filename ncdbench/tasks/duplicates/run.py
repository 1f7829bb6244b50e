"""Which of these pictures are copies of each other?"""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Unpack

import numpy as np

from ncdbench.distances.base import work_of
from ncdbench.distances.copies import CopyDistance
from ncdbench.errors import InputError
from ncdbench.inputs import pages
from ncdbench.inputs.item import Item
from ncdbench.inputs.previews import file_bytes
from ncdbench.inputs.sources import Sources, source_list
from ncdbench.runs.choosing import copy_distance
from ncdbench.runs.options import Options
from ncdbench.runs.workbench import Plan, Workbench
from ncdbench.tasks.duplicates.grouping import Grouping
from ncdbench.tasks.duplicates.result import Copy, DuplicatesResult, Group, Picture

_THUMBNAIL_SIDE = 192


def duplicates(images: Sources, **options: Unpack[Options]) -> DuplicatesResult:
    """Groups identical and same pictures under the best copy, and lists edited ones. No file is changed."""
    images = source_list(images)
    with Workbench(options) as bench:
        copies = copy_distance(bench)
        bench.loader = copies.previews or bench.loader
        items = _each_file_once(bench, bench.open(images, [copies], skip_damaged=True))
        if not items:
            reasons = [failure.reason for failure in bench.record.failures]
            raise InputError("\n".join([*reasons, "duplicates needs at least one image"]))

        def steps(result: DuplicatesResult) -> Iterator[None]:
            groups, by_name = _groups(copies, items), {item.name: item for item in items}
            for group in groups:
                for name in (group.original, *(copy.image for copy in group.copies)):
                    height, width = (item := by_name[name]).shape[:2]
                    thumbnail = bench.loader.thumbnail(item, _THUMBNAIL_SIDE)
                    result.pictures[name] = Picture(width, height, file_bytes(item), thumbnail)
                result.groups.append(group)
            bench.record.succeeded(copies)
            yield

        work = work_of([copies], items, len(items), len(items) * (len(items) - 1) // 2)
        return bench.run(Plan(DuplicatesResult(len(items)), steps, work, "fewer folders", images, {}))


def _each_file_once(bench: Workbench, items: Sequence[Item]) -> list[Item]:
    """A file that is reached twice, as through a link, is no spare: to delete it would lose the picture."""
    digests: dict[str, int] = defaultdict(int)
    for item in items:
        digests[item.digest] += 1
    kept: dict[Hashable, Item] = {}
    for item in items:
        if digests[item.digest] > 1 and isinstance(item.source, str | os.PathLike):
            path, page = pages.split(item.source)
            status = Path(path).stat()
            key = (status.st_dev, status.st_ino or os.path.realpath(path), page, item.digest)
            if key not in kept or Path(pages.split(kept[key].source)[0]).is_symlink():
                kept[key] = item
        else:
            kept[item] = item
    if repeats := len(items) - len(kept):
        bench.record.note(f"Left out for being another name of a file that is already listed: {repeats}.")
    return list(kept.values())


def _groups(copies: CopyDistance, items: Sequence[Item]) -> list[Group]:
    described, equal = copies.describe(items), defaultdict(list)
    for place, identity in enumerate(copies.identities(described.items)):
        equal[identity].append(place)
    twins = list(equal.values())

    @cache
    def rank(place: int) -> tuple[int, int, int]:
        """The best copy has the most pixels, counting colour as three, and then the largest file."""
        item = items[twins[place][0]]
        height, width = item.shape[:2]
        return -height * width * (3 if item.array().ndim == 3 else 1), -file_bytes(item), place

    grouping = Grouping(copies, described.subset(np.array([each[0] for each in twins])), rank)
    grouping.run()
    found: dict[int, list[Copy]] = {}
    for head in sorted(grouping.members):
        found[head] = [Copy(items[place].name, "identical") for place in twins[head][1:]]
        for member in sorted(grouping.members[head], key=rank):
            relation = grouping.verdicts[member, head].relation
            found[head] += [Copy(items[place].name, relation) for place in twins[member]]
    for (copy, original), verdict in sorted(grouping.edits().items()):
        outlines = verdict.outlines if verdict.original == 1 else verdict.outlines[::-1]
        found[original] += [Copy(items[place].name, "edited", *outlines) for place in twins[copy]]
    return [Group(items[twins[head][0]].name, each) for head, each in found.items() if each]
