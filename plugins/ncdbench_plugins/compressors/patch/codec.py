"""The stream's syntax, written once for measuring, writing and reading, and the encoder's choices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ncdbench.api import Image, NcdbenchError, Shape
from ncdbench_plugins.compressors.patch import taps as predictor
from ncdbench_plugins.compressors.patch.channel import Channel
from ncdbench_plugins.compressors.patch.halves import SPLITS, halves, promising_splits
from ncdbench_plugins.compressors.patch.plane_kernel import Plane
from ncdbench_plugins.compressors.patch.search import proposals
from ncdbench_plugins.compressors.patch.taps import THUMBNAIL_TAPS, Taps, fitted_taps
from ncdbench_plugins.compressors.patch.warp import Warp

_BATCH_PIXELS = 1 << 16
_MOVE_ORDER = 4


class Plan(NamedTuple):
    """The encoder's choices for one image. A reader passes the defaults, which the stream overrides."""

    taps: Taps = THUMBNAIL_TAPS
    warp: Warp = Warp()


class Layout(NamedTuple):
    """The encoder's choices for an image with no reference: whole, or one half and then the other."""

    split: int | None = None
    first: Plan = Plan()
    second: Plan = Plan()


@dataclass(frozen=True)
class Codec:
    size: int

    def bits(self, image: Image) -> float:
        return self._best_layout(_plane(image))[0]

    def bits_after(self, first: Image, seconds: Sequence[Image]) -> list[float]:
        reference = _plane(first)
        alone = self._best_layout(reference)[0]
        return [alone + bits for batch in _batches(seconds) for bits, _ in self._best_plans(reference, batch)]

    def encode(self, image: Image) -> bytes:
        plane, channel = _plane(image), Channel.writer(image.size)
        self._code_alone(channel, plane, self._best_layout(plane)[1])
        return channel.written()

    def decode(self, data: bytes, shape: Shape) -> Image:
        plane = np.zeros(shape, np.float32)
        self._code_alone(Channel.reader(data), plane, Layout())
        return plane.astype(np.uint8)

    def encode_after(self, first: Image, second: Image) -> bytes:
        reference, plane, channel = _plane(first), _plane(second), Channel.writer(first.size + second.size)
        self._code_alone(channel, reference, self._best_layout(reference)[1])
        self._code_plane(channel, plane, self._best_plans(reference, [plane])[0][1], reference)
        return channel.written()

    def decode_after(self, data: bytes, first: Shape, second: Shape) -> tuple[Image, Image]:
        reference, plane = np.zeros(first, np.float32), np.zeros(second, np.float32)
        channel = Channel.reader(data)
        self._code_alone(channel, reference, Layout())
        self._code_plane(channel, plane, Plan(), reference)
        return reference.astype(np.uint8), plane.astype(np.uint8)

    def _code_alone(self, channel: Channel, image: Plane, layout: Layout) -> None:
        choice = channel.field(0 if layout.split is None else layout.split + 1, 2)
        if not choice:
            self._code_plane(channel, image, layout.first)
            return
        if image.shape[SPLITS[choice - 1]] % 2:
            raise NcdbenchError("the patch stream is damaged: it halves a side of odd length")
        parts = halves(image, choice - 1)
        first, second = (part.copy() for part in parts)
        self._code_plane(channel, first, layout.first)
        self._code_plane(channel, second, layout.second, first)
        parts[0][:], parts[1][:] = first, second

    def _code_plane(self, channel: Channel, image: Plane, plan: Plan, reference: Plane | None = None) -> None:
        taps = plan.taps
        if not self.size:
            bias = 1 << predictor.WIDTH - 1
            taps = tuple(channel.field(tap + bias, predictor.WIDTH) - bias for tap in taps)
        if reference is not None:
            mirrored, moves = bool(channel.field(plan.warp.mirrored, 1)), plan.warp.moves
            if channel.field(any(moves), 1):
                moves = tuple(channel.signed(move, _MOVE_ORDER) for move in moves)
            reference = Warp(mirrored, moves).apply(reference, image.shape)
        channel.pixels(image, np.array(taps, np.float32) / np.float32(predictor.UNIT), reference)

    def _taps(self, image: Plane) -> Taps:
        return THUMBNAIL_TAPS if self.size else fitted_taps(image)

    def _best_layout(self, image: Plane) -> tuple[float, Layout]:
        layouts = [Layout(first=Plan(self._taps(image)))]
        for split in promising_splits(image, self.size):
            first, second = (part.copy() for part in halves(image, split))
            layouts.append(Layout(split, Plan(self._taps(first)), self._best_plans(first, [second])[0][1]))
        sizes = []
        for layout in layouts:
            self._code_alone(meter := Channel.meter(), image, layout)
            sizes.append(meter.bits)
        return min(zip(sizes, layouts, strict=True), key=lambda pair: pair[0])

    def _best_plans(self, reference: Plane, images: Sequence[Plane]) -> list[tuple[float, Plan]]:
        best = []
        for image, warps in zip(images, proposals(reference, images), strict=True):
            taps, sizes = self._taps(image), []
            for warp in warps:
                self._code_plane(meter := Channel.meter(), image, plan := Plan(taps, warp), reference)
                sizes.append((meter.bits, plan))
            best.append(min(sizes))
        return best


def _plane(image: Image) -> Plane:
    return image.astype(np.float32, order="C")


def _batches(images: Sequence[Image]) -> Iterator[list[Plane]]:
    """Enough images at a time to share the search's work, and few enough to bound its memory."""
    batch: list[Plane] = []
    pixels = 0
    for image in images:
        batch.append(_plane(image))
        pixels += max(image.size, 1024)
        if pixels >= _BATCH_PIXELS:
            yield batch
            batch, pixels = [], 0
    if batch:
        yield batch
