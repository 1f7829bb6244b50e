"""How to run one program, from a spec's parameters or from a TOML file."""

import shlex
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ncdbench.api import NcdbenchError, require

SHIPPED = Path(__file__).with_name("recipes.toml")
_KEYS = ("run", "input", "output", "timeout", "colour")


@dataclass(frozen=True)
class Recipe:
    arguments: tuple[str, ...]
    pgm: bool
    writes_file: bool
    timeout: float
    colour: bool


def make_recipe(settings: dict[str, Any], folder: Path) -> Recipe:
    """Relative paths start from `folder`, since the program itself runs somewhere else."""
    for key in settings:
        require(key in _KEYS, f"unknown key {key!r}; the keys are {', '.join(_KEYS)}")
    run = settings.get("run")
    arguments = shlex.split(run) if isinstance(run, str) else run
    if not (isinstance(arguments, list) and arguments and all(isinstance(each, str) for each in arguments)):
        raise NcdbenchError("run must be a command line, or a list of its arguments")
    require(
        (run if isinstance(run, str) else "".join(arguments)).isprintable(),
        f"run has an invisible character in {run!r}. TOML reads a backslash between double quotes as an "
        "escape: use forward slashes and plain spaces",
    )
    names_output = any("{out}" in argument for argument in arguments)
    source = settings.get("input", "raw")
    output = settings.get("output", "file" if names_output else "stdout")
    timeout = settings.get("timeout", 600)
    require(source in ("raw", "pgm"), f"input must be raw or pgm, not {source!r}")
    require(output in ("stdout", "file"), f"output must be stdout or file, not {output!r}")
    require(type(timeout) in (int, float) and 0 < timeout < 1e6, f"timeout must be seconds, not {timeout!r}")
    colour = settings.get("colour", True)
    require(isinstance(colour, bool), f"colour must be true or false, not {colour!r}")
    anchored = tuple(_anchored(argument, folder) for argument in arguments)
    return Recipe(anchored, source == "pgm", output == "file", float(timeout), colour)


def _anchored(argument: str, folder: Path) -> str:
    looks_like_path = "." in argument or Path(argument).name != argument
    return str(folder.absolute() / argument) if looks_like_path and _is_file(folder / argument) else argument


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # An argument can be too long to be a name.
        return False


def read_settings(file: Path, name: str) -> dict[str, Any]:
    try:
        recipes = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise NcdbenchError(f"cannot read {file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise NcdbenchError(f"{file} is not UTF-8 (UTF-16 or ANSI, perhaps). Save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise NcdbenchError(
            f"{file} is not valid TOML: {error}. Use straight quotes, plain spaces and forward slashes"
        ) from error
    names = [key for key, value in recipes.items() if isinstance(value, dict)]
    where = "ncdbench" if file == SHIPPED else file
    require(name in names, f"{where} has no recipe {name!r}; it has: {', '.join(names) or 'none'}")
    require(len(names) == len(recipes), f"{file} has a setting above its first [recipe] heading")
    return dict(recipes[name])


def program_of(recipe: Recipe) -> str | None:
    found = shutil.which(recipe.arguments[0])
    return found and str(Path(found).absolute())


def named_files(recipe: Recipe) -> list[Path]:
    """The program, and any file among its arguments."""
    paths = map(Path, (program_of(recipe) or "", *recipe.arguments[1:]))
    return [path for path in paths if path.is_absolute() and _is_file(path)]
