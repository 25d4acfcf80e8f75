"""The config's keys and their types. config/README.md is the reference for users."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from matrixgames import exact, limits
from matrixgames.errors import InputError, quoted
from matrixgames.families.family import whole


def _whole(least: int, most: int = 2**63 - 1) -> BeforeValidator:
    return BeforeValidator(lambda value: whole(least, most)(str(value)))


def _seconds(value: Any) -> float:
    if not 0 < (seconds := exact.parse(str(value))) <= 10**6:
        raise InputError(f"must be a positive number of seconds, up to 1,000,000, not {quoted(value)}")
    return float(seconds)


Seconds = Annotated[float, BeforeValidator(_seconds)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Play(Section):
    method: Literal["fictitious", "regret-matching", "regret-matching+", "cfr", "cfr+"] = "fictitious"
    iterations: Annotated[int, _whole(1, limits.PLAYS)] = 1000
    checkpoints: Annotated[int, _whole(1)] = 30
    start: tuple[Annotated[int, _whole(1)], Annotated[int, _whole(1)]] = (1, 1)
    ties: Literal["lowest", "highest"] = "lowest"
    alternating: bool = False

    @model_validator(mode="after")
    def _rules_fit_the_method(self) -> "Play":
        if self.method != "fictitious" and (self.start, self.ties, self.alternating) != (
            (1, 1),
            "lowest",
            False,
        ):
            raise InputError("start, ties and alternating belong to fictitious play")
        return self


class Search(Section):
    steps: Annotated[int, _whole(0)] = 3_000_000
    seed: Annotated[int, _whole(0)] = 0
    seconds: Seconds = 30


class Experiment(Section):
    game: str | None = None
    file: str | None = None
    parameters: dict[str, Any] = Field(default_factory=dict)
    comma: Literal["decimal", "pair", "thousands"] | None = None
    labels: Literal["none", "top", "left", "both"] | None = None
    sheet: str | None = None
    row_pays: bool = False
    form: Literal["natural", "normal"] = "natural"
    zero_sum_on: Literal["first", "second"] | None = None
    method: Literal["auto", "lp", "integer-program"] = "auto"
    all: bool = False
    search: Search = Search()
    time_limit: Seconds | None = None
    play: Play | None = None
    optional: bool = False

    @property
    def is_compact_square(self) -> bool:
        return self.game == "find-the-square" and self.form == "natural"


class Config(Section):
    papers: bool = False
    experiments: dict[str, Experiment] = Field(default_factory=dict)
