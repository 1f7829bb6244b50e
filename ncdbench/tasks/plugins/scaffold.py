"""Writes a new plugin package."""

import keyword
import os
import re
from pathlib import Path
from string import Template

from ncdbench.api import Compressor
from ncdbench.components.registry import Registry
from ncdbench.errors import NcdbenchError, require

_TEMPLATES = Path(__file__).with_name("template")


def new_plugin(name: str, parent: str | os.PathLike[str] = ".") -> Path:
    """Make the folder `name`: an installable package with a working compressor and its test."""
    require(
        re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) and name not in ("all", "none", "direct"),
        f"{name!r} cannot name a plugin: use lower-case letters, digits and hyphens, as in my-coder",
    )
    require(name not in Registry().names(Compressor), f"there is already a compressor named {name!r}")
    module = "ncdbench_" + name.replace("-", "_")
    require(module != "ncdbench_plugins", "that name belongs to the built-in plugins")
    cls = "".join(word.capitalize() for word in re.split("[-_]", name))
    cls += "Coder" if keyword.iskeyword(cls) or cls == "ByteCompressor" else ""
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"{module}.py": "plugin",
        f"test_{module}.py": "test",
    }
    folder = Path(parent, name)
    try:
        folder.mkdir()
        for target, template in files.items():
            text = Template((_TEMPLATES / f"{template}.txt").read_text(encoding="utf-8"))
            (folder / target).write_text(text.substitute(name=name, module=module, cls=cls), encoding="utf-8")
    except OSError as error:
        raise NcdbenchError(f"cannot make {folder}: {error.strerror}") from error
    return folder
