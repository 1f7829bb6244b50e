"""Gives every experiment's command the shared options, and runs it."""

import inspect
import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import typer

from ncdbench.cli import options
from ncdbench.cli.console import say
from ncdbench.errors import SpecError

if TYPE_CHECKING:
    from ncdbench.results import Result

_INTERRUPTED = 130


def experiment(command: Callable[..., "Result"]) -> Callable[..., None]:
    """The command declares its own options, and passes `**shared` on to its Python call."""

    def run(
        *,
        prepare: options.Prepare = None,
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
        **own: Any,
    ) -> None:
        from ncdbench.cli.output import Delivery
        from ncdbench.experiments.dry_run import estimate
        from ncdbench.experiments.session import Interrupted

        delivery = Delivery(format, output, plot)
        delivery.check_targets(command.__name__)
        shared: dict[str, Any] = {
            "prepare": prepare,
            "seed": seed,
            "value_range": _parse_range(value_range),
            "plugin": plugin,
        }
        shared |= {
            "jobs": jobs,
            "cache": not no_cache,
            "scheduler": scheduler,
            "timeout": timeout,
            "listener": delivery,
        }
        # A batch system's polite kill should keep as much as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            if dry_run:
                delivery.show(estimate(command, **own, **shared))
                if output:
                    say("note", "a dry run writes no file.")
            else:
                delivery.deliver(command(**own, **shared))
        except Interrupted as stopped:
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


def _parse_range(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        low, high = map(float, text.replace(",", ":").split(":"))
    except ValueError:
        raise SpecError(f"--range takes LOW:HIGH, such as 0:4095, not {text!r}") from None
    return low, high


def given(**values: Any) -> dict[str, Any]:
    """Options that were left out keep the Python call's defaults."""
    return {name: value for name, value in values.items() if value is not None}
