"""A record of the bound's evidence. It stands apart so that a table can name it without the search."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClassCount:
    size: int
    covered: int
    loss: int
    labelled: int
    orbits: int
