"""`ncdbench report`."""

from pathlib import Path
from typing import Annotated

import typer

import ncdbench
from ncdbench.cli import options


def report(
    saved: Annotated[list[Path], typer.Argument(metavar="RESULT.json...")],
    format: options.Format = None,
    output: options.Output = None,
    plot: options.Plot = None,
    totals: options.Totals = False,
) -> None:
    """Render a saved result again, without computing.

    Several benchmarks are merged, so that a new method can be set beside a published run.
    """
    from ncdbench.cli.output import Delivery

    result, delivery = ncdbench.report(saved), Delivery(format, output, plot, totals)
    delivery.check_targets(type(result))
    delivery.deliver(result, judge=False)
