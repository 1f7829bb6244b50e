import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import ncdbench
from ncdbench.engine import process
from ncdbench.estimators import NCDTransformer


def test_cross_validation_and_search_start_their_workers_once(scene, monkeypatch):
    started = []
    monkeypatch.setattr(process, "Worker", lambda real=process.Worker: started.append(1) or real())
    images = np.array([np.roll(scene(label), shift, 0) for label in range(3) for shift in range(4)])
    labels = np.repeat(range(3), 4)
    model = make_pipeline(NCDTransformer("gzip", n_jobs=1), KNeighborsClassifier(1, metric="precomputed"))
    assert cross_val_score(model, images, labels, cv=2).tolist() == [1, 1]
    search = GridSearchCV(model, {"ncdtransformer__compressor": ["jpeg", "lzma"]}, cv=2).fit(images, labels)
    assert search.best_params_ == {"ncdtransformer__compressor": "lzma"}
    assert len(started) == 1


def test_a_pickle_needs_none_of_the_training_files(photos, scene):
    paths = sorted(photos.iterdir())
    expected = ncdbench.distance([scene(5)], against=paths, compressor="gzip", prepare="mirror").array()
    fitted = NCDTransformer("gzip", prepare="mirror").fit(paths)
    saved = pickle.dumps(fitted)
    for path in paths:
        path.unlink()
    assert np.array_equal(pickle.loads(saved).transform([scene(5)]), expected)
    with pytest.raises(NotFittedError):
        clone(fitted).transform([scene(5)])


def test_distances_are_never_negative():
    def shrinks(data):
        return bytes(100 * len(data) if len(data) < 6 else 5)

    assert NCDTransformer(shrinks).fit_transform([b"abc", b"defg"]).tolist() == [[0, 0], [0, 0]]
