"""What a user can say about how a file is to be read."""

from dataclasses import dataclass

from matrixgames.core.errors import InputError, unknown

# What a bare comma between digits can mean: 1,5 is 3/2, or the payoffs 1 and 5; 1,500 may also be 1500.
COMMAS = ("decimal", "pair", "thousands")
LABELS = ("none", "top", "left", "both")
LAYOUTS = ("matrix", "long", "blocks")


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
