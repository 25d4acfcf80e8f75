"""matrixgames verify"""

import argparse
from pathlib import Path

from matrixgames.cli.output import tell
from matrixgames.documents.lines import printable
from matrixgames.pipeline.verify import verify

LISTED = 20  # faults or notices of one experiment


def verify_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, nargs="?", default=Path("results"), metavar="RESULTS")
    parser.add_argument(
        "--run-code", action="store_true", help="run your generators, to make their games again"
    )


def run_verify(options: argparse.Namespace) -> int:
    holds = True
    for found in verify(options.results, options.run_code):
        verdict = (
            f"{len(found.faults):,} FAILED" if found.faults else "all hold" if found.checked else "NO PASS"
        )
        print(
            _harmless([f"{found.name}: {found.checked:,} checked, {verdict}", *_listed("  ", found.faults)]),
            flush=True,
        )
        if found.notices:
            tell(_harmless(_listed(f"notice: {found.name}: ", found.notices)))
        holds &= bool(found.checked) and not found.faults
    return 0 if holds else 1


def _harmless(lines: list[str]) -> str:
    """Labels come from files, and must not steer the terminal."""
    return "\n".join(map(printable, lines))


def _listed(prefix: str, lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - LISTED:,} more"] if len(lines) > LISTED else []
    return [prefix + line for line in lines[:LISTED] + more]
