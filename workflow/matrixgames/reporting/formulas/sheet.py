"""Earlier names of what is in description.py."""

from matrixgames.reporting.formulas.description import Labelled
from matrixgames.reporting.formulas.description import describe as sheet
from matrixgames.reporting.formulas.description import describe_all as sheets

__all__ = ["Labelled", "sheet", "sheets"]
