"""The average-linkage tree of a distance matrix."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ncdbench.reports.text import printable


def merges(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """SciPy's linkage matrix. A distance that failed counts as the largest."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    known = np.isfinite(distances)
    return np.asarray(linkage(squareform(np.where(known, distances, distances[known].max())), "average"))


def newick(distances: NDArray[np.float64], names: Sequence[str]) -> str:
    """The path between two leaves is as long as the mean distance between their groups."""
    trees = {leaf: (label, 0.0) for leaf, label in enumerate(_labels(names))}
    for node, (left, right, distance, _) in enumerate(merges(distances).tolist(), len(names)):
        children = trees.pop(int(left)), trees.pop(int(right))
        branches = ",".join(f"{text}:{max(0.0, distance / 2 - height):.8f}" for text, height in children)
        trees[node] = f"({branches})", distance / 2
    ((text, _),) = trees.values()
    return f"{text};\n"


def _labels(names: Sequence[str]) -> list[str]:
    """Readers refuse a repeated name, and without quotes turn an underscore into a space."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name.lower()] += 1
        text = printable(name) + (f" ({seen[name.lower()]})" if seen[name.lower()] > 1 else "")
        plain = text.isascii() and text.replace(".", "").isalnum()
        labels.append(text if plain else "'{}'".format(text.replace("'", "''")))
    return labels
