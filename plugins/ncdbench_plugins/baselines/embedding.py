"""A pretrained neural network's vector for each image."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Image, NcdbenchError, require
from ncdbench_plugins.baselines.blocks import BlockBaseline, Descriptions, Matrix, cosine_distances
from ncdbench_plugins.extras import NeedsExtra

if TYPE_CHECKING:
    from ncdbench_plugins.baselines.network import Network

_NEEDED_FILES = "config.json", "*processor_config.json", "model*.safetensors*"


@dataclass(frozen=True)
class Embedding(NeedsExtra, BlockBaseline):
    """Cosine distance between a neural network's vectors. Needs the `embedding` extra."""

    name = "embedding"
    extra = "embedding"
    libraries = ("torch", "transformers", "pillow")
    accepted_inputs = ("grey", "colour")
    by_default = False
    only_by_name = True
    model: str = "facebook/dinov2-small"
    """A folder, or else a name on Hugging Face, which is downloaded once."""

    def __post_init__(self) -> None:
        require(bool(self.model), "model must be a Hugging Face name or a folder")

    def version(self) -> str:
        """With a hash of the model's files, so this is what downloads them."""
        folder, digest = _folder_of(self.model), hashlib.sha256()
        for path in sorted(path for pattern in _NEEDED_FILES for path in folder.glob(pattern)):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"{super().version()}, model {digest.hexdigest()[:16]}"

    @cached_property
    def _network(self) -> "Network":
        from ncdbench_plugins.baselines.network import Network

        return Network(_folder_of(self.model))

    def load(self) -> None:
        import torch

        torch.set_num_threads(1)
        _ = self._network

    def prepare(self, image: Image) -> NDArray[np.float64]:
        vector = self._network.vector(image)
        return vector / (float(np.linalg.norm(vector)) or 1.0)

    def distance_matrix(self, candidates: Descriptions, queries: Descriptions) -> Matrix:
        return cosine_distances(candidates, queries)


def _folder_of(model: str) -> Path:
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _downloaded(model)
    if lacking := _lacking(folder):
        raise NcdbenchError(f"{model} has no {lacking}. A model must be in Transformers' safetensors format")
    return folder


def _lacking(folder: Path) -> str:
    return " or ".join(pattern for pattern in _NEEDED_FILES if not any(folder.glob(pattern)))


def _downloaded(model: str) -> Path:
    from huggingface_hub import snapshot_download

    # A copy that is already here is used as it is, with no call to the network.
    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(model, allow_patterns=list(_NEEDED_FILES), local_files_only=True))
        if not _lacking(folder):
            return folder
    try:
        return Path(snapshot_download(model, allow_patterns=list(_NEEDED_FILES)))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise NcdbenchError(f"{model} is not a folder, and cannot be downloaded: {cause}") from error
