"""How much is done, and how long the rest will take."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ncdbench.api import Method
from ncdbench.components.identity import Chosen

_TELLING_SECONDS = 0.3


class Work(NamedTuple):
    """Jobs to come, for the time estimate."""

    method: Chosen[Method]
    jobs: int
    pixels: int
    """Of a typical job."""
    seconds_each: float | None = None
    """For jobs whose time does not go by their pixels."""

    @property
    def rough_seconds(self) -> float:
        each = self.method.component.seconds(self.pixels) if self.seconds_each is None else self.seconds_each
        return self.jobs * each


@dataclass
class _Account:
    """Work is counted in the method's own rough seconds, which measurement then corrects."""

    planned: float = 0.0
    done: float = 0.0
    timed: float = 0.0
    measured: float = 0.0

    @property
    def correction(self) -> float:
        """The first few quick jobs mostly time the call itself, so they correct nothing."""
        return self.measured / self.timed if self.measured > _TELLING_SECONDS else 1.0


class Forecast:
    def __init__(self) -> None:
        self._accounts: dict[str, _Account] = defaultdict(_Account)
        self.advice = ""
        """The options that would shorten this run, to be given if it looks long."""
        self.planned = False

    def expect(self, work: Iterable[Work], advice: str) -> None:
        self.planned, self.advice = True, advice
        for each in work:
            self._accounts[each.method.identity].planned += each.rough_seconds

    def replan(self, work: Iterable[Work]) -> None:
        """All that is left, for a run that decides its work as it goes."""
        for account in self._accounts.values():
            account.planned = account.done
        self.expect(work, self.advice)

    def advance(
        self, method: Chosen[Method], rough_seconds: float, measured_seconds: float | None = None
    ) -> None:
        account = self._accounts[method.identity]
        account.done += rough_seconds
        if measured_seconds is not None:
            account.timed += rough_seconds
            account.measured += measured_seconds

    def finish(self, method: Chosen[Method]) -> None:
        account = self._accounts[method.identity]
        account.planned = account.done

    def correction(self, method: Chosen[Method]) -> float | None:
        """Real seconds for each rough one; None until a job has been timed."""
        account = self._accounts[method.identity]
        return account.measured / account.timed if account.timed else None

    def cpu_seconds(self) -> tuple[float, float]:
        """Behind and ahead."""
        accounts = self._accounts.values()
        behind = sum(account.done * account.correction for account in accounts)
        return behind, sum(
            max(0.0, account.planned - account.done) * account.correction for account in accounts
        )
