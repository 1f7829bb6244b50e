"""The paired tests against SciPy's and against counting, and the race on methods of known accuracy."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from ncdbench.stats.paired import Comparisons, binomial_tail, fisher, sign_flip
from ncdbench.stats.race import FIRST_SAMPLE, Race, Runner


class Known(Runner):
    def __init__(self, answers, per_query, contender=True):
        super().__init__(per_query, contender)
        self.answers = answers

    def advance(self, queries, whole):
        self.right, self.spent = self.answers[:queries], queries * self.per_query


def raced(runners, budget, comparisons=None):
    comparisons = comparisons or Comparisons(np.arange(len(runners[0].answers)))
    for runner, queries, whole in Race(runners, comparisons, budget).steps():
        runner.advance(queries, whole)
    return runners


def answers(accuracy, seed=0, queries=400):
    return np.random.default_rng(seed).random(queries) < accuracy


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (9, 1), (30, 22), (700, 600)])
def test_one_query_an_image_is_mcnemars_exact_test(wins, losses):
    expected = stats.binomtest(wins, wins + losses, alternative="greater").pvalue
    assert sign_flip(np.array([1] * wins + [0] * 5 + [-1] * losses)) == pytest.approx(expected)


def test_several_queries_an_image_change_sign_together():
    leads = np.array([3, 3, -1, 2, 5, -2, 1])
    totals = [np.dot(signs, leads) for signs in product((1, -1), repeat=len(leads))]
    assert sign_flip(leads) == pytest.approx(np.mean(np.array(totals) >= leads.sum()))


def test_many_copies_of_three_images_prove_nothing():
    always, never = np.ones(90, bool), np.zeros(90, bool)
    assert Comparisons(np.arange(90) % 3).chance_behind(never, always) == pytest.approx(1 / 8)
    assert Comparisons(np.arange(90)).clearly_behind([never, always]) == {0}


def test_fishers_test_and_the_binomial_tail_are_scipys():
    assert fisher(5, 12, 228, 240) == pytest.approx(stats.fisher_exact([[5, 7], [228, 12]], "less").pvalue)
    assert binomial_tail(31, 240, 0.08) == pytest.approx(stats.binom.sf(30, 240, 0.08))


def test_intervals_are_clopper_and_pearsons_and_wider_among_neighbours():
    right = np.arange(40) < 31
    low, high = Comparisons(np.arange(40)).interval(right)
    assert (low, high) == pytest.approx(tuple(stats.binomtest(31, 40).proportion_ci()), abs=1e-3)
    among_many = Comparisons(np.arange(100_000), neighbours=True).interval(right)
    assert among_many == pytest.approx((low, high), abs=1e-3)
    assert Comparisons(np.arange(40), neighbours=True).interval(right)[0] < low - 0.03


@pytest.mark.parametrize("budget", [np.inf, 60])
def test_equally_good_methods_are_seldom_told_apart(budget):
    """Each sees the same classes through its own noise, so neighbours' answers are linked."""
    rng, labels, marked = np.random.default_rng(0), np.arange(120) % 6, 0
    for _ in range(200):
        points = 1.5 * rng.normal(size=(6, 4))[labels] + rng.normal(size=(5, 120, 4))
        distances = (points**2).sum(-1)[:, None] - 2 * points @ points.swapaxes(1, 2) + 1e9 * np.eye(120)
        comparisons = Comparisons(np.arange(120), neighbours=True)
        field = map(Known, labels[distances.argmin(-1)] == labels, np.geomspace(0.01, 2, 5))
        runners = raced(list(field), budget, comparisons)
        behind = comparisons.clearly_behind([each.right for each in runners])
        marked += bool(behind) or any(each.dropped for each in runners)
    assert stats.binomtest(marked, 200, 0.05, alternative="greater").pvalue > 0.05


def test_a_dear_winner_is_found_and_dear_losers_stop_early():
    losers = [Known(answers(0.1, seed), 1.0) for seed in range(8)]
    cheap, winner = Known(answers(0.7, 8), 0.001), Known(answers(0.97, 9), 0.5)
    raced([*losers, cheap, winner], 120)
    assert all(each.dropped and len(each.right) < 3 * FIRST_SAMPLE for each in losers)
    assert len(cheap.right) == 400
    assert len(winner.right) > 150 and not winner.dropped


def test_equal_finalists_keep_to_the_budget():
    runners = raced([Known(answers(0.9, seed), 0.2) for seed in range(10)], 120)
    assert 110 < sum(each.spent for each in runners) <= 120


def test_a_baseline_cannot_put_out_the_best_compressor():
    baseline, better = Known(answers(1), 0.001, contender=False), Known(answers(0.6, 1), 0.2)
    worse = Known(answers(0.05, 2), 0.2)
    raced([baseline, better, worse], 60)
    assert worse.dropped and not better.dropped


def test_what_fits_the_budget_is_scored_in_full():
    runners = raced([Known(answers(1), 0.1), Known(answers(0), 0.1)], 81)
    assert [len(each.right) for each in runners] == [400, 400]
