"""What the key `formulas` asks for: ranges, and a template for each combination of the other parameters."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.families import family, formulas
from matrixgames.games.templates.template import ExplicitTemplate
from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Case, Experiment


def box(experiment: Experiment) -> dict[str, tuple[Fraction, Fraction]]:
    """Return the least and the greatest value of each parameter of the formulas."""
    axes = grid.axes(experiment)
    numbers = {name: list(map(exact.number, axes[name])) for name in experiment["formulas"]}
    return {name: (min(values), max(values)) for name, values in numbers.items()}


def point(experiment: Experiment, case: Case) -> tuple[Fraction, ...]:
    """Return the case's values of the parameters of the formulas."""
    return tuple(Fraction(case.parameters[name]) for name in experiment["formulas"])


def settings(experiment: Experiment, case: Case) -> dict[str, str]:
    """Give the values of the other parameters that the config names."""
    others = [name for name in grid.names(experiment) if name not in experiment["formulas"]]
    return {name: family.text_of(case.parameters[name]) for name in others}


def combinations(experiment: Experiment) -> list[list[Case]]:
    """Group the cases by their values of the parameters that are not under `formulas`."""
    groups = defaultdict(list)
    for case in grid.cases(experiment):
        groups[tuple(settings(experiment, case).values())].append(case)
    return list(groups.values())


def template(experiment: Experiment, cases: Sequence[Case], summary: Sequence[Row]) -> ExplicitTemplate:
    """Make the template of these cases, which have the same settings.

    For a user's generator, the template must give the generator's game in each case. Find-the-square takes
    its best colouring from the summary.
    """
    case, names = cases[0], experiment["formulas"]
    of_game = generation.game_parameters(experiment, case)
    others = {name: value for name, value in of_game.items() if name not in names}
    row = next((row for row in summary if row["case"] == case.key), {})
    source = generation.open_source(experiment, case)
    trials = [dict(zip(names, point(experiment, trial))) for trial in cases] if source.is_generator else []
    made = formulas.template(source, box(experiment), others, lambda _: row, trials)
    return made.zero_sum(int(experiment["zero_sum_on"] == "second")) if experiment["zero_sum_on"] else made


def refuse(experiment: Experiment) -> None:
    """Refuse the formulas that the config itself shows to be impossible."""
    if not experiment["formulas"]:
        return
    axes, declared = grid.axes(experiment), grid.declared(experiment)
    if len(set(experiment["formulas"])) < len(experiment["formulas"]):
        raise InputError("a parameter is named twice")
    if experiment["game"] == "find-the-square" and experiment["form"] == "normal":
        raise InputError("find-the-square has formulas in its compact form; leave out `form: normal`")
    for name in experiment["formulas"]:
        if name in experiment["swept_options"]:
            raise InputError(f"{name} is an option of a concept, so no formula can stand for it")
        is_rule = grid.family_name(experiment) and not isinstance(
            declared[name].read(declared[name].default), Fraction
        )
        if name in grid.placeholders(experiment) or is_rule:
            raise InputError(f"{name} chooses a file, a size or a rule, so no formula can stand for it")
        if len(axes[name]) < 2 or any(isinstance(value, str | bool) for value in axes[name]):
            raise InputError(
                f"{name} needs two or more numbers for its values, whose span the formulas cover"
            )
