"""The sampling rule, on curves whose full verdict is known."""

import numpy as np
import pytest

from ncdbench.stats import adaptive, scoring
from ncdbench.tasks.screen.sampling import Sampling

CYCLE = 512
OWNERS = np.array([0, 1, 0, 1])


def noise(seed):
    return np.random.default_rng(seed).normal(size=CYCLE)


def originals(separation, seed=0):
    """Two rough curves whose correlation is exactly 1 - `separation`."""
    basis = np.linalg.qr(np.c_[np.ones(CYCLE), noise(seed), noise(seed + 1)])[0].T
    r = 1 - separation
    return basis[1], r * basis[1] + np.sqrt(1 - r**2) * basis[2]


def sampled(curves):
    """The verdict, whether it is settled, and how many samples each curve gave."""
    curves = np.array(curves)
    cycle, taken = curves.shape[1], []
    sampling = Sampling(cycle, OWNERS)
    while missing := sampling.missing():
        taken += missing
        sampling.add(np.array([curves[place, round(step * cycle) - 1] for place, step in missing]))
    assert len(taken) == len(set(taken))
    verdict = scoring.verdict(scoring.leads(sampling.distances, OWNERS), sampling.separation)
    return verdict, sampling.settled, np.bincount([place for place, _ in taken]).tolist()


def full_verdict(curves):
    r = np.corrcoef(curves)
    right = r[2:, :2].argmax(1) == OWNERS
    if not right.any() or 1 - r[0, 1] < 0.01:
        return "B"
    return "P" if right.all() and 1 - r[0, 1] > 0.1 else "L"


@pytest.mark.parametrize("cycle", [17, 92, 180, 512, 768])
def test_rounds_nest_and_stand_for_the_papers_whole_cycle(cycle):
    before = {1 / cycle, (cycle - 1) / cycle, 1.0}
    for number, size in enumerate(adaptive.ROUNDS):
        steps, weights, _ = adaptive.sample(cycle, number)
        assert len(steps) == min(size, cycle)
        assert before <= set(steps) <= {step / cycle for step in range(1, cycle + 1)}
        assert weights[0].sum() == pytest.approx(cycle) and (weights[:, -1] == 1).all()
        before = set(steps)


@pytest.mark.parametrize(("separation", "verdict"), [(0.8, "P"), (0.03, "L"), (0.001, "B")])
def test_a_clear_cell_takes_one_round(separation, verdict):
    a, b = (np.cos(np.linspace(0, 2 * np.pi, CYCLE) + phase) for phase in (0, np.arccos(1 - separation)))
    assert sampled([a, b, a, b, a, b]) == (verdict, True, [16] * 6)


def test_a_narrow_separation_is_sampled_in_the_originals_alone():
    a, b = originals(0.1)
    _, settled, counts = sampled([a, b, a, b, a, b])
    assert not settled
    assert counts[0] == counts[1] > 16 and counts[2:] == [16] * 4


def test_a_copy_in_doubt_is_sampled_with_the_originals_and_no_other():
    a, b = originals(0.8)
    *_, counts = sampled([a, b, a, b, (a + b) / 2, b])
    assert counts[0] == counts[1] == counts[4] > 16 == counts[2] == counts[3] == counts[5]


def test_one_copy_surely_right_and_one_surely_wrong_make_an_l_at_once():
    a, b = originals(0.1)
    assert sampled([a, b, a, a, (a + b) / 2, b]) == ("L", True, [16] * 6)


def test_a_short_cycle_is_taken_whole():
    a, b = (curve[:12] for curve in originals(0.1))
    curves = [a, b, a, b, (a + b) / 2 + noise(5)[:12] / 50, b]
    assert sampled(curves) == (full_verdict(curves), True, [12] * 6)


def test_nine_verdicts_in_ten_are_those_of_every_step_for_a_tenth_of_the_steps():
    rng, agree, samples = np.random.default_rng(0), [], []
    for seed in range(0, 1000, 10):
        pair = originals(10 ** rng.uniform(-3, 0), seed)
        damage = 10 ** rng.uniform(-3, -1)
        curves = [*pair, *(pair[owner] + damage * noise(seed + 2 + n) for n, owner in enumerate(OWNERS))]
        verdict, _, counts = sampled(curves)
        agree.append(verdict == full_verdict(curves))
        samples += counts
    assert np.mean(agree) >= 0.9 and np.mean(samples) < CYCLE / 10
