"""The one way to a compressed size: looked up if it is known, and computed once if it is not."""

import io
import math
import struct
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Compressor, Concatenation, CopyFinder, Method, Shape, TableCompressor, Verdict
from ncdbench.components import size_probe
from ncdbench.components.identity import Chosen
from ncdbench.components.output_checks import prepares
from ncdbench.engine.blocks import Block, Jobs, Places, Tally
from ncdbench.engine.dispatch import Dispatcher, Faults
from ncdbench.engine.engine import Engine
from ncdbench.engine.forecast import Forecast, Work
from ncdbench.engine.protocol import Answers
from ncdbench.engine.size_store import LOOKUP_SECONDS, RECORD, SizeStore, item_key
from ncdbench.foundation.progress import Progress
from ncdbench.inputs.item import Item

Numbers = NDArray[np.float64]
T = TypeVar("T")

_LONG_RUN_SECONDS = 180
_NPY_PREFIX = 10
_SECONDS = struct.Struct("<f")
# A tile's columns stay in a worker while its rows go by.
_TILE_BYTES, _TILE_COLUMNS, _TILE_PAIRS = 32 << 20, 1024, 1 << 18


class Measurer:
    """One run's use of an engine, with its progress and its record of faults."""

    def __init__(self, engine: Engine, listener: Progress, timeout: float | None = None) -> None:
        self.engine, self.forecast = engine, Forecast()
        self._listener, self._timeout = listener, timeout
        self._faults: dict[str, Faults] = defaultdict(Faults)
        self._ignores_input: dict[str, bool] = {}
        self._lone_size: dict[str, Numbers] = {}
        self._reported_at = 0.0

    def measure(self, method: Chosen[Method], *requests: tuple[Block, Tally]) -> list[Numbers]:
        """The values of each block. A job that fails is NaN, and the block's tally has the reason."""
        answers = self._values(method, requests)
        if isinstance(method.component, Compressor) and method.identity not in self._ignores_input:
            self._judge(method, method.component, np.concatenate([[], *answers]))
        if not self._ignores_input.get(method.identity):
            return answers
        for _, tally in requests:
            tally.failure = size_probe.IGNORES_INPUT
        return [np.full_like(answer, np.nan) for answer in answers]

    def _judge(self, method: Chosen[Method], compressor: Compressor, sizes: Numbers) -> None:
        """A run's first sizes usually clear a compressor, at no cost. If they are alike, it is probed."""
        sizes = np.append(self._lone_size.pop(method.identity, []), sizes[~np.isnan(sizes)])
        if len(sizes) < 2:  # One size makes no distance.
            self._lone_size[method.identity] = sizes
            return
        if not size_probe.varies(sizes):
            probes = Block.alone([Item.of("probe", image) for image in size_probe.probes(compressor)])
            faults = self._faults.pop(method.identity, Faults())  # To refuse a probe is no fault.
            (sizes,) = self._values(method, [(probes, Tally())])
            self._faults[method.identity] = faults
        self._ignores_input[method.identity] = not (np.isnan(sizes).any() or size_probe.varies(sizes))
        if self._ignores_input[method.identity]:
            self._faults[method.identity].fatal = size_probe.IGNORES_INPUT

    def _values(self, method: Chosen[Method], requests: Sequence[tuple[Block, Tally]]) -> list[Numbers]:
        jobs = Jobs(method, [block for block, _ in requests])
        store = SizeStore(self.engine, jobs)
        if (self.forecast.correction(method) or math.inf) * jobs.rough_seconds.max(
            initial=1e-9
        ) < LOOKUP_SECONDS:
            # Computing these again is quicker than finding out which are known, or are the same.
            ids, which = np.zeros(len(jobs.table), np.uint64), np.arange(len(jobs.table))
            known = np.empty(0, RECORD)
        else:
            (ids, which), known = np.unique(jobs.ids, return_inverse=True), store.known()
        values, seconds, reasons = np.full(len(ids), np.nan), np.zeros(len(ids)), np.empty(len(ids), object)
        slots = np.searchsorted(ids, known["id"])
        wanted = np.append(ids, np.uint64(0))[slots] == known["id"]
        values[slots[wanted]], seconds[slots[wanted]] = known["value"][wanted], known["seconds"][wanted]

        def deliver(places: Places, outcome: Answers | str) -> None:
            if isinstance(outcome, str):
                reasons[which[places]] = outcome
                return
            values[which[places]], seconds[which[places]] = outcome.values, outcome.seconds
            reasons[which[places[list(outcome.failures)]]] = list(outcome.failures.values())
            store.put(places, outcome.values, outcome.seconds)

        one_of_each, missing = np.empty(len(ids), int), np.isnan(values)
        one_of_each[which] = np.arange(len(which))
        self.forecast.advance(method, jobs.rough_seconds[one_of_each[~missing]].sum())
        self._dispatch(jobs, np.sort(one_of_each[missing]), deliver, self.forecast)
        answers = [values[which[span]] for span in jobs.spans]
        for (_, tally), span, answer in zip(requests, jobs.spans, answers, strict=True):
            failed = which[span][np.isnan(answer)]
            tally.jobs += len(answer) - len(failed)
            tally.seconds += float(seconds[which[span]].sum())
            tally.failure = tally.failure or (reasons[failed[0]] if len(failed) else "")
        return answers

    def matrix(
        self,
        method: Chosen[Method],
        concat: Chosen[Concatenation] | None,
        firsts: Sequence[Item],
        seconds: Sequence[Item],
        tally: Tally,
    ) -> Numbers:
        """Every first item (rows) with every second."""
        values = np.empty((len(firsts), len(seconds)))
        widest = min(_TILE_COLUMNS, _TILE_BYTES // max(1, *(item.array_bytes for item in seconds)) or 1)
        width = -(-len(seconds) // -(-len(seconds) // widest))
        for left in range(0, len(seconds), width):
            for top in range(0, len(firsts), height := _TILE_PAIRS // width):
                down, across = slice(top, top + height), slice(left, left + width)
                rows, columns = np.indices(values[down, across].shape, np.int32).reshape(2, -1)
                (tile,) = self.measure(
                    method, (Block(firsts[down], seconds[across], rows, columns, concat), tally)
                )
                values[down, across] = tile.reshape(values[down, across].shape)
        return values

    def prepared(self, method: Chosen[Method], items: Sequence[Item], tally: Tally) -> list[Item]:
        """Stand-ins that are cheaper to send, wherever the method's `prepare` gives small ones.

        A `TableCompressor`'s are tables, which serve only layouts that keep the two images apart.
        """
        if not (prepares(method.component) or isinstance(method.component, TableCompressor)):
            return list(items)
        jobs, cache = Jobs(method, [Block.alone(items)]), self.engine.cache("items", method.lasting)
        keys = [item_key(method, "prepared", item) for item in items]
        stored = dict(cache.get_many(keys))

        def deliver(places: Places, outcome: Answers | str) -> None:
            # A failure here recurs in the jobs that need the item, and is reported with them.
            for number, place in enumerate(() if isinstance(outcome, str) else places):
                assert isinstance(outcome, Answers)
                if number not in outcome.failures:
                    file = io.BytesIO()
                    file.write(_SECONDS.pack(outcome.seconds[number]))
                    if outcome.values[number] is not None:
                        np.save(file, outcome.values[number])
                    cache.put(keys[place], stored.setdefault(keys[place], file.getvalue()))

        missing = {key: place for place, key in enumerate(keys) if key not in stored}
        # The time to prepare an image says nothing of the time to measure it.
        forecast, places = Forecast(), np.array(list(missing.values()), int)
        if self.forecast.planned:
            forecast.expect([Work(method, 1, 0, jobs.rough_seconds[places].sum())], advice="")
        self._dispatch(jobs, places, deliver, forecast, prepare_only=True)
        ready = []
        for item, key in zip(items, keys, strict=True):
            if len(value := stored.get(key, b"")) > _SECONDS.size:
                array = _loaded(value, _SECONDS.size)
                item = replace(item, array=partial(np.asarray, array), prepared_by=method.identity)
            tally.seconds += _SECONDS.unpack_from(value)[0] if value else 0
            ready.append(item)
        return ready

    def judged(self, method: Chosen[CopyFinder], block: Block, tally: Tally) -> list[Verdict | None]:
        """For pairs of items that each give an `exhibit`. A job that fails is None."""
        jobs, cache = Jobs(method, [block]), self.engine.cache("pairs", method.lasting)
        keys = [
            item_key(method, f"verdict {jobs.items[first].digest}", jobs.items[second])
            for first, second, *_ in jobs.table.tolist()
        ]
        stored = dict(cache.get_many(keys))

        def deliver(places: Places, outcome: Answers | str) -> None:
            for number, place in enumerate(places):
                if isinstance(outcome, str) or number in outcome.failures:
                    tally.failure = outcome if isinstance(outcome, str) else outcome.failures[number]
                else:
                    value = msgspec.json.encode((float(outcome.seconds[number]), outcome.values[number]))
                    cache.put(keys[place], stored.setdefault(keys[place], value))

        missing = {key: place for place, key in enumerate(keys) if key not in stored}
        forecast, places = Forecast(), np.array(list(missing.values()), int)
        forecast.expect([Work(method, 1, 0, jobs.rough_seconds[places].sum())], advice="")
        self._dispatch(jobs, places, deliver, forecast, prepare_only=True, label="comparing pixels")
        found = {key: msgspec.json.decode(value, type=tuple[float, Verdict]) for key, value in stored.items()}
        tally.seconds += sum(seconds for seconds, _ in found.values())
        return [found[key][1] if key in found else None for key in keys]

    def followed(self, label: str, steps: Iterable[T], count: int, tally: Tally) -> Iterator[T]:
        """Work that is done in this process, with its progress shown and its time counted."""
        start, cpu = time.monotonic(), time.process_time()
        for done, step in enumerate(steps, 1):
            if (now := time.monotonic()) > max(start + 1, self._reported_at + 0.1):
                self._reported_at = now
                self._listener.progress(label, done / count, (now - start) * (count / done - 1))
            yield step
        tally.seconds += time.process_time() - cpu

    def _dispatch(
        self,
        jobs: Jobs,
        places: Places,
        deliver: Callable[[Places, Answers | str], None],
        forecast: Forecast,
        prepare_only: bool = False,
        label: str = "",
    ) -> None:
        label = label or (f"preparing for {jobs.method.label}" if prepare_only else jobs.method.label)
        faults, tick = self._faults[jobs.method.identity], partial(self._tick, label, forecast)
        Dispatcher(
            jobs, prepare_only, self.engine.backend, forecast, faults, self._timeout, deliver, tick
        ).run(places)

    def _tick(self, label: str, forecast: Forecast) -> None:
        self.engine.flush(only_if_due=True)
        if time.monotonic() < self._reported_at + 0.1 or not forecast.planned:
            return
        self._reported_at = time.monotonic()
        behind, ahead = forecast.cpu_seconds()
        seconds_left = ahead / self.engine.backend.slots
        if forecast.advice and seconds_left > _LONG_RUN_SECONDS:
            minutes = seconds_left / 60
            length = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:.0f} hours"
            self._listener.notice(
                f"this may take about {length}. To shorten it: {forecast.advice}. "
                "Ctrl-C shows what is finished, and the same command resumes."
            )
            forecast.advice = ""
        self._listener.progress(label, behind / ((behind + ahead) or 1.0), seconds_left)


def _loaded(stored: bytes, start: int) -> NDArray[Any]:
    """As `np.load`, which takes longer over a small array's header than the cache takes to find it."""
    end = stored.index(b"\n", start + _NPY_PREFIX) + 1
    shape, by_column, dtype = _header(stored[start:end])
    return np.frombuffer(stored, dtype, offset=end).reshape(shape, order="F" if by_column else "C")


@lru_cache(1024)
def _header(header: bytes) -> tuple[Shape, bool, np.dtype[Any]]:
    return np.lib.format.read_array_header_1_0(io.BytesIO(header[np.lib.format.MAGIC_LEN :]))
