"""Which files in a folder are images."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from natsort import natsort_keygen, ns

from ncdbench.api import Input
from ncdbench.errors import InputError
from ncdbench.inputs.images import is_image

# A file with one of these endings claims to be an image, so it is never passed over: it loads or is named.
_IMAGE_SUFFIX = re.compile(r"\.(png|jpe?g|jpe|jfif|tiff?|p[bgpn]m|bmp|gif|webp)", re.IGNORECASE)
_TOOL_FOLDERS = ("__MACOSX", "@eaDir")

_natural = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)

PHOTOGRAPHS = [Path(__file__).parents[1] / "photographs" / name for name in ("camera.png", "astronaut.png")]


@dataclass
class Listing:
    images: list[Path] = field(default_factory=list)
    strays: list[Path] = field(default_factory=list)


def list_folder(folder: str | os.PathLike[str], input: Input = "grey") -> Listing:
    """The images at any depth, in natural order: 2.png before 10.png. As bytes, any file counts."""
    if not Path(folder).is_dir():
        raise InputError(
            f"{folder} is not a folder" if Path(folder).exists() else f"there is no folder {folder}"
        )
    listing = Listing()
    _walk(Path(folder), listing, (), input)
    if not listing.images:
        wanted = "files" if input == "bytes" else "PNG, JPEG, TIFF, PGM, BMP, GIF or WebP images"
        raise InputError(f"{folder} holds no {wanted}")
    return listing


def _walk(folder: Path, listing: Listing, parents: tuple[Path, ...], input: Input) -> None:
    if (real := folder.resolve()) in parents:  # A link back up the tree.
        return
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (_natural(path.name), path.name))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    for path in paths:
        if path.is_dir():
            if path.name.startswith(".") or path.name in _TOOL_FOLDERS:
                listing.strays.append(path)
            else:
                _walk(path, listing, (*parents, real), input)
        elif input == "bytes":
            (listing.images if path.is_file() and not path.name.startswith(".") else listing.strays).append(
                path
            )
        elif path.name.startswith("._"):  # macOS keeps metadata under the image's own name.
            listing.strays.append(path)
        elif _IMAGE_SUFFIX.fullmatch(path.suffix) or (path.is_file() and is_image(path)):
            listing.images.append(path)
        else:
            listing.strays.append(path)


def list_classes(
    folder: str | os.PathLike[str], input: Input = "grey"
) -> tuple[dict[str, list[Path]], list[Path]]:
    """The images of each subfolder, and the files that are in no class."""
    listing = list_folder(folder, input)
    classes: dict[str, list[Path]] = {}
    for path in listing.images:
        name, *rest = path.relative_to(folder).parts
        (classes.setdefault(name, []) if rest else listing.strays).append(path)
    if len(classes) < 2:
        raise InputError(f"{folder} needs a subfolder of images for each class, and at least two classes")
    return classes, listing.strays


def printable_name(path: str | os.PathLike[str]) -> str:
    """A file name need not be valid Unicode, but JSON must be."""
    return os.fsencode(path).decode(errors="backslashreplace")
