"""The config's keys and their types. config/README.md is the reference for users."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from matrixgames.core import settings
from matrixgames.formats.options import COMMAS, LABELS, LAYOUTS

Flag = Annotated[bool, BeforeValidator(settings.flag)]
Names = Annotated[list[str], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


def _one_of(*names: str) -> BeforeValidator:
    return BeforeValidator(settings.one_of(names))


class ExperimentKeys(BaseModel):
    """The keys of one experiment. Any further key is an option of a concept, which reads it."""

    model_config = ConfigDict(extra="allow", frozen=True)

    game: str | None = None
    file: str | None = None
    parameters: dict[str, Any] = Field(default_factory=dict)
    comma: Annotated[str | None, _one_of(*COMMAS)] = None
    labels: Annotated[str | None, _one_of(*LABELS)] = None
    sheet: str | None = None
    row_pays: Flag = False
    layout: Annotated[str | None, _one_of(*LAYOUTS)] = None
    scores: Flag = False
    symmetric: Flag = False
    keep_all: Flag = False
    usecols: list[str] | None = None
    records: Flag = False
    prior: str | None = None
    omit: Names | None = None
    outcomes: dict[str, str] | str | None = None
    counts: list[str] | None = None
    min_plays: str | None = None
    form: Annotated[str, _one_of("natural", "normal")] = "natural"
    zero_sum_on: Annotated[str | None, _one_of("first", "second")] = None
    concept: Names = Field(default=["nash"], min_length=1)
    time_limit: Annotated[float | None, BeforeValidator(settings.seconds)] = None
    play: Any = None  # `learning.run` reads it
    formulas: Names = Field(default_factory=list)
    published: str | None = None
    explain: Flag = False
    optional: Flag = False


class ConfigKeys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    papers: Flag = False
    experiments: dict[str, ExperimentKeys] = Field(default_factory=dict)
