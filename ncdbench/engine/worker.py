"""A worker process: batches come in on standard input, and replies go out on standard output."""

import os
import pickle
import queue
import shutil
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO, NoReturn

from ncdbench.engine.execution import Executor

_IDLE_SECONDS = 900


def main(scratch: str) -> None:
    # Whatever a plugin prints or reads must stay out of the conversation.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox, scratch), daemon=True).start()
    executor = Executor()
    with suppress(queue.Empty, BrokenPipeError):
        while True:
            batch, arrivals, departures = inbox.get(timeout=_IDLE_SECONDS)
            for key in departures:
                del executor.arrays[key]
            for array in arrivals.values():
                array.flags.writeable = False
            executor.arrays.update(arrivals)
            # The first message tells the parent to start the clock, now that loading is over.
            refusal = executor.receive(batch)
            _send(replies, None)
            _send(replies, refusal or executor.run(batch))
    _leave(scratch)


def _send(replies: BinaryIO, message: object) -> None:
    pickle.dump(message, replies)
    replies.flush()


def _listen(requests: BinaryIO, inbox: "queue.SimpleQueue[Any]", scratch: str) -> None:
    """The pipe closes however the parent ends, so even a killed run leaves nothing behind."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        _leave(scratch)


def _leave(scratch: str) -> NoReturn:
    shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
