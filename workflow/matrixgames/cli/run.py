"""matrixgames run"""

import argparse

from matrixgames.pipeline import launch


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "matrixgames run [CONFIG] [--cores N] [SNAKEMAKE OPTIONS]"


def run(options: argparse.Namespace) -> int:
    launch.run(options.rest)
    return 0
