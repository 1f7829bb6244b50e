"""What `screen`'s verdicts are worth: python benchmarks/verdicts.py RESULT.json...

It replays saved signatures, taken at `--samples paper` with attacked copies, against any `robustness` result.
"""

import sys
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

import ncdbench
from ncdbench.engine.measurer import Numbers
from ncdbench.results import RobustnessResult, SignatureResult
from ncdbench.stats import scoring
from ncdbench.tasks.screen.sampling import Sampling

Pair = tuple[int, int]


def judged(curves: Numbers, every_step: bool) -> tuple[str, bool, int]:
    """The verdict, whether it is settled, and how many values it took."""
    cycle, owners, taken = curves.shape[1], np.arange(len(curves) - 2) % 2, 0
    sampling = Sampling(cycle, owners, [step / cycle for step in range(1, cycle + 1) if every_step])
    while missing := sampling.missing():
        sampling.add(np.array([curves[place, round(step * cycle) - 1] for place, step in missing]))
        taken += len(missing)
    return (
        scoring.verdict(scoring.leads(sampling.distances, owners), sampling.separation),
        sampling.settled,
        taken,
    )


def main(paths: list[str]) -> None:
    results = [ncdbench.report(path) for path in paths]
    verdicts: dict[str, dict[Pair, str]] = defaultdict(dict)
    agreement: dict[object, list[bool]] = defaultdict(list)
    samples = []
    for result in (each for each in results if isinstance(each, SignatureResult)):
        for group in result.signatures:
            families = np.array(group.values, float).reshape(-1, 1 + len(result.attacks), len(group.steps))
            for pair in combinations(range(len(families)), 2):
                curves = families[list(pair)].swapaxes(0, 1).reshape(-1, len(group.steps))
                (verdict, settled, taken), (full, _, _) = judged(curves, False), judged(curves, True)
                verdicts[group.label][pair] = verdict
                samples.append(taken / len(curves))
                for key in ("all", "settled" if settled else "unsettled", pair):
                    agreement[key].append(verdict == full)
    print(f"{np.mean(samples):.1f} samples an image. Verdicts equal to those of every step:")
    for key, agreed in agreement.items():
        print(f"  {key}: {sum(agreed)} of {len(agreed)}, {np.mean(agreed):.1%}")
    report_worth(verdicts, [each for each in results if isinstance(each, RobustnessResult)])


def report_worth(verdicts: dict[str, dict[Pair, str]], studies: list[RobustnessResult]) -> None:
    accuracy = {each.label: (each.correct or 0) / each.total for study in studies for each in study.scores}
    for letter in "PLB":
        cells = [(label, pair) for label, row in verdicts.items() for pair in row if row[pair] == letter]
        elsewhere = Counter(
            verdict
            for label, pair in cells
            for other, verdict in verdicts[label].items()
            if not set(pair) & set(other)
        )
        shares = ", ".join(f"{each} {elsewhere[each] / max(1, elsewhere.total()):.0%}" for each in "PLB")
        print(f"{letter}: {len(cells)} cells. On a pair of other images: {shares}")
        if scores := [accuracy[label] for label, _ in cells if label in accuracy]:
            low, high = np.quantile(scores, [0.1, 0.9])
            print(
                f"  robustness of {len(scores)}: mean {np.mean(scores):.0%}, 8 in 10 {low:.0%} to {high:.0%}"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
