import itertools
import zlib
from dataclasses import dataclass

import numpy as np
import pytest

from ncdbench import testing
from ncdbench.api import Attack, ByteCompressor, Check, Compressor, Transform

counter = itertools.count(1)


class Drifting(Compressor):
    name = "drifting"

    def bits(self, image):
        return next(counter)


class Lossy(ByteCompressor):
    name = "lossy"

    def compress(self, data):
        return zlib.compress(data)

    def decompress(self, data):
        return zlib.decompress(data)[::-1]


class MemoryOrder(Compressor):
    name = "memory-order"

    def encode(self, image):
        return zlib.compress(image.tobytes("A"))


class NeedsTwoRows(Compressor):
    name = "needs-two-rows"

    def bits(self, image):
        return 1.0 + image[1].sum()


class Scribbles(Attack):
    name = "scribbles"

    def apply(self, image, rng):
        image[0] = 0
        return image


class Floats(Attack):
    name = "floats"

    def apply(self, image, rng):
        return image / 2


class NoCycle(Transform):
    name = "no-cycle"

    def apply(self, image, step):
        return np.roll(image, 1)


@dataclass(frozen=True)
class Undeclared(Check):
    name = "undeclared"
    sizes = ("a",)

    def violation(self, bits):
        return bits("ab")


@pytest.mark.parametrize(
    ("component", "check", "explanation"),
    [
        (Drifting(), "determinism", "two results"),
        (Lossy(), "round trip", "does not give back"),
        (MemoryOrder(), "strided input", "strided view"),
        (NeedsTwoRows(), "one row", "IndexError"),
        (Scribbles(), "input left unchanged", "wrote into"),
        (Floats(), "noise", "not a 2-D uint8 image"),
        (NoCycle(), "full cycle", "steps 0 and 1"),
        (Undeclared(), "violation", "KeyError"),
    ],
)
def test_each_fault_is_found_and_explained(component, check, explanation):
    assert explanation in testing.check(component)[check]
    with pytest.raises(AssertionError, match=check):
        testing.assert_conforms(component)
