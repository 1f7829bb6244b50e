"""The results of `plugins`, `plugins check`, `cache` and `--dry-run`."""

from dataclasses import dataclass, field

from ncdbench.results.base import Result, Row, pick


@dataclass
class Listed:
    kind: str
    name: str
    parameters: str
    """With their defaults."""
    origin: str
    version: str
    summary: str
    unavailable: str = ""


@dataclass(repr=False)
class PluginsResult(Result):
    """Broken plugins are named in `notes`."""

    kind = "plugins"
    columns = ("kind", "name", "parameters", "origin", "version", "summary", "unavailable")

    components: list[Listed]

    def rows(self) -> list[Row]:
        return [pick(component, self.columns) for component in self.components]


@dataclass
class Outcome:
    component: str
    check: str
    passed: bool
    explanation: str = ""


@dataclass(repr=False)
class ConformanceResult(Result):
    kind = "conformance"
    columns = ("component", "check", "passed", "explanation")

    outcomes: list[Outcome] = field(default_factory=list)

    def rows(self) -> list[Row]:
        return [pick(outcome, self.columns) for outcome in self.outcomes]


@dataclass(repr=False)
class CacheResult(Result):
    kind = "cache"
    columns = ("folder", "entries", "megabytes", "cap_megabytes")

    folder: str
    entries: int
    megabytes: float
    cap_megabytes: float

    def rows(self) -> list[Row]:
        return [pick(self, self.columns)]


@dataclass
class Workload:
    method: str
    jobs: int
    megapixels: float
    cpu_seconds: float


@dataclass(repr=False)
class Estimate(Result):
    kind = "estimate"
    columns = ("method", "jobs", "megapixels", "cpu_seconds")

    workloads: list[Workload]
    workers: int
    seconds: float
    """On the clock, with an empty cache."""

    def rows(self) -> list[Row]:
        return [pick(workload, self.columns) for workload in self.workloads]
