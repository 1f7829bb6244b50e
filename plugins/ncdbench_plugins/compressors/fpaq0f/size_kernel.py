"""FPAQ0f's exact size, with no output and no branch that depends on the data.

The eight nodes of a byte are distinct, so the model updates them as one vector. The coder follows some bytes
behind, so that it never waits for the model. Eight streams share a coder that has a lane for each.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.fpaq0f.model import NODES, Model, adapted, flag_probabilities, untrained
from ncdbench_plugins.compressors.fpaq0f.vector_kernel import (
    LANES,
    Memory,
    Variable,
    Words,
    between,
    rarely,
    traced,
    vector,
)
from ncdbench_plugins.compressors.native.arithmetic_kernel import Bytes
from ncdbench_plugins.compressors.native.jit import lean_kernel

Table = NDArray[np.uint32]

_ONE = 1 << 16
_TOP_BYTE = 1 << 24
_FLAGS = flag_probabilities()
_LAG = 16
_CHUNK = 1 << 16
"""Bytes of each of eight streams that are gathered at a time."""

# A byte's path: where its decisions change value, then its nodes after the first, then for each
# of its bits the place in a history's row of the history that follows.
_CHANGES, _SUCCESSORS, _PATH = 0, 8, 16
# A slot of the ring that takes a byte from the model to the lone coder: its changes, then a factor and a
# rounding for each of its nine decisions, placed so that the last eight of each fill a cache line.
_MIRRORS, _FACTORS, _ROUNDINGS, _SLOT = 0, 7, 23, 32


def _paths() -> Table:
    flag_and_byte = np.arange(NODES, 2 * NODES)[:, None]
    children = flag_and_byte >> np.arange(7, -1, -1)
    to_next_flag = flag_and_byte << 1 | 1
    return np.hstack([to_next_flag ^ to_next_flag >> 1, children[:, :-1], NODES + children % 2]).astype(
        np.uint32
    )


# The paths sit after each model, which saves the lone coder a register that it badly needs.
_PATHS_AT = len(untrained())
_UNTRAINED = np.concatenate([untrained(), _paths().ravel()])


def _path(model: Memory, byte: Words) -> Memory:
    return model.after(_PATHS_AT).after(byte.widened(64) * _PATH)


def _learn(model: Memory, path: Memory) -> tuple[Words, Words]:
    """The probabilities that the model gave a byte's eight bits, and those bits."""
    places, found = [], []
    for depth in range(8):
        node = path[depth] if depth else 1
        row = model[node]
        places.append(row + node)
        model[node] = model[row + path[_SUCCESSORS + depth]]
        found.append(model[places[-1]])
    cells, bits = vector(found), path.vector(_SUCCESSORS) & 1
    for place, cell in zip(places, adapted(cells, bits), strict=True):
        model[place] = cell
    return cells >> 16, bits


def _flag(flags: Memory, position: Words) -> Words:
    return flags[(position < len(_FLAGS)).choose(position, len(_FLAGS) - 1)]


def _pipeline(length: Words, lag: int) -> Iterator[tuple[Words, bool, bool]]:
    """Three loops. Each gives an index, whether to code the byte `lag` back, and whether to learn this."""
    short = length < lag
    lesser, greater = short.choose(length, lag), short.choose(length.like(lag), length)
    yield from ((index, False, True) for index in between(length.like(0), lesser))
    yield from ((index, True, True) for index in between(lesser, length))
    yield from ((index, True, False) for index in between(greater, length + lag))


