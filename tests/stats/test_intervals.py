import numpy as np
import pytest
from scipy.stats import binomtest

from ncdbench.stats.intervals import by_image, by_jackknife
from ncdbench.stats.scoring import Retrievals, retrieved


@pytest.mark.parametrize(("right", "images"), [(0, 6), (1, 1), (1, 2), (4, 4), (17, 24), (3, 5000)])
@pytest.mark.parametrize("repeats", [1, 20])
def test_all_or_nothing_images_give_clopper_and_pearsons_however_often_they_are_asked(right, images, repeats):
    expected = binomtest(right, images).proportion_ci(method="exact")
    found = by_image(repeats * (np.arange(images) < right), repeats)
    assert found == pytest.approx(tuple(expected), abs=1e-4)


def test_images_that_agree_give_a_narrower_interval_than_images_that_differ():
    agree, differ = by_image([15] * 24, 30), by_image([0, 30] * 12, 30)
    assert differ[0] < agree[0] < 0.5 < agree[1] < differ[1]
    assert agree[1] - agree[0] < 0.15


def retrievals(distances, labels, references):
    scorer, right, total = Retrievals(labels), 0, 0
    for reference in references:
        queries = np.unique(labels, return_index=True)[1] + reference
        candidates = np.delete(np.arange(len(labels)), queries)
        for query in queries:
            right += scorer.score(query, candidates, distances[query, candidates]).correct
            total += (labels[candidates] == labels[query]).sum()
    return right / total, scorer.interval()


def test_the_shortcut_equals_leaving_each_image_out_and_ranking_again():
    labels = np.repeat([0, 1, 2], [3, 4, 5])
    distances = np.random.default_rng(0).random((12, 12)).round(1) + 0.3 * (labels[:, None] != labels)

    def counts(without):
        both = np.zeros(2, int)
        for queries in ({0, 3, 7}, {1, 4, 8}):
            candidates = sorted(set(range(12)) - queries - {without})
            for query in queries - {without}:
                relevant = labels[candidates] == labels[query]
                both += retrieved(distances[query, candidates], relevant).correct, relevant.sum()
        return both

    lost = counts(None) - np.array([counts(image) for image in range(12)])
    assert retrievals(distances, labels, range(2))[1] == pytest.approx(by_jackknife(*counts(None), *lost.T))


def coverage(samples):
    truth = np.mean([share for share, _ in samples])
    return np.mean([low <= truth <= high for _, (low, high) in samples])


# Each image's own chance of being recognised, whatever the attack.
CHANCES = {
    "spread": lambda rng, images: rng.beta(2, 1, images),
    "all or nothing": lambda rng, images: rng.random(images) < 0.85,
    "rarely hopeless": lambda rng, images: 0.95 * (rng.random(images) > 1.5 / images),
    "rarely found": lambda rng, images: rng.beta(0.1, 2, images),
}


@pytest.mark.parametrize("images", [6, 24])
@pytest.mark.parametrize("chances", CHANCES)
def test_robustness_intervals_cover_the_truth(images, chances):
    rng = np.random.default_rng(0)
    counts = [rng.binomial(30, CHANCES[chances](rng, images)) for _ in range(200)]
    assert coverage([(each.mean() / 30, by_image(each, 30)) for each in counts]) >= 0.9


@pytest.mark.parametrize(("classes", "members"), [(2, 3), (3, 2), (3, 8), (12, 2)])
@pytest.mark.parametrize("every_reference", [False, True])
def test_retrieval_intervals_cover_the_truth(classes, members, every_reference):
    """Members stray from their class by very different amounts, and some are near to everything."""
    rng, labels, samples = np.random.default_rng(0), np.repeat(np.arange(classes), members), []
    for _ in range(100):
        strays = 0.25 * rng.lognormal(0, 0.7, (len(labels), 1))
        points = np.eye(classes)[labels] + strays * rng.normal(size=(len(labels), classes))
        distances = np.linalg.norm(points[:, None] - points, axis=-1) - rng.exponential(0.25, len(labels))
        samples.append(retrievals(distances, labels, range(members if every_reference else 1)))
    assert coverage(samples) >= 0.9
