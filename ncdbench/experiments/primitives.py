"""One size or one distance, computed in this process and never cached."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ncdbench.api import Compressor, Concatenation, Image, ncd_from_sizes
from ncdbench.contract import checked_number, checked_prepared
from ncdbench.experiments.distance import blindness, default_compressor
from ncdbench.images import Source, load_image
from ncdbench.registry import Registry, Spec
from ncdbench.results.normality import BLIND_ABOVE


class BlindCompressorWarning(UserWarning):
    """The compressor cannot see across the pair, so the distance means nothing."""


_named: dict[tuple[type, str], Any] = {}
_self_distances: dict[str, float] = {}


def compressed_bits(image: Source, compressor: Spec) -> float:
    """The size in bits, after the compressor's own `prepare`."""
    method = _component(Compressor, compressor)
    return checked_number(method, method.bits(_prepared(method, image)))


def ncd(a: Source, b: Source, compressor: Spec | None = None, concat: Spec = "sequence") -> float:
    """The normalized compression distance with `a` first, never clamped."""
    layout = _component(Concatenation, concat)
    method = _component(Compressor, default_compressor(layout) if compressor is None else compressor)
    first, second = _prepared(method, a), _prepared(method, b)
    first_bits, second_bits = (checked_number(method, bits) for bits in method.bits_each([first, second]))

    def to(other: Image, other_bits: float) -> float:
        joint = checked_number(method, layout.bits(method, first, [other])[0])
        return float(ncd_from_sizes(joint, first_bits, other_bits))

    value = to(second, second_bits)
    if value > BLIND_ABOVE and compressor is not None:
        _warn_if_blind(
            f"{method.name} ({layout.name})",
            repr((method, layout, first.shape)),
            lambda: to(first, first_bits),
        )
    return value


def _warn_if_blind(label: str, situation: str, self_ncd: Callable[[], float]) -> None:
    """Blindness goes with the image's size, so a loop over many pairs pays for the test once."""
    if situation not in _self_distances:
        _self_distances[situation] = self_ncd()
    if _self_distances[situation] > BLIND_ABOVE:
        warnings.warn(str(blindness(label, _self_distances[situation])), BlindCompressorWarning, stacklevel=3)


def _prepared(method: Compressor, image: Source) -> Image:
    return np.asarray(checked_prepared(method, load_image(image)))


def _component(base: Any, spec: Spec) -> Any:
    """Plain names are looked up once: that takes longer than compressing a small image."""
    if isinstance(spec, base):
        return spec
    if not isinstance(spec, str) or "file=" in spec:
        return Registry().choose(base, spec).component
    if (base, spec) not in _named:
        _named[base, spec] = Registry().choose(base, spec).component
    return _named[base, spec]