class _LoneCoder:
    """The arithmetic coder of one stream, arranged so that each decision waits least for the last.

    A decision makes the width `(width * factor + rounding) >> 16`, which is the format's own rule rearranged.
    It keeps one end of the interval, so the interval is mirrored as needed to make that the low end.
    `edge` is how far that end is below the next multiple of 2**24, negated: a byte is due if `width` fits.
    The width's shift for that byte is `owed` until after the next product, which need not wait for the test.
    """

    def __init__(self, state: Memory, byte_bits: Words) -> None:
        low, high, shifted = (state[index].widened(64) for index in range(3))
        self.edge, self.width = Variable(low | -_TOP_BYTE), Variable(high - low + 1)
        self.owed, self.shifted = Variable(low.like(0)), Variable(shifted)
        self.byte_bits = byte_bits

    def code(self, factor: Words, rounding: Words, mirror_next: Words, nearly_certain: bool) -> None:
        self.width.now = (self.width.now * factor << self.owed.now) + rounding >> 16
        # Several bytes can be due only if the width is tiny. Near certainty seldom makes even one due.
        with rarely(self.edge.now + self.width.now < 1 if nearly_certain else self.width.now < _ONE + 1):
            low = self.edge.now & _TOP_BYTE - 1
            shift = (low ^ low + self.width.now - 1).leading_zeros() - 32 & -8
            self.edge.now = low << shift | -_TOP_BYTE
            self.width.now <<= shift
            self.shifted.now += shift
        room = 0 - self.edge.now - self.width.now
        self.owed.now = room.like(0) if nearly_certain else (room < 0).choose(room.like(0), self.byte_bits)
        self.shifted.now += self.owed.now
        self.edge.now = mirror_next.choose(room, self.edge.now) << self.owed.now | -_TOP_BYTE

    def save(self, state: Memory) -> None:
        low = self.edge.now & _TOP_BYTE - 1
        state[0], state[1], state[2] = low, low + (self.width.now << self.owed.now) - 1, self.shifted.now


@traced
def _trace_one(
    model: Memory,
    state: Memory,
    position: Words,
    data: Memory,
    length: Words,
    flags: Memory,
    byte_bits: Words,
) -> None:
    coder = _LoneCoder(state, byte_bits)
    ring = model.scratch(_LAG * _SLOT, 64)
    flags_left = len(_FLAGS) - position
    flag_settles = (flags_left < 0).choose(position.like(0), flags_left) + _LAG

    def code(slot: Memory, mirrors: Words, steps: range) -> None:
        for step in steps:
            coder.code(slot[_FACTORS + step], slot[_ROUNDINGS + step], mirrors & 256 >> step, step == 0)

    for index, codes, learns in _pipeline(length, _LAG):
        slot = ring.after((index & _LAG - 1) * _SLOT)
        mirrors = slot[_MIRRORS]
        # The model's work goes in the middle of the coder's, where the processor best overlaps the two.
        code(slot, mirrors, range(6 if codes else 0))
        if learns:
            path = _path(model, data[index])
            ones, bits = _learn(model, path)
        code(slot, mirrors, range(6, 9 if codes else 0))
        if learns:
            with rarely(index < flag_settles):
                flag = _flag(flags, position + index).widened(64)
                slot[_FACTORS], slot[_ROUNDINGS] = flag, _ONE - flag
            slot[_MIRRORS] = path[_CHANGES].widened(64)
            ones = ones.widened(64)
            slot[_FACTORS + 1] = bits.choose(ones, _ONE - ones)
            slot[_ROUNDINGS + 1] = bits.choose(_ONE - ones, ones - 1)
    coder.save(state)


class _LaneCoder:
    """The arithmetic coders of eight streams."""

    def __init__(self, states: Memory) -> None:
        self.low, self.high, self.shifted = (Variable(states.vector(row * LANES)) for row in range(3))

    def code(self, probabilities: Words, bits: Words) -> None:
        low, high = self.low.now, self.high.now
        span = high - low
        middle = low + (span >> 16) * probabilities + ((span & _ONE - 1) * probabilities >> 16)
        self.low.now, self.high.now = bits.choose(low, middle + 1), bits.choose(middle, high)
        # Shifts that differ by lane are slow on older processors, so they are kept for several bytes at once.
        with rarely(((self.low.now ^ self.high.now) >> 16 < 1).any()):
            differing = self.low.now ^ self.high.now | 1  # So at most three bytes; a fourth goes below.
            self._shift(low.like(1), differing.leading_zeros() & -8)
        self._shift((self.low.now ^ self.high.now) >> 24 < 1, low.like(8))

    def _shift(self, lanes: Words, bits: Words) -> None:
        self.low.now = lanes.choose(self.low.now << bits, self.low.now)
        self.high.now = lanes.choose(~(~self.high.now << bits), self.high.now)
        self.shifted.now += lanes.choose(bits, 0)

    def save(self, states: Memory) -> None:
        for row, variable in enumerate([self.low, self.high, self.shifted]):
            states[row * LANES] = variable.now


