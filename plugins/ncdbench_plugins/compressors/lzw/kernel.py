"""Dictionaries as sets of 64-bit hashes, which mean the same phrase in every image. Zero is an empty slot."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ncdbench_plugins.compressors.native.jit import inline, kernel

Hashes = NDArray[np.uint64]

_GROUP = 64
"""Dictionaries that share one index, with a bit for each."""


def phrases(symbols: NDArray[np.uint8]) -> Hashes:
    """In nearly rising order, so that looking them all up walks through an index once."""
    # Past the phrases of one and two symbols, each uses up at least two more.
    slots = _empty_slots(256 + min(len(symbols), 256**2 + len(symbols) // 2))
    _parse(symbols, slots)
    return slots.compress(slots != 0)


def shared_phrases(firsts: Sequence[Hashes], seconds: Sequence[Hashes]) -> NDArray[np.int64]:
    """How many phrases each first dictionary (rows) has in common with each second."""
    shared = np.empty((len(firsts), len(seconds)), np.int64)
    for top in range(0, len(firsts), _GROUP):
        group = firsts[top : top + _GROUP]
        slots = _empty_slots(sum(map(len, group)))
        owners = np.zeros_like(slots)
        for number, first in enumerate(group):
            _enter(_read_only(first), np.uint64(1 << number), slots, owners)
        for column, second in enumerate(seconds):
            shared[top : top + _GROUP, column] = _count_owners(_read_only(second), slots, owners)[
                : len(group)
            ]
    return shared


def _empty_slots(entries: int) -> Hashes:
    return np.zeros(1 << (entries * 3 // 2).bit_length(), np.uint64)


def _read_only(hashes: Hashes) -> Hashes:
    """Numba would compile each kernel twice, for arrays that can be written and those that cannot."""
    view = hashes.view()
    view.flags.writeable = False
    return view


@inline
def _extended(phrase: np.uint64, symbol: np.uint8) -> np.uint64:
    """The hash of a phrase with one more symbol, by SplitMix64's mixing."""
    mixed = phrase + (np.uint64(symbol) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (mixed ^ (mixed >> np.uint64(31))) | np.uint64(1)


@inline
def _slot_of(phrase: np.uint64, slots: Hashes) -> np.uint64:
    """Where it is, or else where it would go."""
    size = np.uint64(len(slots))
    slot = ((phrase >> np.uint64(32)) * size) >> np.uint64(32)
    while slots[slot] != phrase and slots[slot] != 0:
        slot = (slot + np.uint64(1)) & (size - np.uint64(1))
    return slot


@kernel
def _parse(symbols: NDArray[np.uint8], slots: Hashes) -> None:
    empty = phrase = np.uint64(0)
    occurs = np.zeros(256, np.bool_)
    for symbol in symbols:
        occurs[symbol] = True
    for value in np.flatnonzero(occurs):
        single = _extended(empty, np.uint8(value))
        slots[_slot_of(single, slots)] = single
    for symbol in symbols:
        phrase = _extended(phrase, symbol)
        slot = _slot_of(phrase, slots)
        if slots[slot] == 0:
            slots[slot] = phrase
            phrase = _extended(empty, symbol)


@kernel
def _enter(dictionary: Hashes, owner: np.uint64, slots: Hashes, owners: Hashes) -> None:
    for phrase in dictionary:
        slot = _slot_of(phrase, slots)
        slots[slot] = phrase
        owners[slot] |= owner


@kernel
def _count_owners(dictionary: Hashes, slots: Hashes, owners: Hashes) -> Hashes:
    counts = np.zeros(_GROUP, np.uint64)
    found = np.empty(len(dictionary), np.uint64)
    for index, phrase in enumerate(dictionary):
        found[index] = owners[_slot_of(phrase, slots)]
    for mask in found:
        for bit in range(_GROUP):
            counts[bit] += (mask >> np.uint64(bit)) & np.uint64(1)
    return counts
