"""Publishes a saved benchmark in docs/: python benchmarks/leaderboard.py RESULT.json"""

import sys
from pathlib import Path

import ncdbench

DOCS = Path(__file__).parents[1] / "docs"
FIRST_HEADING = "## Benchmark: "


def tables(result) -> str:
    """The command's Markdown. Its commands need the data, so they are not marked as examples to run."""
    return ("\n" + result.render("markdown")).replace("\n# ", "\n## ").replace("```sh", "```text")[1:]


if __name__ == "__main__":
    result = ncdbench.report(sys.argv[1])
    # The images may not be redistributed, and each board's fingerprint stands for their hashes.
    result.thumbnails, result.provenance.inputs = {}, []
    result.save(DOCS / "leaderboard.json")
    introduction = (DOCS / "leaderboard.md").read_text(encoding="utf-8").partition(FIRST_HEADING)[0]
    (DOCS / "leaderboard.md").write_text(f"{introduction.rstrip()}\n\n{tables(result)}", encoding="utf-8")
