"""Conformance checks for any kind of component: `ncdbench plugins check` runs them, and so can your tests."""

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import cloudpickle
import numpy as np

from ncdbench.api import (
    Attack,
    Baseline,
    ByteCompressor,
    Check,
    Component,
    Compressor,
    Concatenation,
    Image,
    Measure,
    TableCompressor,
    Transform,
    stack,
)
from ncdbench.components.output_checks import checked_image, checked_number, checked_prepared
from ncdbench.errors import NcdbenchError, SpecError, describe

__all__ = ["assert_conforms", "check"]


def check(component: Component) -> dict[str, str | None]:
    """Each check's name, and None or an explanation of its failure."""
    checks: dict[str, Callable[[], object]] = {"travels to workers": partial(_travels, component)}
    if isinstance(component, Check):
        checks["violation"] = partial(_violation, component)
    elif isinstance(component, Measure):
        checks["formula"] = partial(_formula, component)
    else:
        checks |= {name: partial(_handles, component, image) for name, image in _edge_cases().items()}
        checks |= {
            "strided input": partial(_strided, component),
            "determinism": partial(_deterministic, component),
            "input left unchanged": partial(_leaves_input, component),
        }
        others = {"colour": np.dstack([_textured(seed=seed) for seed in range(3)]), "bytes": _noise(1, 5000)}
        checks |= {
            f"{name} input": partial(_handles, component, image)
            for name, image in others.items()
            if name in component.accepted_inputs
        }
    if isinstance(component, TableCompressor):
        checks["tables agree"] = partial(_tables_agree, component)
    if isinstance(component, Compressor):
        checks["batches agree"] = partial(_batches_agree, component)
        if _decodes(component):
            checks["round trip"] = partial(_round_trips, component)
    if isinstance(component, Transform):
        checks["full cycle"] = partial(_full_cycle, component)
    return {name: _fault(run) for name, run in checks.items()}


def assert_conforms(component: Component) -> None:
    if faults := [f"{name}: {fault}" for name, fault in check(component).items() if fault]:
        raise AssertionError(f"{component.name} fails these checks:\n" + "\n".join(faults))


def _fault(run: Callable[[], object]) -> str | None:
    try:
        run()
    except (Exception, SystemExit) as error:
        return describe(error)
    return None


def _expect(condition: object, explanation: str) -> None:
    if not condition:
        raise NcdbenchError(explanation)


def _noise(height: int, width: int, seed: int = 0) -> Image:
    return np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)


def _textured(height: int = 80, width: int = 96, seed: int = 0) -> Image:
    return (
        np.add.outer(np.arange(height), np.arange(width)).astype(np.uint8) + _noise(height, width, seed) // 16
    )


def _edge_cases() -> dict[str, Image]:
    return {
        "1x1": _noise(1, 1),
        "one row": _noise(1, 301),
        "one column": _noise(301, 1),
        "flat": np.full((48, 64), 200, np.uint8),
        "noise": _noise(112, 92),
        "very wide": _textured(2, 70_000),
    }


def _outputs(component: Any, image: Image) -> list[Any]:
    """All that the component makes of an image, each held to the contract."""
    other = _textured(9, 7) if image.ndim == 2 else np.dstack([_textured(9, 7)] * 3)
    if isinstance(component, Compressor):
        prepared = checked_prepared(component, image)
        joint = component.bits_after(prepared, [prepared])[0]
        return [prepared, *(checked_number(component, bits) for bits in (component.bits(prepared), joint))]
    if isinstance(component, Baseline):
        prepared = checked_prepared(component, image)
        distances = component.distances(prepared, [prepared, checked_prepared(component, other)])
        return [prepared, *(checked_number(component, each) for each in distances)]
    if isinstance(component, Transform):
        moved = checked_image(component.apply(image, 0.3), component)
        _expect(moved.shape == image.shape, f"turned {image.shape} into {moved.shape}; it must keep the size")
        return [moved]
    if isinstance(component, Concatenation):
        return [checked_image(component.join(image, second), component) for second in (image, other)]
    return [checked_image(component.apply(image, np.random.default_rng(0)), component)]


def _same(first: list[Any], second: list[Any]) -> bool:
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def _handles(component: Component, image: Image) -> None:
    try:
        _outputs(component, image.copy())
    except SpecError:
        # An attack may refuse, through `require`, an image that is too small for it.
        if not isinstance(component, Attack):
            raise


