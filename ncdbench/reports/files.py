"""Results written to files, in the format that the extension names."""

import io
import os
import secrets
import shutil
import tempfile
from pathlib import Path

import numpy as np

from ncdbench.errors import NcdbenchError, SpecError
from ncdbench.reports import plots
from ncdbench.reports.consistency import check_consistent
from ncdbench.reports.formats import render
from ncdbench.results import DistanceResult, Result, SignatureResult

_TEXT = {".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex", ".html": "html", ".txt": "table"}
PICTURES = (".png", ".svg", ".pdf")
_ARRAY_KINDS = (DistanceResult.kind, SignatureResult.kind)


def check_target(path: str | os.PathLike[str], kind: str, plot: str | None = None) -> None:
    """Refuse, before any work is done, a file that `save` could not write for this kind of result."""
    target = Path(path)
    try:
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise SpecError(
                f"cannot write {path}: it is a folder. Name a file, such as {target / kind}.json."
            )
        _check_format(target, kind, plot)
        folder = Path(os.path.realpath(target)).parent
        if not folder.is_dir():
            raise SpecError(f"cannot write {path}: there is no folder {target.parent}. Create it first.")
        if target.exists() and not os.access(target, os.W_OK):
            raise SpecError(f"cannot write {path}: the file is read-only. Choose another name.")
        # Only trying tells: permissions say nothing of a read-only or virtual file system.
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(path, error) from error


def save(result: Result, path: str | os.PathLike[str], plot: str | None = None) -> None:
    """Write the whole file or none of it. `plot` picks one of the result's plots."""
    check_target(path, result.kind, plot)
    check_consistent(result)
    content = _content(result, Path(path).suffix.lower(), plot)
    try:
        _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: str | os.PathLike[str], error: OSError) -> NcdbenchError:
    return NcdbenchError(f"cannot write {path}: {error.strerror}. Choose another place.")


def _check_format(target: Path, kind: str, plot: str | None) -> None:
    extension = target.suffix.lower()
    names = plots.names(kind)
    offered = [*_TEXT, *(PICTURES if names else []), *([".npy"] if kind in _ARRAY_KINDS else [])]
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


def _content(result: Result, extension: str, plot: str | None) -> bytes:
    if extension in _TEXT:
        return render(result, _TEXT[extension]).encode()
    if extension in PICTURES:
        return plots.picture(result, extension.removeprefix("."), plot)
    assert isinstance(result, DistanceResult | SignatureResult)
    output = io.BytesIO()
    np.save(output, result.array())
    return output.getvalue()


def _replace(target: Path, content: bytes) -> None:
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
    finally:
        draft.unlink(missing_ok=True)
