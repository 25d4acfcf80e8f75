"""How games and results show in a notebook."""

from importlib import import_module
from typing import Any


class Displayable:
    """`reporting` stands above the classes that it shows, so it is loaded only when one is shown."""

    def _repr_html_(self) -> str:
        return import_module("matrixgames.reporting.notebook").html(self)

    def to_frame(self) -> Any:
        """As a pandas DataFrame."""
        return import_module("matrixgames.reporting.frames").frame(self)
