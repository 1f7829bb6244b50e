from . import reports as reports
from . import results as results
from .distances.in_process import BlindCompressorWarning as BlindCompressorWarning
from .distances.in_process import compressed_bits as compressed_bits
from .distances.in_process import ncd as ncd
from .engine.engine import Engine as Engine
from .errors import NcdbenchError as NcdbenchError
from .inputs.images import load_image as load_image
from .runs.estimate import estimate as estimate
from .runs.listener import Interrupted as Interrupted
from .runs.listener import Listener as Listener
from .tasks.benchmark.run import benchmark as benchmark
from .tasks.cache.run import cache as cache
from .tasks.distance.run import distance as distance
from .tasks.duplicates.run import duplicates as duplicates
from .tasks.match.run import match as match
from .tasks.normality.run import normality as normality
from .tasks.plugins.run import check_plugins as check_plugins
from .tasks.plugins.run import plugins as plugins
from .tasks.plugins.scaffold import new_plugin as new_plugin
from .tasks.report.run import report as report
from .tasks.reproduce.run import reproduce as reproduce
from .tasks.retrieval.run import retrieval as retrieval
from .tasks.robustness.run import robustness as robustness
from .tasks.screen.run import screen as screen
from .tasks.signature.run import signature as signature

__version__: str
