"""Compression distances for scikit-learn."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ncdbench.api import Input
from ncdbench.components.registry import Files, Spec, Specs
from ncdbench.engine.engine import Engine
from ncdbench.errors import InputError, NcdbenchError, require
from ncdbench.foundation.cores import usable_cores
from ncdbench.inputs.images import ValueRange
from ncdbench.inputs.sources import input_of, source_list
from ncdbench.runs.options import Options
from ncdbench.runs.workbench import Workbench
from ncdbench.tasks.distance.run import distance

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise ImportError(
        "ncdbench.estimators needs scikit-learn: install ncdbench with its `sklearn` extra"
    ) from error

__all__ = ["NCDTransformer"]

_engines: dict[object, Engine] = {}
_turn = threading.Lock()


@contextmanager
def _shared_engine(n_jobs: int | None, cache: bool) -> Iterator[Engine]:
    """Estimators are cloned for every fold, so their workers belong to the process."""
    jobs = max(1, usable_cores() + 1 + n_jobs) if n_jobs and n_jobs < 0 else n_jobs
    key = (os.getpid(), jobs, cache, os.environ.get("NCDBENCH_CACHE_DIR"))
    with _turn:
        if key not in _engines:
            _engines[key] = Engine(jobs, cache)
            atexit.register(_engines[key].close)
        yield _engines[key]


class NCDTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each item into its distances to the training items, for `metric="precomputed"`.

    X is a sequence of paths, file objects, images or bytes, or an array of images. The parameters mean what
    those of `ncdbench.distance` do. `n_jobs` is all cores by default.
    """

    def __init__(
        self,
        compressor: Spec | None = None,
        *,
        concat: Spec | None = None,
        measure: Spec | None = None,
        input: Input | None = None,
        prepare: Specs = None,
        value_range: ValueRange | None = None,
        plugin: Files = None,
        n_jobs: int | None = None,
        cache: bool = True,
    ) -> None:
        self.compressor, self.concat, self.measure, self.input = compressor, concat, measure, input
        self.prepare, self.value_range, self.plugin = prepare, value_range, plugin
        self.n_jobs, self.cache = n_jobs, cache

    def fit(self, X: Any, y: object = None) -> Self:
        """Keeps the items themselves, so that a pickle needs none of their files."""
        samples = _samples(X)
        self.input_ = input_of(samples, self.input)
        self.items_ = self._opened(samples)
        self._n_features_out = len(self.items_)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """A row for each item of X and a column for each training item, never negative."""
        check_is_fitted(self, "items_")
        return self._distances(self._opened(_samples(X)))

    def fit_transform(self, X: Any, y: object = None) -> NDArray[np.float64]:
        return self._distances(self.fit(X).items_)

    def _opened(self, samples: list[Any]) -> list[Any]:
        with _shared_engine(self.n_jobs, self.cache) as engine:
            options = Options(
                prepare=self.prepare, value_range=self.value_range, plugin=self.plugin, engine=engine
            )
            with Workbench(options, self.input_) as bench:
                arrays = [item.array() for item in bench.open(samples)]
        if len(arrays) != len(samples):
            raise InputError("each sample of X must be one item, not a folder or several pages")
        return arrays

    def _distances(self, items: list[Any]) -> NDArray[np.float64]:
        with _shared_engine(self.n_jobs, self.cache) as engine:
            result = distance(
                items,
                against=self.items_,
                compressor=self.compressor,
                concat=self.concat,
                measure=self.measure,
                input=self.input_,
                plugin=self.plugin,
                engine=engine,
            )
        require(len(result.matrices) == 1, "NCDTransformer takes one compressor and one layout")
        for failure in result.failures:
            raise NcdbenchError(f"{failure.method}: {failure.reason}")
        return result.array()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array, tags.input_tags.string = False, True, True
        return tags


def _samples(X: Any) -> list[Any]:
    """The first axis is the samples', whatever the others look like."""
    if isinstance(X, str | bytes | os.PathLike):
        raise InputError("X must be a sequence of items, one for each sample")
    rows = list(np.asarray(X) if hasattr(X, "__array__") else X)
    if len(samples := source_list([*map(_whole, rows)])) != len(rows) or not rows:
        raise InputError("X must hold one item for each sample, and at least one")
    return samples


def _whole(sample: Any) -> Any:
    """As an array, so that a list of them is not taken for the rows of one image."""
    return np.asarray(sample) if isinstance(sample, list) else sample
