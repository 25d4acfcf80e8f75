"""The Moran process: which mutants take over a finite population, and which strategies prevail over time.

checks/moran.py defines the process.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations, product

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.moran import TOLERANCE, Population, check_exponential, check_linear
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Chart, Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Otherwise, Solution, answer
from matrixgames.core import exact, limits, settings
from matrixgames.core.errors import InputError, LimitError, quoted
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, briefly, listing, paragraph, probability, sentence, table
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.symmetric import require_square, symmetric_form

STRATEGIES, POPULATION = 500, 10**6
TERMS = 25 * 10**6  # the cells of the game times the population
EXACT_DIGITS = 200_000  # in the fitnesses of all those terms, with linear fitness
SHOWN = 8  # the most strategies whose fixation probabilities are printed


@answer
class Moran(Solution):
    """The long run of a Moran process. Its numbers are Fractions with linear fitness, and else floats."""

    fixation: dict[str, dict[str, Fraction | Otherwise]]  # [mutant][resident]: that one mutant takes over
    abundance: dict[str, Fraction | Otherwise]  # each strategy's share of the time, when mutations are rare


def _population(game: MatrixGame, request: Request) -> Population:
    return Population(game.A, request.options["population"], exact.from_text(request.options["selection"]))


def _refuse(outline: Outline, request: Request) -> None:
    require_square(outline.shape)
    if outline.shape:
        limits.require("strategies for moran", outline.shape[0], STRATEGIES)
        terms = math.prod(outline.shape) * request.options["population"]
        limits.require("cells times the population for moran", terms, TERMS)


def _form(game: MatrixGame, request: Request) -> MatrixGame:
    game = symmetric_form(game)
    if request.options["fitness"] == "linear":
        _require_linear_fitness(_population(game, request), game.rows)
    return game


def _require_linear_fitness(population: Population, names: tuple[str, ...]) -> None:
    """Refuse fractions that would be too long, and fitnesses with which the process is not defined."""
    fitnesses, N = population.linear_fitnesses(), population.size
    largest = max(abs(entry) for row in fitnesses for entry in row)
    digits = round(len(names) ** 2 * N * math.log10(1 + largest * N))
    if digits > EXACT_DIGITS:
        cause = f"the exact answer would need about {digits:,} digits, where the limit is {EXACT_DIGITS:,}"
        raise LimitError(cause, hint="use exponential fitness, or a smaller population")
    for (i, j), k in product(permutations(range(len(names)), 2), (1, N - 1)):  # fitness is linear in k
        mutant, resident = population.totals(fitnesses, i, j, k)
        if mutant < 0 or mutant == resident == 0:
            fault = f"the fitness of {quoted(names[i])} is negative" if mutant else "every fitness is 0"
            raise InputError(
                f"with {k:,} of {quoted(names[i])} and {N - k:,} of {quoted(names[j])}, {fault}",
                hint="lower `selection`, or use exponential fitness",
            )


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers import moran

    population = _population(game, request)
    if request.options["fitness"] == "linear":
        fixation, abundance = moran.with_linear_fitness(population)
        return Candidate("Gaussian elimination", evidence={"fixation": fixation, "abundance": abundance})
    chances, logarithms = moran.with_exponential_fitness(population)
    return Candidate("state reduction", evidence={"fixation": chances, "log_abundance": logarithms})


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[Moran]:
    population, evidence = _population(game, request), candidate.evidence
    if is_linear := request.options["fitness"] == "linear":
        check_linear(population, evidence["fixation"], abundance := evidence["abundance"])
    else:
        abundance = check_exponential(population, evidence["fixation"], evidence["log_abundance"])
    fixation = {mutant: dict(zip(game.rows, row)) for mutant, row in zip(game.rows, evidence["fixation"])}
    shares = dict(zip(game.rows, abundance))
    return [Moran(game=game, method=candidate.method, exact=is_linear, fixation=fixation, abundance=shares)]


def setting(request: Request) -> str:
    """Describe the process in a few words."""
    options = request.options
    selection = exact.as_typed(exact.from_text(options["selection"]))
    return f"population {options['population']:,}, selection {selection}, {options['fitness']} fitness"


def _blocks(result: Result[MatrixGame, Moran]) -> Iterator[Block]:
    solution, names = result.solution, result.game.rows
    yield sentence(f"Moran process: {setting(result.request)}.")
    ranked = sorted(solution.abundance.items(), key=lambda entry: -entry[1])
    title = "Abundance, the share of the time when mutations are rare"
    yield listing(title, ranked, lambda entry: (entry[0], probability(entry[1])), "strategy", most=None)
    if len(names) <= SHOWN:
        neutral = Fraction(1, result.request.options["population"])
        yield paragraph("The probability that one mutant takes over, where a neutral one has {}:", neutral)
        rows = (
            [line(mutant), *map(briefly, chances.values())] for mutant, chances in solution.fixation.items()
        )
        yield table(["mutant \\ resident", *names], rows)
    else:
        yield sentence("The fixation probabilities are too many to print; `fixation` and the JSON have them.")
    checked = sentence(f"Found by {solution.method}; checked to a relative error of {TOLERANCE:g}.")
    yield equilibrium.verdict(solution) if result.request.options["fitness"] == "linear" else checked


def _cells(column: str, number: Fraction | float) -> Row:
    return {column: float(number), f"{column}_exact": number if isinstance(number, Fraction) else None}


def _abundances(result: Result[MatrixGame, Moran]) -> Iterator[Row]:
    return (
        {"strategy": name, **_cells("abundance", share)} for name, share in result.solution.abundance.items()
    )


def _fixations(result: Result[MatrixGame, Moran]) -> Iterator[Row]:
    for mutant, chances in result.solution.fixation.items():
        yield from (
            {"mutant": mutant, "resident": name, **_cells("fixation", p)} for name, p in chances.items()
        )


def _summary(result: Result[MatrixGame, Moran]) -> Iterator[Row]:
    abundance = result.solution.abundance
    highest = max(abundance.values()) * (1 if result.solution.exact else 1 - TOLERANCE)
    yield {"most_abundant": ", ".join(name for name, share in abundance.items() if share >= highest)}


_CHART = Chart("matrixgames.charts.evolution:abundances", "matrixgames.charts.evolution:abundance_curves")
FIXATION = Records(
    {"mutant": str, "resident": str, "fixation": float, "fixation_exact": Fraction},
    _fixations,
    "fixation",
    title="Fixation probabilities",
)
CONCEPT = Concept(
    "Abundances in the Moran process",
    _search,
    _check,
    Presentation(
        Records(
            {"strategy": str, "abundance": float, "abundance_exact": Fraction}, _abundances, chart=_CHART
        ),
        _blocks,
        lambda result: ({"strategy": name, "abundance": p} for name, p in result.solution.abundance.items()),
        further=(FIXATION,),
        summary=Records({"most_abundant": str}, _summary, shown=("most_abundant",)),
    ),
    options={
        "population": Option(settings.whole(2, POPULATION), 100, "the number of individuals"),
        "selection": Option(
            lambda given: exact.to_text(settings.number(given)), "1", "the strength of selection", "S"
        ),
        "fitness": Option(
            settings.one_of(("exponential", "linear"), "fitness"),
            "exponential",
            "exponential for exp(S payoff), or linear for 1 - S + S payoff",
            "KIND",
        ),
    },
    kinds=("matrix",),
    refuse=_refuse,
    form=_form,
)
