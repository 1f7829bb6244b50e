"""The results of `plugins` and `plugins check`."""

from dataclasses import dataclass, field

from ncdbench.runs.result import Result, Row, pick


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
