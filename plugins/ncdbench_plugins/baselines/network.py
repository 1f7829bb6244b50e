"""Runs a vision model with Transformers. Importing this module loads PyTorch."""

from pathlib import Path

import numpy as np
import PIL.Image
import torch
import transformers
from numpy.typing import NDArray
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from ncdbench.api import Image, NcdbenchError
from ncdbench_plugins.resampling import resize


class Network:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        safely = {"local_files_only": True, "trust_remote_code": False}
        self._processor = AutoImageProcessor.from_pretrained(folder, **safely)
        model, report = transformers.AutoModel.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safely
        )
        # Transformers fills missing weights at random. A classifier's file often lacks only the pooler.
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
            raise NcdbenchError(f"the model's file lacks some of its weights, such as {missing[0]}")
        self._has_pooler = not report["missing_keys"]
        # A model of both text and images, such as CLIP, has a method for images alone.
        self._forward = getattr(model.eval(), "get_image_features", model)
        square = PIL.Image.new("RGB", (224, 224))
        self._shape = self._processor(square, return_tensors="pt")["pixel_values"].shape[-2:]

    def vector(self, image: Image) -> NDArray[np.float64]:
        """Of the whole image, brought to the model's own size with nothing cropped."""
        picture = PIL.Image.fromarray(resize(image, *self._shape)).convert("RGB")
        inputs = self._processor(picture, do_resize=False, do_center_crop=False, return_tensors="pt")
        with torch.inference_mode():
            output = self._forward(pixel_values=inputs["pixel_values"])
        pooled = output.get("pooler_output") if self._has_pooler else None
        vector = output["last_hidden_state"][:, 0] if pooled is None else pooled
        return np.asarray(vector.numpy().ravel(), np.float64)
