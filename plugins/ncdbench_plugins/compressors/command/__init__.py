"""Any program as a compressor."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from ncdbench.api import ByteCompressor, Compressor, Image, Shape, hookimpl, require
from ncdbench_plugins.compressors.command.program import run_program
from ncdbench_plugins.compressors.command.recipe import (
    SHIPPED,
    Recipe,
    make_recipe,
    named_files,
    program_of,
    read_settings,
)


@dataclass(frozen=True)
class Command(ByteCompressor):
    """A program on this machine: `run=xz -9`, or a `recipe`, shipped or from a TOML `file`."""

    name = "command"
    accepted_inputs = ("grey", "colour", "bytes")
    speed = 1.0
    by_default = False
    run: str = ""
    recipe: str = ""
    file: str = ""
    input: Literal["", "raw", "pgm"] = ""
    output: Literal["", "stdout", "file"] = ""
    timeout: float = 0.0

    def __post_init__(self) -> None:
        if self.run or self.recipe or self.file:
            require(not self._recipe.pgm or self.scan == "row", "PGM input has no scan order")
            if not self._recipe.colour:
                object.__setattr__(self, "accepted_inputs", ("grey", "bytes"))

    @cached_property
    def _recipe(self) -> Recipe:
        """Read once and pickled with the compressor, so that workers need no copy of the file."""
        source = Path(self.file).expanduser() if self.file else SHIPPED
        settings = read_settings(source, self.recipe) if self.recipe or self.file else {}
        given = {"run": self.run, "input": self.input, "output": self.output, "timeout": self.timeout}
        settings |= {key: value for key, value in given.items() if value}
        return make_recipe(settings, source.parent if self.file else Path())

    def unavailable(self) -> str | None:
        if not (self.run or self.recipe):
            return "needs a program, as in 'command:run=xz -9' or command:recipe=paq8px"
        return (
            None
            if program_of(self._recipe)
            else f"the program {self._recipe.arguments[0]!r} is not installed"
        )

    def version(self) -> str:
        """A hash of the recipe, the program, and any file among its arguments, such as a script."""
        recipe = self._recipe
        digest = hashlib.sha256(repr((recipe.arguments, recipe.pgm, recipe.writes_file)).encode())
        for path in named_files(recipe):
            digest.update(path.read_bytes())
        return f"{Path(recipe.arguments[0]).name} {digest.hexdigest()[:16]}"

    def time_limit(self, pixels: int) -> float:
        return self._recipe.timeout + 10

    def compress(self, data: bytes) -> bytes:
        return run_program(self._recipe, data)

    def encode(self, image: Image) -> bytes:
        header = b"P%d\n%d %d\n255\n" % (5 if image.ndim == 2 else 6, image.shape[1], image.shape[0])
        return self.compress(header + image.tobytes()) if self._recipe.pgm else super().encode(image)

    def bits_each(self, images: Sequence[Image]) -> list[float]:
        return [8.0 * len(self.encode(image)) for image in images]

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        return (Compressor if self._recipe.pgm else ByteCompressor).bits_after(self, first, seconds)

    def stacks(self, first: Shape, second: Shape) -> bool:
        return self._recipe.pgm or (self.scan == "row" and first[1] == second[1])


@hookimpl
def ncdbench_compressors() -> list[type[Compressor]]:
    return [Command]
