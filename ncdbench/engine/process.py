"""The parent's end of worker processes.

Each is a fresh interpreter that never imports the user's script, so no `__main__` guard is needed. Unlike a
member of a standard pool, one can be killed, or die, without disturbing the others.
"""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any, cast

from ncdbench.engine.protocol import Arrays, Batch, Crash, Fatal, Reply
from ncdbench.foundation.recent import Recent

_ITEM_BYTES = 128 << 20
_LOAD_SECONDS = 300
_TICKS = 100
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
_ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"
# Codecs allocate megabytes a call. Left alone, glibc returns them each time and then faults them in again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class Worker:
    def __init__(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="ncdbench-")
        search_path = os.pathsep.join(str(entry) or "." for entry in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ncdbench.engine.worker", self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_KEEP_MEMORY
            | dict(os.environ)
            | _ONE_THREAD
            | {"PYTHONPATH": search_path, "TMPDIR": self._scratch},
            # Ctrl-C reaches only the parent, and one signal ends a worker with all that it started.
            process_group=0,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._held: Recent[str, bool] = Recent(_ITEM_BYTES)
        self._timed_out = self._killed = False

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.poll() is None

    def run(self, batch: Batch, arrays: Arrays) -> Reply:
        limit = max(_LOAD_SECONDS, batch.time_limit)
        try:
            pickle.dump((batch, *self._changes(arrays)), self._requests, pickle.HIGHEST_PROTOCOL)
            self._requests.flush()
            self._read(limit)
            return cast(Reply, self._read(limit := batch.time_limit))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self.kill()
        if self._timed_out:
            return Crash(f"gave no answer in {limit:.3g} s (--timeout changes the limit)", hung=True)
        status = self._process.returncode
        return Crash(
            f"crashed its process ({signal.strsignal(-status) if status < 0 else f'exit status {status}'})"
        )

    def _changes(self, arrays: Arrays) -> tuple[Arrays, list[str]]:
        """The items that the worker lacks, and those that it should drop to make room."""
        arrivals = {key: array for key, array in arrays.items() if not self._held.get(key)}
        departures = []
        for key, array in arrivals.items():
            departures += self._held.put(key, True, array.nbytes, keep=len(arrays))
        return arrivals, departures

    def _read(self, seconds: float) -> Any:
        answered = threading.Event()
        threading.Thread(target=self._watch, args=(answered, seconds), daemon=True).start()
        try:
            return pickle.load(self._replies)
        finally:
            answered.set()

    def _watch(self, answered: threading.Event, seconds: float) -> None:
        """Counts in ticks, so that time spent suspended, as by Ctrl-Z, does not make a job look hung."""
        if not any(answered.wait(seconds / _TICKS) for _ in range(_TICKS)):
            self._timed_out = True
            self.kill()

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            with suppress(OSError):
                self._process.kill() if sys.platform == "win32" else os.killpg(
                    self._process.pid, signal.SIGKILL
                )
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def close(self) -> None:
        self.kill()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()


class Crew:
    """As many workers as there are threads calling `run` at once, each started when first needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    def run(self, batch: Batch, arrays: Arrays) -> Reply:
        with self._lock:
            if self._closed:
                return Fatal("stopped")
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker()
            self._busy.add(worker)
        try:
            return worker.run(batch, arrays)
        finally:
            with self._lock:
                self._busy.discard(worker)
                worker.close() if self._closed else self._idle.append(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
