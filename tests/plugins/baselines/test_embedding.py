"""All but the first two need PyTorch. They build a tiny model of their own, and download nothing."""

import json

import numpy as np
import pytest

import ncdbench
from ncdbench import testing
from ncdbench.api import Baseline
from ncdbench.components.registry import Registry
from ncdbench.errors import NcdbenchError
from ncdbench_plugins.baselines import embedding
from ncdbench_plugins.baselines.embedding import Embedding

TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
TINY |= {"image_size": 32, "patch_size": 8}


def test_no_model_is_fetched_unless_it_is_named(monkeypatch):
    fetched = []
    monkeypatch.setattr(Embedding, "libraries", ())
    monkeypatch.setattr(embedding, "_downloaded", fetched.append)
    assert "embedding" in [row["name"] for row in ncdbench.plugins().rows()]
    assert "embedding" not in [each.label for each in Registry().select(Baseline, "all")]
    assert fetched == []


def test_pickled_weights_are_refused_and_new_weights_are_a_new_version(tmp_path, monkeypatch):
    monkeypatch.setattr(Embedding, "libraries", ())
    for name in ("config.json", "preprocessor_config.json", "pytorch_model.bin"):
        (tmp_path / name).touch()
    with pytest.raises(NcdbenchError, match="safetensors"):
        Registry().choose(Baseline, Embedding(str(tmp_path)))
    versions = set()
    for weights in (b"one", b"two"):
        (tmp_path / "model.safetensors").write_bytes(weights)
        versions.add(Embedding(str(tmp_path)).version())
    assert len(versions) == 2


@pytest.fixture
def classifier(tmp_path):
    """A ViT classifier, saved in `tmp_path`. Its file has no pooler, which the bare model would make up."""
    pytest.importorskip("torch").manual_seed(0)
    transformers = pytest.importorskip("transformers")
    model = transformers.ViTForImageClassification(transformers.ViTConfig(**TINY)).eval()
    model.save_pretrained(tmp_path)
    settings = {"image_processor_type": "ViTImageProcessor", "size": {"height": 32, "width": 32}}
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(settings))
    return model


def test_the_distance_is_the_cosine_of_the_models_own_vectors(classifier, tmp_path):
    import torch

    images = np.random.default_rng(0).integers(0, 256, (2, 32, 32, 3), np.uint8)
    pixels = torch.tensor(images / 127.5 - 1, dtype=torch.float32).permute(0, 3, 1, 2)
    a, b = classifier.vit(pixels).last_hidden_state[:, 0].detach()
    method = Embedding(str(tmp_path))
    expected = 1 - float(torch.cosine_similarity(a, b, 0))
    assert method.distance(*map(method.prepare, images)) == pytest.approx(expected, abs=1e-5)
    testing.assert_conforms(Embedding(str(tmp_path)))


def test_a_model_with_weights_missing_is_refused(classifier, tmp_path, scene):
    classifier.config.num_hidden_layers = 2
    classifier.config.save_pretrained(tmp_path)
    with pytest.raises(NcdbenchError, match="lacks some of its weights"):
        Embedding(str(tmp_path)).prepare(scene(0))
