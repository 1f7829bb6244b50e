"""Which compressor can measure image similarity, and how well.

Names load on first use, so that importing the package, or a plugin, costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from ncdbench.engine.progress import Listener
    from ncdbench.errors import NcdbenchError
    from ncdbench.experiments.distance import distance, signature
    from ncdbench.experiments.dry_run import estimate
    from ncdbench.experiments.housekeeping import cache, check_plugins, plugins
    from ncdbench.experiments.match import match
    from ncdbench.experiments.normality import normality
    from ncdbench.experiments.primitives import BlindCompressorWarning, compressed_bits, ncd
    from ncdbench.experiments.reproduce import reproduce
    from ncdbench.experiments.retrieval import retrieval
    from ncdbench.experiments.robustness import robustness
    from ncdbench.experiments.screen import screen
    from ncdbench.experiments.session import Interrupted
    from ncdbench.images import load_image
    from ncdbench.results.storage import report
    from ncdbench.scaffold import new_plugin

_HOMES = {
    "BlindCompressorWarning": "experiments.primitives",
    "Interrupted": "experiments.session",
    "Listener": "engine.progress",
    "NcdbenchError": "errors",
    "cache": "experiments.housekeeping",
    "check_plugins": "experiments.housekeeping",
    "compressed_bits": "experiments.primitives",
    "distance": "experiments.distance",
    "estimate": "experiments.dry_run",
    "load_image": "images",
    "match": "experiments.match",
    "ncd": "experiments.primitives",
    "new_plugin": "scaffold",
    "normality": "experiments.normality",
    "plugins": "experiments.housekeeping",
    "report": "results.storage",
    "reproduce": "experiments.reproduce",
    "retrieval": "experiments.retrieval",
    "robustness": "experiments.robustness",
    "screen": "experiments.screen",
    "signature": "experiments.distance",
}
__all__ = [
    "BlindCompressorWarning",
    "Interrupted",
    "Listener",
    "NcdbenchError",
    "cache",
    "check_plugins",
    "compressed_bits",
    "distance",
    "estimate",
    "load_image",
    "match",
    "ncd",
    "new_plugin",
    "normality",
    "plugins",
    "report",
    "reproduce",
    "retrieval",
    "robustness",
    "screen",
    "signature",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ncdbench' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"ncdbench.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
