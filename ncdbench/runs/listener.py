"""How a caller hears of a run before it ends."""

from ncdbench.foundation.progress import Progress
from ncdbench.runs.result import Result


class Listener(Progress):
    """Hears how a run is going. This one ignores it all."""

    def begun(self, result: Result) -> None:
        """The inputs are read, and the long work is about to start."""

    def partial(self, result: Result) -> None:
        """Another part of the result is finished."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what was finished."""

    def __init__(self, result: Result) -> None:
        self.result = result
