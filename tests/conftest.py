import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of the papers' images."""
    folder = os.environ.get("NCDBENCH_DATA")
    if not folder:
        pytest.skip("NCDBENCH_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("NCDBENCH_CACHE_DIR", str(folder))
    return folder
