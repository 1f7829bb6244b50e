"""Shows a run as it goes, and delivers its result."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from ncdbench.cli import standard_output
from ncdbench.cli.console import messages, say
from ncdbench.errors import NcdbenchError, SpecError, require
from ncdbench.inputs import pages
from ncdbench.reports.formats import PICTURES
from ncdbench.reports.terminal import Printer
from ncdbench.reports.text import duration, printable
from ncdbench.runs.listener import Listener
from ncdbench.runs.result import Result

_SECONDS_BETWEEN_STANDINGS = 5


class Delivery(Listener):
    def __init__(
        self,
        format: str | None,
        targets: Iterable[Path] | None,
        plot: str | None = None,
        totals: bool = False,
    ) -> None:
        self._format, self._totals = format or "table", totals
        self._targets = {path: plot if path.suffix.lower() in PICTURES else None for path in targets or ()}
        require(
            not plot or any(self._targets.values()), "--plot needs a picture to write, such as -o plot.png"
        )
        self._output = sys.stdout
        self._printer = Printer(Console(file=self._output, highlight=False))
        standard_output.divert_prints()
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[left]}"),
            console=messages(),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=1, left="")
        self._standings, self._quiet_until = "", 0.0

    def check_targets(self, kind: type[Result]) -> None:
        for target, plot in self._targets.items():
            kind.check_target(target, plot)

    def begun(self, result: Result) -> None:
        for target in self._targets:
            result.require_format(target.suffix.lower())
        inputs = (Path(pages.split(each.name)[0]).resolve() for each in result.provenance.inputs)
        if self._targets and (both := {target.resolve() for target in self._targets}.intersection(inputs)):
            raise SpecError(f"-o would overwrite {both.pop()}, which is one of the input images")

    def progress(self, label: str, fraction: float, seconds_left: float) -> None:
        if messages().is_interactive:
            left = f"about {duration(max(1, seconds_left))} left"
            self._bar.update(self._task, description=printable(label)[:24], completed=fraction, left=left)
            self._bar.start()
            self._bar.refresh()

    def hide_progress(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def notice(self, message: str) -> None:
        self.hide_progress()
        say("note", message)

    def partial(self, result: Result) -> None:
        if self._format == "table" and (preview := result.preview()):
            self.hide_progress()
            self._printer.update(preview)
            if not self._targets:
                standard_output.check()
        standings = result.standings()
        if standings and standings != self._standings and time.monotonic() > self._quiet_until:
            self.hide_progress()
            say("so far", standings)
            self._standings, self._quiet_until = standings, time.monotonic() + _SECONDS_BETWEEN_STANDINGS

    def show(self, result: Result) -> None:
        self.hide_progress()
        if self._format == "table":
            self._printer.finish(result.document())
        else:
            self._output.buffer.write(result.render(self._format, self._totals).encode())
            self._output.buffer.flush()
        if self._format in ("csv", "json"):
            for note in result.notes:
                say("note", note)
        if self._format != "table" or not self._output.isatty():
            for failure in result.failures:
                say("failed", f"{failure.method}: {failure.reason}")

    def deliver(self, result: Result, judge: bool = True) -> None:
        """Files come first, since a reader may close the pipe early; and one that fails costs no other."""
        errors = []
        for target, plot in self._targets.items():
            try:
                result.save(target, plot, self._totals)
            except NcdbenchError as error:
                errors.append(str(error))
        self.show(result)
        if errors:
            raise NcdbenchError("\n".join(errors))
        if judge and result.failures:
            raise typer.Exit(1)
