"""Attacks, chained and applied to items."""

from dataclasses import dataclass

import numpy as np

from ncdbench.api import Attack, Image
from ncdbench.components import specs
from ncdbench.components.identity import Chosen
from ncdbench.components.output_checks import checked_image
from ncdbench.components.registry import Registry, Specs, as_list
from ncdbench.errors import NcdbenchError, describe
from ncdbench.inputs.item import Item


@dataclass(frozen=True)
class Edit:
    """One attack, or a chain of them."""

    attacks: tuple[Chosen[Attack], ...] = ()

    @property
    def label(self) -> str:
        return "+".join(attack.label for attack in self.attacks)

    def apply(self, item: Item, seed: int) -> Image:
        """The noise depends on the seed and the pixels, never on the order of the work."""
        image, entropy = item.array(), [seed, int(item.digest, 16)]
        if image.ndim == 2:
            return self._on_grey(image, item, np.random.default_rng(entropy))
        # Attacks are of grey images. Each channel gets the same draws, so that the three stay aligned.
        channels = np.moveaxis(image, 2, 0)
        return np.dstack([self._on_grey(each, item, np.random.default_rng(entropy)) for each in channels])

    def _on_grey(self, image: Image, item: Item, rng: np.random.Generator) -> Image:
        try:
            for attack in self.attacks:
                image = image.view()
                image.flags.writeable = False
                image = checked_image(attack.component.apply(image, rng), attack.component)
        except Exception as error:
            raise NcdbenchError(f"{self.label} fails on {item.name}: {describe(error)}") from error
        return image


def choose_edits(registry: Registry, wanted: Specs) -> list[Edit]:
    edits = []
    for spec in as_list(wanted):
        links = specs.split_chain(spec) if isinstance(spec, str) else [spec]
        attacks = tuple(attack for link in links for attack in registry.select(Attack, link))
        edits += [Edit((each,)) for each in attacks] if spec in ("all", "none") else [Edit(attacks)]
    return edits
