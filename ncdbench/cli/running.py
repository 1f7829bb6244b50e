"""Gives every task's command the shared options, and runs it."""

import inspect
import signal
from collections.abc import Callable
from typing import Any

import typer

import ncdbench
from ncdbench.cli import options
from ncdbench.cli.console import say
from ncdbench.errors import SpecError

_INTERRUPTED = 130


def runs_task(command: Callable[..., None]) -> Callable[..., None]:
    """The command only declares its own options. They go, by name, to the Python call of the same name."""

    def run(
        *,
        prepare: options.Prepare = None,
        full_size: options.FullSize = False,
        seed: options.Seed = 0,
        value_range: options.Range = None,
        plugin: options.Plugin = None,
        jobs: options.Jobs = None,
        no_cache: options.NoCache = False,
        scheduler: options.Scheduler = None,
        timeout: options.Timeout = None,
        dry_run: options.DryRun = False,
        format: options.Format = None,
        output: options.Output = None,
        plot: options.Plot = None,
        **given: Any,
    ) -> None:
        from ncdbench.cli.output import Delivery
        from ncdbench.tasks import result_classes

        delivery = Delivery(format, output, plot, given.pop("totals", False) and not dry_run)
        call = getattr(ncdbench, command.__name__)
        delivery.check_targets(result_classes()[command.__name__])
        given |= {"prepare": prepare, "seed": seed, "plugin": plugin, "value_range": _range(value_range)}
        given["full_size"] = full_size
        given |= {"jobs": jobs, "cache": not no_cache, "scheduler": scheduler, "timeout": timeout}
        # Options that were left out keep the Python call's defaults.
        given = {name: value for name, value in given.items() if value not in (None, [])}
        # A batch system's polite kill should keep as much as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            if dry_run:
                delivery.show(call(**given, listener=delivery, dry_run=True))
                if output:
                    say("note", "a dry run writes no file.")
            else:
                delivery.deliver(call(**given, listener=delivery))
        except ncdbench.Interrupted as stopped:
            delivery.show(stopped.result)
            unsaved = " No file was written." if output else ""
            say("note", f"stopped.{unsaved}" + ("" if no_cache else " The same command resumes."))
            raise typer.Exit(_INTERRUPTED) from None
        finally:
            delivery.hide_progress()

    signatures = inspect.signature(command), inspect.signature(run)
    parameters = [p for each in signatures for p in each.parameters.values() if p.kind is not p.VAR_KEYWORD]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run


def _range(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        low, high = map(float, text.replace(",", ":").split(":"))
    except ValueError:
        raise SpecError(f"--range takes LOW:HIGH, such as 0:4095, not {text!r}") from None
    return low, high
