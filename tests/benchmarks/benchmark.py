"""Print the benchmark's tables as Markdown. Arguments, if any, keep only the rows whose names contain one."""

import platform
import sys
from contextlib import suppress
from importlib import metadata

import whole_runs

import solvers

PACKAGES = (
    "matrixgames",
    "numpy",
    "highspy",
    "python-flint",
    "numba",
    "scipy",
    "nashpy",
    "quantecon",
    "open-spiel",
)


def main(words):
    for part in (solvers, whole_runs):
        for number, cells in enumerate(
            part.lines(lambda name: not words or any(word in name for word in words))
        ):
            print(
                f"| {' | '.join(cells)} |" + ("" if number else "\n" + "|---" * len(cells) + "|"), flush=True
            )
        print()
    versions = [f"Python {platform.python_version()} on {platform.machine()}"]
    for name in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    print(", ".join(versions) + ".")


if __name__ == "__main__":
    main(sys.argv[1:])
