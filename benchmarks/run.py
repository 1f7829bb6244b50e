"""Every benchmark, side by side with its alternative: python benchmarks/run.py DATA [GROUP...]

DATA holds kodak/, orl/, classic/ and ucmerced/, and sets/ lies beside it.
The output is Markdown. Run it on an idle machine.
"""

import argparse
import tempfile
from pathlib import Path

import accuracy
import coders
import commands
import matrices

GROUPS = {
    "coders": coders.run,
    "commands": commands.against_plain_scripts,
    "matrices": matrices.run,
    "overhead": commands.overhead,
    "scaling": commands.scaling,
    "sizes": accuracy.sizes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"unknown groups: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.groups or GROUPS:
            print(f"\n## {name}\n")
            for number, row in enumerate(GROUPS[name](arguments.data.resolve(), Path(scratch))):
                if not number:
                    print("|", " | ".join(row), "|\n" + "| --- " * len(row) + "|")
                print("|", " | ".join(row.values()), "|", flush=True)


if __name__ == "__main__":
    main()
