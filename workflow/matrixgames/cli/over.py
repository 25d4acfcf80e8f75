"""`matrixgames solve --over`: the solution as formulas in the parameters."""

import argparse
import json
from dataclasses import asdict

from matrixgames.cli import flags
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.library.formulas import formulas
from matrixgames.runtime import isolation


def run(options: argparse.Namespace) -> int:
    """Print the formulas, and return the exit status."""
    if options.concept != "nash":
        raise InputError(f"--over gives formulas for Nash equilibria, and not for {quoted(options.concept)}")
    if options.time_limit is None:
        print(_answer(options))
        return 0
    outcome = isolation.once(lambda: _answer(options), options.time_limit)
    if isinstance(outcome.failure, TimeoutError):
        raise TimeoutError(f"no formulas were found in the time limit of {options.time_limit:g} s")
    if outcome.failure:
        raise outcome.failure
    print(outcome.result)
    return 0


def _answer(options: argparse.Namespace) -> str:
    reading = asdict(flags.read_options(options))
    shown = formulas(options.game, flags.ranges(options), flags.parameters(options), **reading)
    if getattr(options, "all", False) and shown.constant_sum:
        notice("in a constant-sum game --over gives one equilibrium, even with --all")
    shown = shown.as_payments() if flags.sign(options) < 0 else shown
    return json.dumps(shown.to_json()) if options.json else repr(shown)
