"""The axioms of a normal compressor (Cilibrasi and Vitanyi 2005)."""

from collections.abc import Callable
from dataclasses import dataclass

from ncdbench.api import Check, hookimpl


@dataclass(frozen=True)
class Idempotency(Check):
    """C(aa) = C(a)."""

    name = "idempotency"
    sizes = ("a", "aa")

    def violation(self, bits: Callable[[str], float]) -> float:
        return abs(bits("aa") - bits("a")) / bits("a")


@dataclass(frozen=True)
class Monotonicity(Check):
    """C(ab) >= C(a)."""

    name = "monotonicity"
    sizes = ("a", "ab")

    def violation(self, bits: Callable[[str], float]) -> float:
        return max(0.0, bits("a") - bits("ab")) / bits("a")


@dataclass(frozen=True)
class Symmetry(Check):
    """C(ab) = C(ba)."""

    name = "symmetry"
    sizes = ("a", "b", "ab", "ba")

    def violation(self, bits: Callable[[str], float]) -> float:
        return abs(bits("ab") - bits("ba")) / max(bits("a"), bits("b"))


@dataclass(frozen=True)
class Distributivity(Check):
    """C(ab) + C(c) <= C(ac) + C(bc)."""

    name = "distributivity"
    sizes = ("a", "b", "c", "ab", "ac", "bc")

    def violation(self, bits: Callable[[str], float]) -> float:
        excess = bits("ab") + bits("c") - bits("ac") - bits("bc")
        return max(0.0, excess) / max(bits("a"), bits("b"), bits("c"))


@hookimpl
def ncdbench_checks() -> list[type[Check]]:
    return [Idempotency, Monotonicity, Symmetry, Distributivity]
