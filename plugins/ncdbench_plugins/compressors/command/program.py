"""One run of a program, arranged so that what it writes depends on its input alone."""

import os
import subprocess
import tempfile
from pathlib import Path

from ncdbench.api import NcdbenchError
from ncdbench_plugins.compressors.command.recipe import Recipe, named_files, program_of

_INHERITED = "PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC"
"""What a program needs in order to start. Others, such as GZIP, XZ_OPT and RAR, change its output."""

_FIXED = {"LC_ALL": "C", "TZ": "UTC", "OMP_NUM_THREADS": "1"}
_OWN_FOLDERS = "HOME", "USERPROFILE", "APPDATA", "TMPDIR", "TEMP", "TMP"


def run_program(recipe: Recipe, data: bytes) -> bytes:
    name = Path(recipe.arguments[0]).name
    with tempfile.TemporaryDirectory(prefix="ncdbench-") as scratch:
        folder, home = Path(scratch, "work"), Path(scratch, "home")
        folder.mkdir()
        home.mkdir()
        # Archivers store the name, date and permissions, so none may vary.
        source = folder / ("in.pgm" if recipe.pgm else "in")
        source.write_bytes(data)
        source.chmod(0o644)
        os.utime(source, (1e9, 1e9))
        dates = {path: path.stat().st_mtime_ns for path in (source, *named_files(recipe))}
        printed = _execute(recipe, name, source, home)
        written = sorted(path for path in folder.iterdir() if path != source)
        if recipe.writes_file:
            if len(written) != 1:
                raise NcdbenchError(f"{name} should write one file, but wrote {len(written)}")
            return written[0].read_bytes()
        written += [path for path, date in dates.items() if path.exists() and path.stat().st_mtime_ns != date]
        if written:
            raise NcdbenchError(
                f"{name} wrote the file {written[0].name}, so what it printed is not the compressed data. "
                "To measure a new file, name it with {out}, or add output=file"
            )
        return printed


def _execute(recipe: Recipe, name: str, source: Path, home: Path) -> bytes:
    """Its standard output."""
    arguments = [each.replace("{in}", source.name).replace("{out}", "out") for each in recipe.arguments[1:]]
    reads_file = any("{in}" in argument for argument in recipe.arguments)
    inherited = {key: os.environ[key] for key in _INHERITED if key in os.environ}
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            status = subprocess.run(
                [program_of(recipe) or name, *arguments],
                input=b"" if reads_file else source.read_bytes(),
                stdout=stdout,
                stderr=stderr,
                cwd=source.parent,
                env=inherited | _FIXED | dict.fromkeys(_OWN_FOLDERS, str(home)),
                timeout=recipe.timeout,
            ).returncode
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"{name} ran past its time limit of {recipe.timeout:g} s") from None
        stdout.seek(0)
        stderr.seek(0)
        if status:
            said = stderr.read().decode(errors="replace").strip()[-200:]
            raise NcdbenchError(f"{name} exited with status {status}: {said}".removesuffix(": "))
        return stdout.read()
