"""Which files in a folder are images."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ncdbench.api import Input
from ncdbench.errors import InputError
from ncdbench.inputs import formats, pages

OnError = Callable[[str, str], None]
"""Takes a name and a message."""

_TOOL_FOLDERS = ("__MACOSX", "@eaDir")
_STEM_AND_SUFFIXES = re.compile(r"(.+?)(\.(?!\d)[^.]{1,4})??(\.(?!\d)[^.]{1,4})?", re.DOTALL)
_NUMBER = re.compile(r"(\d+)")
_NAMED = 4

PHOTOGRAPHS = [Path(__file__).parents[1] / "photographs" / name for name in ("camera.png", "astronaut.png")]


@dataclass
class Listing:
    images: list[Path] = field(default_factory=list)
    """A TIFF of several pages is here once for each."""
    strays: list[Path] = field(default_factory=list)
    """All else, images in unsupported formats included."""


def list_folder(
    folder: str | os.PathLike[str], input: Input = "grey", on_error: OnError | None = None
) -> Listing:
    """The images at any depth, in natural order: 2.png before 10.png. As bytes, any file counts.

    A subfolder that cannot be read is an error, or else is given to `on_error`.
    """
    if not os.path.isdir(folder):
        try:
            Path(folder).stat()
        except FileNotFoundError:
            raise InputError(f"there is no folder {folder}") from None
        except OSError as error:
            raise InputError(f"cannot read {folder}: {error.strerror}") from None
        raise InputError(f"{folder} is not a folder")
    listing = Listing()
    _walk(Path(folder), listing, (), input, on_error)
    if not listing.images:
        wanted = "files" if input == "bytes" else f"{formats.READABLE} images"
        raise InputError(". ".join([f"{folder} holds no {wanted}", *stray_notes(folder, listing.strays)]))
    return listing


def _walk(
    folder: Path, listing: Listing, parents: tuple[str, ...], input: Input, on_error: OnError | None
) -> None:
    if (real := os.path.realpath(folder)) in parents:  # A link back up the tree.
        return
    try:
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: (_natural(entry.name), entry.name))
    except OSError as error:
        message = f"cannot read {printable_name(folder)}: {error.strerror}"
        if not (on_error and parents):
            raise InputError(message) from error
        on_error(printable_name(folder), message)
        return
    for entry in entries:
        path = folder / entry.name
        try:
            is_folder, is_file = entry.is_dir(), entry.is_file()
        except OSError:  # A link that cannot be followed.
            is_folder = is_file = False
        if is_folder and not (entry.name.startswith(".") or entry.name in _TOOL_FOLDERS):
            _walk(path, listing, (*parents, real), input, on_error)
        elif input == "bytes":
            (listing.images if is_file and not entry.name.startswith(".") else listing.strays).append(path)
        elif _is_image(entry, is_file):
            listing.images += pages.of_path(path)
        else:
            listing.strays.append(path)


def _is_image(entry: os.DirEntry[str], is_file: bool) -> bool:
    """A file that is named as one is never passed over, even if it is a broken link: it loads or is named."""
    if entry.name.startswith("._"):  # macOS keeps metadata under the image's own name.
        return False
    if (kind := formats.claimed(entry.name)) and kind.decoder:
        return is_file or not os.path.exists(entry)
    return bool(is_file and (kind := formats.of_file(entry)) and kind.decoder)


def _natural(name: str) -> list[list[str | int]]:
    """Suffixes count last, so that a.png comes before a-1.png."""
    match = _STEM_AND_SUFFIXES.fullmatch(name)
    key = []
    for part in filter(None, match.groups() if match else ()):
        pieces: list[Any] = _NUMBER.split(unicodedata.normalize("NFD", part).casefold())
        pieces[1::2] = map(int, pieces[1::2])
        key.append(pieces if pieces[-1] else pieces[:-1])
    return key


def stray_notes(folder: str | os.PathLike[str], strays: Sequence[Path]) -> list[str]:
    """Images that cannot be read are named apart from files that are no images."""
    unsupported, others = [], []
    for path in strays:
        name = printable_name(path.relative_to(folder))
        kind = not path.name.startswith("._") and os.path.isfile(path) and formats.of_file(path)
        unsupported.append(f"{name} ({kind.name})") if kind and not kind.decoder else others.append(name)
    groups = (
        (unsupported, "image in an unsupported format", "images in unsupported formats"),
        (others, "stray file", "stray files"),
    )
    return [
        f"Passed over {len(names)} {several if names[1:] else one} in {printable_name(folder)}: "
        + first_few(names)
        for names, one, several in groups
        if names
    ]


def first_few(names: Sequence[str]) -> str:
    return ", ".join([*names[:_NAMED], *["..."] * (len(names) > _NAMED)])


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
