"""Plain, typed results: experiments fill them, and reports render them."""

from ncdbench.results.base import DIRECT, Result
from ncdbench.results.distance import DistanceResult, SignatureResult
from ncdbench.results.housekeeping import CacheResult, ConformanceResult, Estimate, PluginsResult
from ncdbench.results.normality import NormalityResult
from ncdbench.results.recognition import MatchResult, RetrievalResult, RobustnessResult
from ncdbench.results.reproduce import ReproduceResult
from ncdbench.results.screen import ScreenResult

__all__ = [
    "DIRECT",
    "CacheResult",
    "ConformanceResult",
    "DistanceResult",
    "Estimate",
    "MatchResult",
    "NormalityResult",
    "PluginsResult",
    "ReproduceResult",
    "Result",
    "RetrievalResult",
    "RobustnessResult",
    "ScreenResult",
    "SignatureResult",
]
