"""What is done to the images before any method sees them, and how the result says so."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncdbench.api import Input
from ncdbench.components import defaults, specs
from ncdbench.components.registry import Spec
from ncdbench.inputs.item import Item
from ncdbench.runs.scores.shapes import common_shape
from ncdbench.runs.workbench import Workbench

MEGAPIXELS = 0.1

_SHRINK = f"{defaults.SHRINK}:megapixels={MEGAPIXELS}"
_INPUTS = {"grey": "8-bit grey", "colour": "8-bit colour", "bytes": "the files' bytes"}


@dataclass
class Preparation:
    asked: list[Spec]
    input: Input

    @property
    def _shrinks(self) -> bool:
        """Unless the user has set the size."""
        texts = [each if isinstance(each, str) else getattr(each, "name", "") for each in self.asked]
        names = {specs.parse(link)[0] for text in texts for link in specs.split_chain(text)}
        return self.input != "bytes" and not names & {*defaults.RESIZERS, "none"}

    @property
    def specs(self) -> list[Spec]:
        return [*self.asked, *[_SHRINK] * self._shrinks]

    def _edits(self, bench: Workbench, gallery: Sequence[Item]) -> list[str]:
        """Without a shrinking that had nothing to do. What it does shrink ends within a row of its limit."""
        labels = [attack.label for attack in bench.loader.prepare.attacks]
        shapes = {item.shape[:2] for item in gallery}
        idle = all((height + 1) * (width + 1) < MEGAPIXELS * 1e6 for height, width in shapes)
        return [label for label in labels if not (label == _SHRINK and idle)]

    def in_words(self, bench: Workbench, gallery: Sequence[Item]) -> str:
        edits = self._edits(bench, gallery)
        words = [
            f"shrunk to at most {MEGAPIXELS} megapixels" if each == _SHRINK else f"after {each}"
            for each in edits
        ]
        if self.input != "bytes" and len({item.shape for item in gallery}) > 1:
            height, width = common_shape(gallery)
            words.append(f"cut to {width}x{height} for compressors that could score from shapes")
        return ", ".join([_INPUTS[self.input], *words])

    def as_options(self, bench: Workbench, gallery: Sequence[Item]) -> list[str]:
        """Those with which another command sees the same images, and finds the same plugins."""
        return bench.record.shared_options(prepare="+".join(self._edits(bench, gallery)) or None)
