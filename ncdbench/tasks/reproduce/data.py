"""Finds the papers' images, and checks that they are the right ones."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from ncdbench.errors import InputError
from ncdbench.inputs import folders
from ncdbench.inputs.item import Item
from ncdbench.inputs.loader import Loader

Folder = str | os.PathLike[str] | None


@dataclass(frozen=True)
class DataSet:
    title: str
    names: tuple[str, ...]
    """Without the extension, and with the parent folder where that is needed."""
    fingerprint: str
    """Of the grey pixels, so that any lossless format will do."""
    source: str

    def open(self, loader: Loader, folder: Folder) -> list[Item]:
        where = f"Get {self.title} from {self.source}"
        if folder is None:
            raise InputError(f"give the folder that holds {self.title} with --data. {where}")
        try:
            listing = folders.list_folder(folder)
        except InputError as error:
            raise InputError(f"{error}. {where}") from None
        found: dict[str, Path] = {}
        for path in listing.images:
            for name in (path.stem, f"{path.parent.name}/{path.stem}"):
                found.setdefault(name.lower(), path)
        if missing := [name for name in self.names if name not in found]:
            more = f" and {len(missing) - 3} more" if len(missing) > 3 else ""
            raise InputError(
                f"{folder} does not hold {self.title}: it lacks {', '.join(missing[:3])}{more}. {where}"
            )
        loader.note_strays(folder, listing.strays)
        items = loader.open([found[name] for name in self.names])
        if not loader.prepare.attacks and fingerprint(items) != self.fingerprint:
            raise InputError(
                f"the images in {folder} have the right names, but not the paper's pixels. {where}"
            )
        return items


def fingerprint(items: list[Item]) -> str:
    return hashlib.sha256("".join(item.digest for item in items).encode()).hexdigest()[:16]


def _uc_merced(name: str, fingerprint: str) -> DataSet:
    names = tuple(f"{name}{number:02}" for number in range(24))
    source = "http://weegee.vision.ucmerced.edu/datasets/landuse.html"
    return DataSet("the UC Merced Land Use images", names, fingerprint, source)


LENA_AND_BARBARA = DataSet(
    "Lena and Barbara",
    ("lena", "barbara"),
    "7170ad76ec3041e2",
    "github.com/yooStella/GrayImageDatabase (lena) and github.com/cszn/FFDNet, testsets/Set12 (barbara), at "
    "512x512 in grey. Other variants differ; `ncdbench screen` runs the same test on any images.",
)
KODAK = DataSet(
    "the Kodak set",
    tuple(f"kodim{number:02}" for number in range(1, 25)),
    "bc9079c605a63de9",
    "http://www.r0k.us/graphics/kodak/",
)
ORL = DataSet(
    "the ORL faces",
    tuple(f"s{subject}/{number}" for subject in range(1, 41) for number in range(1, 11)),
    "1f53eaa09bbe860d",
    "https://www.cl.cam.ac.uk/research/dtg/attarchive/pub/data/att_faces.zip",
)
UC_MERCED = {
    "Overpass": _uc_merced("overpass", "85c027989af4d57e"),
    "Denseresidential": _uc_merced("denseresidential", "47b9fc76e25286d1"),
    "Harbor": _uc_merced("harbor", "8428c420720dbfcb"),
}
