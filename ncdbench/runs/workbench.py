"""The parts that a task works with, and the carrying out of its plan."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar, cast

from ncdbench.api import Input
from ncdbench.components.registry import Registry
from ncdbench.distances.base import Distance
from ncdbench.engine.blocks import Tally
from ncdbench.engine.engine import Engine
from ncdbench.engine.forecast import Work
from ncdbench.engine.measurer import Measurer
from ncdbench.errors import require
from ncdbench.foundation.cores import usable_cores
from ncdbench.inputs.edits import Edit, choose_edits
from ncdbench.inputs.item import Item
from ncdbench.inputs.loader import Loader
from ncdbench.inputs.shrinking import Shrinker
from ncdbench.inputs.sources import Sources
from ncdbench.runs.estimate import estimate_work
from ncdbench.runs.listener import Interrupted, Listener
from ncdbench.runs.options import Options, check_options, value_range_of
from ncdbench.runs.record import Record, Settings
from ncdbench.runs.result import Result

R = TypeVar("R", bound=Result)


@dataclass
class Plan(Generic[R]):
    """Made once every input is checked, and before any long work."""

    result: R
    steps: Callable[[R], Iterator[None]]
    """Fills the result, and yields whenever a part of it is finished."""
    work: Iterable[Work]
    advice: str
    """The options that would shorten the run."""
    arguments: Sources
    settings: Settings


class Workbench:
    def __init__(self, options: Options, input: Input = "grey") -> None:
        check_options(options)
        self._options, self._listener = options, options.get("listener") or Listener()
        seed, jobs, value_range = (
            int(options.get("seed", 0)),
            int(options.get("jobs") or 0),
            value_range_of(options),
        )
        self.registry = Registry(options.get("plugin"), input)
        for problem in self.registry.problems:
            self._listener.notice(problem)
        prepare = Edit(
            sum((each.attacks for each in choose_edits(self.registry, options.get("prepare"))), ())
        )
        require(input != "bytes" or not prepare.attacks, "--prepare edits images, and bytes are not images")
        self.record = Record(
            {"prepare": prepare.label or None, "range": value_range and "{}:{}".format(*value_range)}
            | {"seed": seed, "plugin": options.get("plugin"), "input": None if input == "grey" else input}
            | {"full-size": bool(options.get("full_size")) or None}
        )
        self.shrinker = None if options.get("full_size") else Shrinker(self.record.note)
        engine = options.get("engine") or Engine(
            jobs, options.get("cache", True), options.get("scheduler"), self._listener.notice
        )
        self.measurer = Measurer(engine, self._listener, options.get("timeout"))
        store = engine.cache("items", all(attack.lasting for attack in prepare.attacks))
        threads = jobs or min(usable_cores(), 8)
        self.loader = Loader(
            store, self._listener, self.record.note, threads, prepare, seed, value_range, input
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.measurer.engine.flush() if self._options.get("engine") else self.measurer.engine.close()

    def open(
        self, sources: Sources, distances: Sequence[Distance] = (), skip_damaged: bool = False
    ) -> list[Item]:
        """A folder too large for memory is prepared for `distances` as it is read.

        A file that is skipped is one of the result's failures.
        """

        def prepare(items: list[Item]) -> None:
            for distance in distances:
                if distance.prepares_items and not self._options.get("dry_run"):
                    self.measurer.prepared(distance.method, items, Tally())

        return self.loader.open(sources, prepare, self.record.fail if skip_damaged else None)

    def run(self, plan: Plan[R]) -> R:
        """A dry run gives the plan's `Estimate` in place of its result."""
        result = plan.result
        result.provenance = self.record.provenance(
            result.kind, plan.arguments, plan.settings, self.loader.opened, self.registry.versions
        )
        if self._options.get("dry_run"):
            return cast(R, estimate_work(self.measurer, plan.work, result.provenance, plan.advice))
        result.notes, result.failures = self.record.notes, self.record.failures
        self.measurer.forecast.expect(plan.work, plan.advice)
        try:
            self._listener.begun(result)
            for _ in plan.steps(result):
                self._listener.partial(result)
        except KeyboardInterrupt:
            result.complete = False
            raise Interrupted(result) from None
        return result
