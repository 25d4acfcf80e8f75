"""matrixgames evaluate"""

import argparse
from pathlib import Path
from typing import Any

from matrixgames.cli import flags, solve, source
from matrixgames.concepts.result import Request
from matrixgames.core.errors import InputError, at
from matrixgames.formats import yaml_text
from matrixgames.games.given import KEYS, SIDES, read_strategies


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    forms = "such as 1/2,1/2 or Rock=0.4,Paper=0.6 or Rock"
    parser.add_argument("--row", metavar="STRATEGY", help=f"the first player's, {forms}")
    parser.add_argument("--column", metavar="STRATEGY", help="the second player's")
    about = "JSON or YAML with row and column, or behaviour; or what solve --json printed"
    parser.add_argument("--strategies", type=Path, metavar="FILE", help=about)
    flags.json(parser)


def run(options: argparse.Namespace) -> int:
    """Evaluate the strategies. A flag takes the place of the file's strategy for that player."""
    typed = read_strategies({side: getattr(options, side) for side in SIDES})
    if not (typed or options.strategies):
        raise InputError("give a strategy with --row, --column or --strategies")
    saved = _saved(options.strategies) if options.strategies else {}
    return solve.answer(options, Request("evaluate", {"evaluate": saved | typed}))


def _saved(path: Path) -> dict[str, Any]:
    document = yaml_text.load(path)
    with at(path):
        return read_strategies(_strategies_in(document))


def _strategies_in(document: object) -> object:
    """Pick the strategies out of a file, which may be the JSON that a command printed."""
    if document is None:
        raise InputError("the file is empty")
    if not (isinstance(document, dict) and document.keys() & {"equilibria", "method"}):
        return document
    entries = document.get("equilibria", [document])
    if not (isinstance(entries, list) and len(entries) == 1 and isinstance(entries[0], dict)):
        raise InputError("expected one equilibrium under `equilibria`")
    return {key: entries[0].get(key) for key in KEYS}
