"""Workers and caches, which can serve many calls."""

from collections.abc import Callable
from typing import Any, Self

from ncdbench.engine.backends import Backend, LocalBackend
from ncdbench.engine.cache import SHARES, Cache
from ncdbench.foundation.cores import usable_cores


class Engine:
    """Pass it as `engine=` to several calls, one at a time, and they start their workers once."""

    def __init__(
        self,
        jobs: int | None = None,
        cache: bool = True,
        scheduler: Any = None,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        self._private = Cache(None)
        self._shared = {part: Cache(part, notify) for part in SHARES} if cache else {}
        if scheduler is None:
            self.backend: Backend = LocalBackend(jobs or usable_cores())
        else:
            from ncdbench.engine.cluster import DaskBackend

            self.backend = DaskBackend(scheduler, notify)

    def cache(self, part: str, lasting: bool) -> Cache:
        return self._shared.get(part, self._private) if lasting else self._private

    def flush(self, only_if_due: bool = False) -> None:
        for cache in self._shared.values():
            cache.flush_if_due() if only_if_due else cache.flush()

    def close(self) -> None:
        try:
            self.backend.close()
        finally:
            for cache in (self._private, *self._shared.values()):
                cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
