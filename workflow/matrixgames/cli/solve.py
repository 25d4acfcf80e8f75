"""The commands that ask a question of one game: `solve`, `evaluate` and `undominated`."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from matrixgames.cli import flags, tell
from matrixgames.concepts import registry, solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import InputError, at, notice, quoted
from matrixgames.documents import terminal
from matrixgames.games.given import KEYS, SIDES, read_strategies
from matrixgames.games.matrices import symmetric
from matrixgames.runtime import files, isolation, progress


def solve_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `solve`."""
    flags.add_game(parser)
    about = f"the question: {', '.join(registry.QUESTIONS)} (default: nash)"
    parser.add_argument("--concept", default="nash", metavar="NAME", help=about)
    about = "save the concept's figure, if it has one, as .pdf, .svg or .png"
    parser.add_argument("--figure", type=Path, metavar="FILE", help=about)
    flags.add_over(parser)
    flags.add_json(parser)
    flags.add_time_limit(parser)
    group = parser.add_argument_group("options of the concepts")
    for name, by_concept in registry.OPTIONS.items():
        concept, option = next(iter(by_concept.items()))
        flags.add_options(group, {name: replace(option, help=f"{concept}: {option.help}")})


def run_solve(arguments: argparse.Namespace) -> int:
    """Print the answer to the chosen question, and return the exit status."""
    if arguments.over:
        return _run_over(arguments)
    options = flags.typed_options(arguments, registry.OPTIONS)
    return _answer(arguments, Request(arguments.concept, options, arguments.time_limit), arguments.figure)


def _run_over(arguments: argparse.Namespace) -> int:
    """Print the solution as formulas in the parameters."""
    if arguments.figure:
        raise InputError("--figure cannot go with --over", hint="explain --over draws the formulas")
    if (concept := arguments.concept) != "nash":
        raise InputError(f"--over gives formulas for Nash equilibria, and not for {quoted(concept)}")
    from matrixgames.library.formulas import formulas  # it loads flint

    def written() -> str:
        solved = formulas(arguments.game, flags.ranges(arguments), **flags.keywords(arguments))
        if arguments.all and solved.constant_sum:
            notice("in a constant-sum game --over gives one equilibrium, even with --all")
        solved = solved.as_payments() if arguments.row_pays else solved
        return json.dumps(solved.to_json()) if arguments.json else repr(solved)

    if arguments.time_limit is None:
        print(written())
        return 0
    outcome = isolation.once(written, arguments.time_limit)
    if isinstance(outcome.failure, TimeoutError):
        raise TimeoutError(f"no formulas were found in the time limit of {arguments.time_limit:g} s")
    if outcome.failure:
        raise outcome.failure
    print(outcome.result)
    return 0


def undominated_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `undominated`."""
    flags.add_game(parser)
    parser.add_argument("--weak", action="store_true", help="remove weakly dominated strategies too")
    flags.add_json(parser)
    flags.add_time_limit(parser)


def run_undominated(arguments: argparse.Namespace) -> int:
    """Print the rounds of removal, and return the exit status."""
    kind = "weak" if arguments.weak else "strict"
    return _answer(arguments, Request("undominated", {"undominated": kind}, arguments.time_limit))


def evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments of `evaluate`."""
    flags.add_game(parser)
    forms = "such as 1/2,1/2 or Rock=0.4,Paper=0.6 or Rock"
    parser.add_argument("--row", metavar="STRATEGY", help=f"the first player's strategy, {forms}")
    parser.add_argument("--column", metavar="STRATEGY", help="the second player's strategy")
    about = "JSON or YAML with row and column, or behaviour; or what solve --json or play --json printed"
    parser.add_argument("--strategies", type=Path, metavar="FILE", help=about)
    flags.add_json(parser)


def run_evaluate(arguments: argparse.Namespace) -> int:
    """Evaluate the strategies. A flag takes the place of the file's strategy for that player."""
    typed = read_strategies({side: getattr(arguments, side) for side in SIDES})
    if not (typed or arguments.strategies):
        raise InputError("give a strategy with --row, --column or --strategies")
    saved = _saved_strategies(arguments.strategies) if arguments.strategies else {}
    return _answer(arguments, Request("evaluate", {"evaluate": saved | typed}))


def _saved_strategies(path: Path) -> dict[str, Any]:
    """Read the strategies in a file, which may be the JSON that a command printed."""
    from matrixgames.formats import yaml_text  # it loads the YAML parser

    document = yaml_text.load(path)
    with at(path):
        if document is None:
            raise InputError("the file is empty")
        if not (isinstance(document, dict) and document.keys() & {"equilibria", "method"}):
            return read_strategies(document)
        entries = document.get("equilibria", [document])
        if not (isinstance(entries, list) and len(entries) == 1 and isinstance(entries[0], dict)):
            raise InputError("expected one equilibrium under `equilibria`")
        return read_strategies({key: entries[0].get(key) for key in KEYS})


def _answer(arguments: argparse.Namespace, request: Request, figure: Path | None = None) -> int:
    """Solve the game that the arguments name, print the result, and return the exit status."""
    concept = registry.concept(request.concept)
    if figure:
        from matrixgames.documents import saving

        saving.checked(figure, saving.PICTURES)
        files.refuse_overwriting(figure, [arguments.game])
        concept.presentation.require_chart(request)
    with progress.limited_to(request.time_limit), symmetric.expected(request.concept in symmetric.CONCEPTS):
        game = flags.game(arguments)
    with at(arguments.game):
        result = replace(solving.solve(game, request), sign=flags.sign(arguments))
    try:
        print(result.to_json() if arguments.json else terminal.write(result.blocks()))
    finally:  # a reader such as `head` may have closed the pipe
        if figure:
            _save_figure(result, figure)
    if not result.candidate.complete:
        tell("notice: the time limit was reached, so the answer is incomplete")
    return 0 if result.candidate.complete else 1


def _save_figure(result: Result, path: Path) -> None:
    from matrixgames.charts import style  # these load Matplotlib
    from matrixgames.documents import images

    with files.writing(path), style.applied():
        images.write(path, images.encoded(result.figure(), path.suffix.lower()))
