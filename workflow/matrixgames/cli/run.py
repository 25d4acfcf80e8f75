"""matrixgames run"""

import argparse

from matrixgames.pipeline import launch


def run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "matrixgames run [CONFIG] [--cores N] [SNAKEMAKE OPTIONS]"


def run_run(options: argparse.Namespace) -> int:
    launch.run(options.rest)
    return 0
