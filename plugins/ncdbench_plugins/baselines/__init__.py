"""What a user would pick instead, and so what a compressor should have to beat."""

from ncdbench.api import Baseline, hookimpl
from ncdbench_plugins.baselines.embedding import Embedding
from ncdbench_plugins.baselines.hashes import Pdq, Phash
from ncdbench_plugins.baselines.lbp import Lbp
from ncdbench_plugins.baselines.pixels import L1, L2, Thumbnail
from ncdbench_plugins.baselines.sift import Sift


@hookimpl
def ncdbench_baselines() -> list[type[Baseline]]:
    return [L1, L2, Thumbnail, Phash, Pdq, Lbp, Sift, Embedding]
