"""How often `benchmark`'s race and its ties are wrong. docs/benchmark.md has the figures.

python benchmarks/race.py ties
python benchmarks/race.py winners FOLDER...
"""

import sys
from pathlib import Path

import numpy as np

import ncdbench
from ncdbench.stats.paired import Comparisons
from ncdbench.stats.race import Race, Runner

RUNS, SEEDS = 1000, 4
CLASSES, IMAGES_A_CLASS, PHOTOGRAPHS, SIDE = 6, 10, 12, 48


class Simulated(Runner):
    def __init__(self, answers, per_query):
        super().__init__(per_query)
        self.answers = answers

    def advance(self, queries, whole):
        self.right, self.spent = self.answers[:queries], queries * self.per_query


def independent(rng, methods):
    return rng.random((methods, 240)) < 0.7, Comparisons(np.arange(240))


def hard_images(rng, methods):
    """Twenty originals with twelve copies each. Each method has its own hard originals."""
    images = np.tile(np.arange(20), 12)
    return rng.random((methods, 240)) < rng.beta(2, 1, (methods, 20))[:, images], Comparisons(images)


def nearest_neighbours(rng, methods):
    """Each method sees the same twelve classes through its own noise, so neighbours' answers are linked."""
    labels = np.tile(np.arange(12), 20)
    points = 1.5 * rng.normal(size=(12, 6))[labels] + rng.normal(size=(methods, 240, 6))
    distances = (points**2).sum(-1)[:, None] - 2 * points @ points.swapaxes(1, 2) + 1e9 * np.eye(240)
    return labels[distances.argmin(-1)] == labels, Comparisons(np.arange(240), neighbours=True)


def marks_one_worse(answers, comparisons, costs, budget):
    runners = [Simulated(*each) for each in zip(answers, costs, strict=True)]
    for runner, queries, whole in Race(runners, comparisons, budget).steps():
        runner.advance(queries, whole)
    dropped = any(runner.dropped for runner in runners)
    return dropped or bool(comparisons.clearly_behind([runner.right for runner in runners]))


def ties():
    print("answers", "methods", "exhaustive", "raced", sep="\t")
    for make in (independent, hard_images, nearest_neighbours):
        for methods in (2, 6, 24):
            rng, costs = np.random.default_rng(0), np.geomspace(0.01, 3, methods)
            runs = RUNS if methods < 24 else RUNS // 4
            draws = (make(rng, methods) for _ in range(runs))
            rates = np.mean(
                [[marks_one_worse(*each, costs, limit) for limit in (np.inf, 120)] for each in draws], 0
            )
            print(make.__name__, methods, *(f"{rate:.1%} of {runs}" for rate in rates), sep="\t", flush=True)


def reduced(folder):
    """The first few images of the first few classes, or of a plain folder."""
    if classes := sorted(path for path in folder.iterdir() if path.is_dir())[:CLASSES]:
        return {each.name: sorted(each.iterdir())[:IMAGES_A_CLASS] for each in classes}, "classes"
    return {"all": sorted(folder.iterdir())[:PHOTOGRAPHS]}, "copies"


def winners(folders):
    """Each race has a twentieth of the exhaustive run's CPU time for its budget, as it has on a large set."""
    print("set", "seed", "exhaustive", "raced", "tied", "loss", "dropped", "CPU share", sep="\t")
    with ncdbench.Engine(jobs=1) as engine:
        for folder in map(Path, folders):
            images, task = reduced(folder)
            for seed in range(SEEDS):
                options = {"task": task, "seed": seed, "prepare": f"resize:size={SIDE}", "engine": engine}
                whole = {
                    row["method"]: row
                    for row in ncdbench.benchmark(images, exhaustive=True, **options).rows()
                }
                seconds, best = sum(row["cpu_seconds"] for row in whole.values()), next(iter(whole.values()))
                raced = ncdbench.benchmark(images, budget=round(seconds / 20, 1), **options).rows()
                winner = whole[raced[0]["method"]]
                print(
                    *(folder.name, seed, best["method"], winner["method"], winner["tied_with_best"]),
                    f"{100 * (best['accuracy'] - winner['accuracy']):.1f}",
                    sum(not row["finalist"] for row in raced),
                    f"{sum(row['cpu_seconds'] for row in raced) / seconds:.2f}",
                    sep="\t",
                    flush=True,
                )


if __name__ == "__main__":
    ties() if sys.argv[1:] == ["ties"] else winners(sys.argv[2:])
