"""Games from files, and to files."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from matrixgames.core.errors import InputError, quoted
from matrixgames.families import sources
from matrixgames.formats import game_files
from matrixgames.formats.options import ReadOptions
from matrixgames.games.forms import explicit
from matrixgames.games.inputs import convert


def read(
    path: str | os.PathLike[str],
    parameters: Mapping[str, Any] | None = None,
    *,
    comma: str | None = None,
    labels: str | None = None,
    sheet: str | None = None,
    row_pays: bool = False,
    layout: str | None = None,
    scores: bool = False,
    symmetric: bool = False,
    keep_all: bool = False,
    usecols: Sequence[str] | None = None,
    records: bool = False,
    prior: Fraction | float | None = None,
) -> Any:
    """Read a game from a file, a built-in family or a generator.

    Args:
        path: A CSV, TSV, XLSX, .nfg, .efg or .yaml file; a family's name; or `model.py:function`.
        parameters: A value for each parameter.
        comma: What the comma in 1,5 means: "decimal", "pair" or "thousands".
        labels: Where the labels are, if they are numbers: "none", "top", "left" or "both".
        sheet: The workbook's sheet.
        row_pays: The entries are what a player pays, so they are negated.
        layout: "matrix", "long" (a line for each pair of strategies) or "blocks" (A, then B).
        scores: A cell such as 6-4 is 6 to the row player and 4 to the other.
        symmetric: The column player's payoffs are the transpose of the table.
        keep_all: No labelled row or column of payoffs is left out, whatever its label.
        usecols: The headings of a long table's columns: the row, the column, and one payoff or two.
        records: The file holds results of plays, and a payoff is their mean.
        prior: The number of ties that is added to every pair's wins and losses.
    """
    if not isinstance(parameters, Mapping | None):
        raise InputError(f"parameters must map names to numbers, not {quoted(parameters)}")
    options = ReadOptions(
        comma, labels, sheet, row_pays, layout, scores, symmetric, keep_all, usecols, records, prior
    )
    return sources.open_source(path, list(parameters or ()), options).game(parameters or {})


def write(game: Any, path: str | os.PathLike[str]) -> None:
    """Save a game.

    Args:
        game: Anything that `solve` takes.
        path: Its ending chooses the format: .csv, .nfg, .efg or .tex.
    """
    game_files.write_game(explicit(convert.as_game(game)), Path(path))
