"""What a user can say about how a file is to be read."""

from dataclasses import dataclass

from matrixgames.errors import InputError, unknown
from matrixgames.formats.tables.cells import COMMAS
from matrixgames.formats.tables.layout import LABELS, LAYOUTS


@dataclass(frozen=True)
class ReadOptions:
    comma: str | None = None
    labels: str | None = None
    sheet: str | None = None
    row_pays: bool = False
    layout: str | None = None
    scores: bool = False
    symmetric: bool = False

    def __post_init__(self) -> None:
        for name, valid in (("comma", COMMAS), ("labels", LABELS), ("layout", LAYOUTS)):
            if (value := getattr(self, name)) is not None and value not in valid:
                raise InputError(unknown(f"value for {name}", value, valid))
