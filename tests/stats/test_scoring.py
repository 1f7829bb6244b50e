import numpy as np
import pytest

from ncdbench.api import Measure
from ncdbench.components.registry import Registry
from ncdbench.distances.signature import correlation_distances, even_steps
from ncdbench.stats import scoring

OWNERS = np.array([0, 1])


@pytest.mark.parametrize(
    ("table", "separation", "verdict"),
    [
        ([[0.1, 0.5], [0.5, 0.1]], 0.11, "P"),
        ([[0.1, 0.5], [0.5, 0.1]], 0.1, "L"),
        ([[0.1, 0.5], [0.5, 0.1]], 0.009, "B"),
        ([[0.1, 0.5], [0.5, 0.5]], 0.5, "L"),
        ([[0.5, 0.5], [0.5, 0.5]], 0.5, "B"),
        ([[0.1, np.nan], [np.nan, np.nan]], np.nan, "B"),
    ],
)
def test_verdicts(table, separation, verdict):
    assert scoring.verdict(scoring.leads(np.array(table), OWNERS), np.array(separation)) == verdict


@pytest.mark.parametrize("relevant", [[1, 1, 0, 0], [1, 0, 0, 1]])
def test_a_tie_at_the_cut_goes_against_the_method_in_any_file_order(relevant):
    outcome = scoring.retrieved(np.array([0.1, 0.5, 0.5, 0.5]), np.array(relevant, bool))
    assert (outcome.correct, outcome.ties) == (1, 3)
    assert outcome.average_precision == pytest.approx((1 / 1 + 2 / 4) / 2)


def test_correlation_is_pearsons_and_a_weight_counts_as_repeats():
    vectors = np.random.default_rng(0).random((3, 5))
    assert np.allclose(correlation_distances(vectors, vectors), 1 - np.corrcoef(vectors))
    weights = np.array([1, 3, 1, 2, 1])
    expected = 1 - np.corrcoef(vectors.repeat(weights, axis=1))
    assert np.allclose(correlation_distances(vectors, vectors, weights), expected)


def test_a_constant_vector_has_no_correlation():
    assert np.isnan(correlation_distances(np.full((1, 7), 0.3), np.arange(7.0)[None])).all()


def test_only_the_papers_sampling_includes_the_identity():
    assert even_steps(3, 512) == [0.25, 0.5, 0.75]
    assert even_steps("paper", 4) == [0.25, 0.5, 0.75, 1.0]


@pytest.mark.parametrize(("measure", "expected"), [("ncd", 0.7), ("cdm", 150 / 180), ("conditional", 0.8)])
def test_measures_worked_by_hand(measure, expected):
    sizes = {"ab": 150.0, "ba": 160.0, "a": 100.0, "b": 80.0}
    assert Registry().choose(Measure, measure).component.distance(sizes.get) == pytest.approx(expected)
