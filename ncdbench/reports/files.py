"""Which files can be written, and writing them whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ncdbench.errors import NcdbenchError, SpecError
from ncdbench.reports.formats import PICTURES, TEXT


def check_target(
    path: str | os.PathLike[str], kind: str, plots: Sequence[str], exports: Sequence[str], plot: str | None
) -> None:
    target = Path(path)
    try:
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise SpecError(
                f"cannot write {path}: it is a folder. Name a file, such as {target / kind}.json."
            )
        _check_format(target, kind, plots, exports, plot)
        folder = Path(os.path.realpath(target)).parent
        if not folder.is_dir():
            raise SpecError(f"cannot write {path}: there is no folder {target.parent}. Create it first.")
        if target.exists() and not os.access(target, os.W_OK):
            raise SpecError(f"cannot write {path}: the file is read-only. Choose another name.")
        # Only trying tells: permissions say nothing of a read-only or virtual file system.
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: str | os.PathLike[str], error: OSError) -> NcdbenchError:
    return NcdbenchError(f"cannot write {path}: {error.strerror}. Choose another place.")


def _check_format(
    target: Path, kind: str, names: Sequence[str], exports: Sequence[str], plot: str | None
) -> None:
    extension, offered = target.suffix.lower(), [*TEXT, *(PICTURES if names else []), *exports]
    if extension not in offered:
        cause = f"a {kind} result has no {extension} format" if extension else "it has no extension"
        raise SpecError(f"cannot write {target}: {cause}. Use one of {', '.join(offered)}.")
    if plot is None:
        return
    if plot not in names:
        choice = f"Choose from {', '.join(names)}." if names else "It has no plots."
        raise SpecError(f"a {kind} result has no plot {plot!r}. {choice}")
    if extension not in PICTURES:
        raise SpecError(f"cannot write the plot {plot!r} to {target}. Use one of {', '.join(PICTURES)}.")


def write(path: str | os.PathLike[str], content: bytes) -> None:
    target = Path(os.path.realpath(path))
    # Not tempfile, whose files only their owner can read.
    draft = target.with_name(f".ncdbench-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()
