"""Edits that a copy of an image may have been through."""

from ncdbench.api import Attack, hookimpl
from ncdbench_plugins.attacks import filters, geometry, noise, reposts, tone


@hookimpl
def ncdbench_attacks() -> list[type[Attack]]:
    return [*filters.ATTACKS, *noise.ATTACKS, *tone.ATTACKS, *geometry.ATTACKS, *reposts.ATTACKS]
