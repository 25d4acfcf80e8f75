"""matrixgames run and matrixgames verify: build a config's results, and check them again."""

import argparse
from pathlib import Path

from matrixgames.cli import tell
from matrixgames.documents.lines import printable
from matrixgames.pipeline import launch

LISTED = 20  # faults or notices of one experiment


def run_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the arguments, which go to Snakemake unparsed."""
    parser.usage = "matrixgames run [CONFIG] [--cores N] [TARGET ...] [SNAKEMAKE OPTIONS]"
    parser.epilog = "Use --dry-run to see what may run. A target is a file such as results/NAME/summary.tex."


def run_run(options: argparse.Namespace) -> int:
    """Run the pipeline, which ends the program with its own exit status."""
    launch.run(options.rest)
    return 0


def verify_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the folder to check, and whether a user's code may run."""
    parser.add_argument("results", type=Path, nargs="?", default=Path("results"), metavar="RESULTS")
    parser.add_argument(
        "--run-code", action="store_true", help="run your Python, to make its games and measures again"
    )


def run_verify(options: argparse.Namespace) -> int:
    """Print a verdict for each folder, and return 1 unless all hold."""
    from matrixgames.pipeline.verify import verify  # here, since a run's main process has no need of pyarrow

    holds = True
    for findings in verify(options.results, options.run_code):
        verdict = "all hold" if findings.checked else "NO PASS"
        verdict = f"{len(findings.faults):,} FAILED" if findings.faults else verdict
        heading = f"{findings.name}: {findings.checked:,} checked, {verdict}"
        print(_harmless([heading, *_listed("  ", findings.faults)]), flush=True)
        if findings.notices:
            tell(_harmless(_listed(f"notice: {findings.name}: ", findings.notices)))
        holds &= bool(findings.checked) and not findings.faults
    return 0 if holds else 1


def _harmless(lines: list[str]) -> str:
    """Labels come from files, and must not steer the terminal."""
    return "\n".join(map(printable, lines))


def _listed(prefix: str, lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - LISTED:,} more"] if len(lines) > LISTED else []
    return [prefix + line for line in lines[:LISTED] + more]
