"""A folder for each command: how it runs, its result, and that result as a document and plots."""

from importlib import import_module
from pathlib import Path

from ncdbench.runs.result import Result


def result_classes() -> dict[str, type[Result]]:
    """By kind."""
    import_module("ncdbench.runs.estimate")
    for path in sorted(Path(__file__).parent.glob("*/result.py")):
        import_module(f"{__name__}.{path.parent.name}.result")
    classes = [each for base in Result.__subclasses__() for each in (base, *base.__subclasses__())]
    return {each.kind: each for each in classes if "kind" in vars(each)}