@traced
def _trace_eight(
    models: Memory, states: Memory, position: Words, data: Memory, length: Words, flags: Memory
) -> None:
    coder = _LaneCoder(states)
    by_stream = models.scratch(LANES * 8, 32)
    for index, codes, learns in _pipeline(length, 1):
        if codes:
            by_depth = by_stream.columns()
            previous = vector([data[index - 1 + lane * _CHUNK].widened(32) for lane in range(LANES)])
            coder.code(vector([_flag(flags, position + index - 1)] * LANES), previous.like(1))
        # The coder is slow to answer and the model has much to do, so each hides the other.
        for turn in range(8):
            if codes:
                coder.code(by_depth[turn], previous & 128 >> turn)
            if learns:
                path = _path(models, data[index + turn * _CHUNK])
                by_stream[turn * 8], _ = _learn(models.after(turn * len(_UNTRAINED)), path)
    coder.save(states)


@lean_kernel
def _advance_one(
    model: Model,
    state: NDArray[np.int64],
    position: int,
    data: Bytes,
    flags: Table,
    byte_bits: int,
) -> None:
    # Knowing that `byte_bits` is 8, LLVM would turn a one-cycle choice of it into a longer calculation.
    _trace_one(model, state, position, data, len(data), flags, byte_bits)


@lean_kernel
def _advance_eight(
    models: Model, states: Table, position: int, data: Bytes, length: int, flags: Table
) -> None:
    _trace_eight(models, states, position, data, length, flags)


class _Progress(NamedTuple):
    """A stream that is partly coded."""

    model: Model
    state: NDArray[np.int64]
    """The interval's ends, which may be out by the same multiple of 2**24, and the bits shifted out."""
    position: int

    def after(self, data: bytes | memoryview) -> "_Progress":
        model, state = self.model.copy(), self.state.copy()
        _advance_one(model, state, self.position, np.frombuffer(data, np.uint8), _FLAGS, 8)
        return _Progress(model, state, self.position + len(data))

    def after_each(self, streams: Sequence[bytes], length: int) -> list["_Progress"]:
        """After the first `length` bytes of each of eight streams."""
        models, states = np.tile(self.model, (LANES, 1)), np.tile(self.state[:, None], LANES)
        data = np.empty((LANES, _CHUNK), np.uint8)
        for start in range(0, length, _CHUNK):
            count = min(_CHUNK, length - start)
            for lane, stream in enumerate(streams):
                data[lane, :count] = np.frombuffer(stream, np.uint8, count, start)
            lanes = np.array([states[0], states[1], np.zeros(LANES)], np.uint32)
            _advance_eight(models, lanes, self.position + start, data, count, _FLAGS)
            states[:2] = lanes[:2]
            states[2] += lanes[2]
        return [
            _Progress(model, state, self.position + length)
            for model, state in zip(models, states.T, strict=True)
        ]

    def size(self) -> int:
        """In bytes, once the flag has ended the stream."""
        low, high, shifted = map(int, self.state)
        low += ((high - low) * int(_FLAGS[min(self.position, len(_FLAGS) - 1)]) >> 16) + 1
        return (shifted + 32 - (low ^ high).bit_length()) // 8 + 1


def sizes(prefix: bytes, streams: Sequence[bytes]) -> list[int]:
    """The compressed bytes of `prefix + stream`, for each stream."""
    start = _Progress(_UNTRAINED, np.array([0, 2**32 - 1, 0], np.int64), 0)
    if prefix:
        start = start.after(prefix)
    found = [0] * len(streams)
    longest_first = sorted(range(len(streams)), key=lambda index: -len(streams[index]))
    for first in range(0, len(streams), LANES):
        group = longest_first[first : first + LANES]
        shared = len(streams[group[-1]]) if len(group) == LANES else 0
        begun = (
            start.after_each([streams[index] for index in group], shared) if shared else [start] * len(group)
        )
        for index, progress in zip(group, begun, strict=True):
            rest = memoryview(streams[index])[shared:]
            found[index] = (progress.after(rest) if rest else progress).size()
    return found
