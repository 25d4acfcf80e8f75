"""Run a learning dynamic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, quoted
from matrixgames.families import user_code
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.matrices import symmetric
from matrixgames.learning import play as learning
from matrixgames.learning import registry
from matrixgames.learning.reading import OPTIONS, read_run
from matrixgames.learning.run import CHECKPOINTS, Run
from matrixgames.learning.trace import Trace
from matrixgames.library.files import Parameters, given_game, refuse_unknown
from matrixgames.library.traces import DisplayedTrace

Number = float | Fraction | str


def play(
    A: object,
    B: object = None,
    *,
    iterations: int | None = None,
    method: str | Callable[..., object] = "fictitious",
    start: Sequence[object] | str | None = None,
    ties: str = "lowest",
    alternating: bool = False,
    checkpoints: int = CHECKPOINTS,
    until: Number | None = None,
    step: Number | None = None,
    populations: int = 2,
    seed: int = 0,
    keep: str = "average",
    prediction: Number | None = None,
    power: Number | None = None,
    name: str | None = None,
    options: Mapping[str, object] | None = None,
    parameters: Parameters | None = None,
    **reading: object,
) -> DisplayedTrace:
    """Run a learning dynamic. The trace's bounds and regrets are exact. docs/learning.md has the methods.

    >>> import matrixgames as mg
    >>> trace = mg.play([[1, -1], [-1, 1]], iterations=100)
    >>> trace.lower <= 0 <= trace.upper
    True

    Args:
        A: As in `solve`.
        B: As in `solve`.
        iterations: How many to make: 1,000, or with `until` up to 1,000,000.
        method: A dynamic's name; or a rule of your own, as a generator function or as "rule.py:name".
        start: The first play: two lists of probabilities, or in fictitious play a row and a column, from 0.
            Or "random".
        ties: Which of several best responses fictitious play takes: "lowest", "highest" or "random".
        alternating: Whether the second player sees the first player's move of the same iteration.
        checkpoints: The most iterations that are kept, evenly spaced in logarithm.
        until: Stop when the sum of the two regrets is at most this. The trace's `reached` says if it was.
        step: The factor of the payoffs in the exponent of the weights, or the replicator's step of time.
            The default suits the scale of the payoffs.
        populations: In the replicator dynamics, 2 gives each player a population. With 1 the game must be
            symmetric, one mixture plays against itself, and `start` is one list of probabilities.
        seed: For a random start or ties, and for the `rng` of your own rule.
        keep: "last" keeps the last iterate beside the average, as the trace's `last`.
        prediction: In predictive CFR, the weight of the last regrets: 0.33, where the published one is 1.
        power: In the average, iteration t weighs t to this power. For your own rule the default is 0.
            In predictive CFR it is 8, where the published one is 2.
        name: What the run is called in reports of progress.
        options: The keywords of your own rule.
        parameters: As in `solve`.
        **reading: The options of `read`.
    """
    keys = {key: value for key, value in locals().items() if key in OPTIONS}
    refuse_unknown(reading, play)
    if rule := method if callable(method) else None:
        keys["method"] = f"{rule.__module__}:{getattr(rule, '__name__', 'rule')}"
    run = replace(read_run(keys), rule=rule)
    with symmetric.expected(run.populations == 1):
        game = given_game(A, B, parameters, reading)
    return DisplayedTrace.of(played(game, run), run)


def played(game: Game, run: Run) -> Trace:
    """Play a run, and load a user's rule for it. The library, the commands and the pipeline all come here."""
    game = explicit(game)
    if run.rule or not registry.is_users(run.method):
        return learning.play(game, run)
    if not (reference := user_code.split(run.method)):
        raise InputError(f"a rule of your own is named as rule.py:name, not {quoted(run.method)}")
    run = replace(run, rule=user_code.load(*reference))
    with blamed_on(reference[0]):
        return learning.play(game, run)
