"""One size or one distance, computed in this process and never cached."""

import warnings
from typing import Any

from ncdbench.api import Component, Compressor, Concatenation, Image, Input, ncd_from_sizes
from ncdbench.components import defaults, size_probe
from ncdbench.components.function import function_name
from ncdbench.components.output_checks import checked_number, checked_prepared
from ncdbench.components.registry import Registry, Spec
from ncdbench.distances.direct import BLIND_ABOVE, blindness
from ncdbench.errors import NcdbenchError
from ncdbench.foundation.recent import Recent
from ncdbench.inputs.images import ValueRange
from ncdbench.inputs.raw import load
from ncdbench.inputs.sources import Source, input_of


class BlindCompressorWarning(UserWarning):
    """The compressor cannot recognise a copy: it puts an image far from itself."""


_named: dict[tuple[type, str, str], Any] = {}
_self_distances: Recent[object, tuple[object, float]] = Recent(1 << 16)
_probed: Recent[int, tuple[Compressor, bool]] = Recent(1 << 16)


def compressed_bits(
    image: Source, compressor: Spec, *, input: Input | None = None, value_range: ValueRange | None = None
) -> float:
    """The size in bits, after the compressor's own `prepare`."""
    method = _component(Compressor, compressor, input := input_of([image], input))
    return checked_number(method, method.bits(checked_prepared(method, load(image, input, value_range))))


def ncd(
    a: Source,
    b: Source,
    compressor: Spec | None = None,
    concat: Spec = defaults.SEQUENCE,
    *,
    input: Input | None = None,
    value_range: ValueRange | None = None,
) -> float:
    """The normalized compression distance with `a` first, never clamped."""
    layout = _component(Concatenation, concat, input := input_of([a, b], input))
    method = _component(
        Compressor,
        defaults.direct_compressor(layout.name, input) if compressor is None else compressor,
        input,
    )
    first, second = (checked_prepared(method, load(each, input, value_range)) for each in (a, b))
    first_bits, second_bits = (checked_number(method, bits) for bits in method.bits_each([first, second]))

    def name() -> str:
        return (
            str(method.name) if isinstance(compressor, str | Compressor | None) else function_name(compressor)
        )

    def to(other: Image, other_bits: float) -> float:
        joint = checked_number(method, layout.bits(method, first, [other])[0])
        if not size_probe.varies([joint, first_bits, other_bits]) and _ignores_input(method):
            raise NcdbenchError(f"{name()}: {size_probe.IGNORES_INPUT}")
        return float(ncd_from_sizes(joint, first_bits, other_bits))

    if (value := to(second, second_bits)) > BLIND_ABOVE and compressor is not None:
        # Blindness goes with the image's size, so a loop over many pairs pays for the test once.
        # The memo holds the objects themselves, so that no other can be given their ids.
        situation = (
            *(each if isinstance(each, str) else id(each) for each in (compressor, concat)),
            first.shape,
        )
        _, self_ncd = memo = _self_distances.get(situation) or ((compressor, concat), to(first, first_bits))
        _self_distances.put(situation, memo, 0)
        if self_ncd > BLIND_ABOVE:
            warnings.warn(
                str(blindness(f"{name()} ({layout.name})", self_ncd)), BlindCompressorWarning, stacklevel=2
            )
    return value


def _ignores_input(method: Compressor) -> bool:
    if (memo := _probed.get(id(method))) is None:
        try:
            sizes = [method.bits(checked_prepared(method, image)) for image in size_probe.probes(method)]
            memo = method, not size_probe.varies(sizes)
        except Exception:  # To refuse a probe is no fault.
            memo = method, False
        _probed.put(id(method), memo, 0)
    return memo[1]


def _component(base: Any, spec: Spec, input: Input) -> Any:
    """Plain names are looked up once: that takes longer than compressing a small image."""
    if isinstance(spec, Component) and isinstance(spec, base) and input in spec.accepted_inputs:
        return spec
    if not isinstance(spec, str) or "file=" in spec:
        return Registry(input=input).choose(base, spec).component
    if (base, spec, input) not in _named:
        _named[base, spec, input] = Registry(input=input).choose(base, spec).component
    return _named[base, spec, input]
