"""Where batches run."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from ncdbench.engine.process import Crew
from ncdbench.engine.protocol import Arrays, Batch, Crash, Reply
from ncdbench.errors import describe


class Backend(Protocol):
    slots: int
    """How many batches run at once."""

    def submit(self, batch: Batch, arrays: Arrays, deliver: Callable[[Reply], None]) -> None:
        """Calls `deliver` once, from any thread."""

    def watch(self) -> None:
        """Called often while the engine waits. Raises if the work can never finish."""

    def close(self) -> None: ...


class LocalBackend:
    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._crew = Crew()
        self._threads = ThreadPoolExecutor(slots)

    def submit(self, batch: Batch, arrays: Arrays, deliver: Callable[[Reply], None]) -> None:
        def finished(future: "Future[Reply]") -> None:
            if not future.cancelled():
                error = future.exception()
                deliver(Crash(f"cannot start a worker: {describe(error)}") if error else future.result())

        self._threads.submit(self._crew.run, batch, arrays).add_done_callback(finished)

    def watch(self) -> None:
        """Local workers have watchdogs of their own."""

    def close(self) -> None:
        self._crew.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