def _strided(component: Component) -> None:
    for view in (_textured(160, 192)[::2, ::-2], _textured().T):
        view.flags.writeable = False
        same = _same(_outputs(component, view), _outputs(component, view.copy()))
        _expect(same, "a strided view gives another result than its copy; try np.ascontiguousarray(image)")


def _deterministic(component: Component) -> None:
    before = _outputs(component, _textured())
    _outputs(component, _noise(70, 90))
    same = _same(before, _outputs(component, _textured()))
    _expect(same, "the same image gave two results: keep no state between calls, and seed all randomness")


def _leaves_input(component: Component) -> None:
    _outputs(component, image := _textured())
    _expect(np.array_equal(image, _textured()), "it wrote into the image that it was given; work on a copy")


def _travels(component: Component) -> None:
    _expect(isinstance(getattr(component, "name", None), str), "it has no name")
    cloudpickle.dumps(component)


def _batches_agree(compressor: Compressor) -> None:
    first, *rest = (checked_prepared(compressor, _textured(40, 48, seed)) for seed in range(4))
    alone = [compressor.bits(image) for image in rest]
    _expect(list(compressor.bits_each(rest)) == alone, "bits_each differs from bits on each image")
    if isinstance(compressor, ByteCompressor):
        written = [8 * len(compressor.encode(image)) for image in rest]
        _expect(written == alone, "stream_bits does not give the length of what compress writes")
    after = [compressor.bits_after(first, [image])[0] for image in rest]
    _expect(list(compressor.bits_after(first, rest)) == after, "bits_after depends on the rest of its batch")
    if compressor.stacks(first.shape, rest[0].shape):
        stacked = compressor.bits(stack(first, rest[0]))
        _expect(
            stacked == after[0],
            f"stacks() is true, but the stacked pair takes {stacked} bits, not {after[0]}",
        )


def _tables_agree(compressor: TableCompressor) -> None:
    images = [checked_prepared(compressor, _textured(40, 48 + seed, seed)) for seed in range(3)]
    tables = [compressor.table(image) for image in images]
    alone = [compressor.table_bits(table) for table in tables]
    _expect(alone == [compressor.bits(image) for image in images], "table_bits differs from bits")
    after = [compressor.bits_after(first, images) for first in images[:2]]
    same = np.array_equal(compressor.joint_bits(tables[:2], tables), after)
    _expect(same, "joint_bits of a block differs from bits_after of its rows")


def _decodes(compressor: Compressor) -> bool:
    image = _textured()
    try:
        prepared = compressor.prepare(image)
        compressor.decode(compressor.encode(prepared), prepared.shape)
    except NotImplementedError:
        return False
    except Exception:  # The round trip check explains it.
        pass
    return True


def _round_trips(compressor: Compressor) -> None:
    for name, image in (_edge_cases() | {"textured": _textured()}).items():
        prepared = compressor.prepare(image)
        decoded = compressor.decode(compressor.encode(prepared), prepared.shape)
        _expect(np.array_equal(decoded, prepared), f"decoding does not give back the {name} image")


def _full_cycle(transform: Transform) -> None:
    image = _textured()
    unmoved = all(np.array_equal(transform.apply(image, step), image) for step in (0.0, 1.0))
    _expect(unmoved, "steps 0 and 1 must give the image back")
    _expect(transform.cycle(image.shape) >= 3, "its cycle needs at least three steps")


def _violation(axiom: Check) -> None:
    names = {"".join(letters) for length in (1, 2) for letters in itertools.product("abc", repeat=length)}
    _expect(set(axiom.sizes) <= names, "each of its sizes must name one or two of a, b and c")
    # An ideal compressor on unrelated images, which keeps every axiom.
    ideal = {name: 1000.0 * len(set(name)) for name in axiom.sizes}
    violation = axiom.violation(ideal.__getitem__)
    _expect(math.isfinite(violation) and violation == 0, f"an ideal compressor gets {violation}, not 0")


def _formula(measure: Measure) -> None:
    known = ("a", "b", "ab", "ba", "aa", "bb")
    _expect(set(measure.sizes) <= set(known), f"each of its sizes must be one of {', '.join(known)}")
    # An ideal compressor, on a pair of copies and on an unrelated pair.
    ideal = {name: np.array([1000.0, 1000.0 * len(set(name))]) for name in measure.sizes}
    near, far = measure.distance(ideal.__getitem__)
    _expect(near < far, f"copies get {near}, and unrelated items {far}: a distance must put copies nearer")
