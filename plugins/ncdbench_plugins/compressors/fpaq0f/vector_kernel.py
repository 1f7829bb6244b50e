"""Vector code for kernels, written as Python.

Numba vectorises only loops whose turns are independent. A `traced` function instead runs once, while its
caller compiles: its arithmetic on `Words` writes portable LLVM instructions, and Python's own loops unroll.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8

_LANE = ir.IntType(32)


def _operator(instruction: str, *settings: str) -> Callable[["Words", "Words | int"], "Words"]:
    def apply(self: "Words", other: "Words | int") -> "Words":
        return self.emit(instruction, *settings, self.value, self.like(other).value)

    return apply


@dataclass(frozen=True)
class Words:
    """A word, or a vector of them. Sums wrap round, `>>` brings in zeros, and `<` is signed."""

    builder: Any
    value: Any

    __add__ = _operator("add")
    __sub__ = _operator("sub")
    __mul__ = _operator("mul")
    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")
    __lt__ = _operator("icmp_signed", "<")

    def emit(self, instruction: str, *operands: Any) -> "Words":
        return Words(self.builder, getattr(self.builder, instruction)(*operands))

    def like(self, other: "Words | int") -> "Words":
        """A number, or words no wider than these, as this type."""
        if isinstance(other, int):
            return Words(self.builder, self.value.type(other))
        return self.emit("zext", other.value, self.value.type)

    def widened(self, bits: int) -> "Words":
        word = ir.IntType(bits)
        is_vector = isinstance(self.value.type, ir.VectorType)
        return self.emit("zext", self.value, ir.VectorType(word, LANES) if is_vector else word)

    def __rsub__(self, other: int) -> "Words":
        return self.like(other) - self

    def __invert__(self) -> "Words":
        return self ^ -1

    def __rfloordiv__(self, dividend: int) -> "Words":
        """For a vector, and exact below 2**24: it goes through floats, as only they divide in vectors."""
        floats = ir.VectorType(ir.FloatType(), LANES)
        operands = (self.builder.sitofp(words.value, floats) for words in (self.like(dividend), self))
        return self.emit("fptosi", self.builder.fdiv(*operands), self.value.type)

    def __iter__(self) -> Iterator["Words"]:
        return (self.emit("extract_element", self.value, _LANE(lane)) for lane in range(LANES))

    def choose(self, if_set: "Words", if_zero: "Words | int") -> "Words":
        """One or the other, never by a branch."""
        is_set = self.builder.icmp_unsigned("!=", self.value, self.like(0).value)
        chosen = self.emit("select", is_set, if_set.value, if_set.like(if_zero).value)
        chosen.value.set_metadata("unpredictable", self.builder.module.add_metadata([]))
        return chosen

    def any(self) -> "Words":
        """Whether a comparison held in any lane."""
        lanes = self.emit("bitcast", self.value, ir.IntType(LANES))
        return lanes.emit("icmp_unsigned", "!=", lanes.value, lanes.like(0).value)

    def leading_zeros(self) -> "Words":
        kind, flag = self.value.type, ir.IntType(1)
        suffix = f"v{LANES}{kind.element}" if isinstance(kind, ir.VectorType) else kind
        signature = ir.FunctionType(kind, [kind, flag])
        count = cgutils.get_or_insert_function(self.builder.module, signature, f"llvm.ctlz.{suffix}")
        return self.emit("call", count, [self.value, flag(0)])


def vector(words: Sequence[Words]) -> Words:
    builder = words[0].builder
    value = ir.VectorType(words[0].value.type, LANES)(ir.Undefined)
    for lane, word in enumerate(words):
        value = builder.insert_element(value, word.value, _LANE(lane))
    return Words(builder, value)


@dataclass(frozen=True)
class Memory:
    """A contiguous array, by flat index. Nothing checks its bounds."""

    builder: Any
    pointer: Any
    word: Any

    def scratch(self, count: int, bits: int) -> "Memory":
        """New words on the stack."""
        pointer = cgutils.alloca_once(self.builder, ir.IntType(bits), count)
        pointer.align = 64
        return Memory(self.builder, pointer, ir.IntType(bits))

    def after(self, index: Words | int) -> "Memory":
        offset = index.widened(64).value if isinstance(index, Words) else ir.IntType(64)(index)
        return Memory(self.builder, self.builder.gep(self.pointer, [offset], inbounds=True), self.word)

    def __getitem__(self, index: Words | int) -> Words:
        return self.after(index)._load(self.word)

    def __setitem__(self, index: Words | int, words: Words) -> None:
        pointer = self.builder.bitcast(self.after(index).pointer, words.value.type.as_pointer())
        self.builder.store(words.value, pointer, align=1)

    def vector(self, index: Words | int) -> Words:
        return self.after(index)._load(ir.VectorType(self.word, LANES))

    def columns(self) -> list[Words]:
        """The columns of the square that starts here."""
        square = self._load(ir.VectorType(self.word, LANES**2))
        picks = (ir.VectorType(_LANE, LANES)(list(range(column, LANES**2, LANES))) for column in range(LANES))
        return [square.emit("shuffle_vector", square.value, square.value, pick) for pick in picks]

    def _load(self, kind: Any) -> Words:
        pointer = self.builder.bitcast(self.pointer, kind.as_pointer())
        return Words(self.builder, self.builder.load(pointer, align=1))


class Variable:
    """Words that outlive a turn of `between`, or a `rarely` block."""

    def __init__(self, first: Words) -> None:
        self._place = Memory(
            first.builder, cgutils.alloca_once(first.builder, first.value.type), first.value.type
        )
        self.now = first

    @property
    def now(self) -> Words:
        return self._place[0]

    @now.setter
    def now(self, words: Words) -> None:
        self._place[0] = words


def between(start: Words, stop: Words) -> Iterator[Words]:
    """A loop in the compiled code. Python's `for` turns once, to write its body."""
    with cgutils.for_range(start.builder, stop.value, start=start.value) as loop:
        yield Words(start.builder, loop.index)


def rarely(condition: Words) -> Any:
    """A `with` block that the compiled code runs only if the condition holds."""
    return condition.builder.if_then(condition.value, likely=False)


def traced(function: Callable[..., None]) -> Callable[..., None]:
    """A step that kernels call with arrays and integers, which it sees as `Memory` and 64-bit `Words`."""

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> None:
        def argument(kind: Any, value: Any) -> Memory | Words:
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, value)
                return Memory(builder, array.data, context.get_data_type(kind.dtype))
            return Words(builder, context.cast(builder, value, kind, types.int64))

        function(*map(argument, signature.args[0], cgutils.unpack_tuple(builder, packed[0])))

    def declare(typing: Any, *kinds: Any) -> Any:
        return types.void(types.StarArgTuple.from_types(kinds)), generate

    return cast(Callable[..., None], intrinsic(declare))
