"""The Nim paper's Tables 6 to 10 and its conclusion.

They hold two separate runs of fictitious play, each as a zero-sum game that player 1 maximises: one on A's
payoffs (unprimed) and one on B's (primed). The primed run is ours. The unprimed one follows no tie rule, so
it is replayed from the printed choices, and shown beside the correct run.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from matrixgames.learning.replay import Lapse, choices_made, cumulative_payoffs, replay
from matrixgames.learning.trace import Trace
from matrixgames.papers import pictures
from matrixgames.papers.comparison import Printed
from matrixgames.papers.inputs import Outputs, Results


@dataclass(frozen=True)
class ShownRun:
    name: str
    prime: str
    trace: Trace
    value: Fraction
    lapses: list[Lapse]
    in_paper: bool


def add(outputs: Outputs, results: Results, printed: Printed) -> None:
    unprimed, primed = results["nim-paper-unprimed"][0], results["nim-paper-primed"][0]
    assert unprimed.trace and primed.trace
    recorded = [
        [
            int(text[1:]) - 1
            for item, text in printed.figures.items()
            if item.startswith("choices") and item.endswith(who)
        ]
        for who in (", P", ", Q")
    ]
    replayed, lapses = replay(unprimed.matrix, list(zip(*recorded)))
    runs = [
        ShownRun("unprimed, replay of the printed choices", "", replayed, unprimed.value, lapses, True),
        ShownRun("unprimed, played correctly", "", unprimed.trace, unprimed.value, [], False),
        ShownRun("primed", "'", primed.trace, primed.value, [], True),
    ]
    outputs.tables |= {f"nim_table_{number}": [] for number in range(6, 11)} | {"nim_conclusion": []}
    for run in runs:
        for index, choices in enumerate(choices_made(run.trace)):
            if run.trace.iterations[index] == index + 1:  # a longer run's later checkpoints skip plays
                _play(outputs, run, index, choices)
        _conclusion(outputs, run)
    outputs.pictures["nim_bounds"] = partial(
        pictures.bounds, [(run.name, run.trace, run.value) for run in runs]
    )


def _play(outputs: Outputs, run: ShownRun, index: int, choices: tuple[int, int]) -> None:
    play = run.trace.iterations[index]
    chosen = {letter: f"{letter}{run.prime}{choice + 1}" for letter, choice in zip("PQ", choices)}
    best = chosen | {
        "PQ"[lapse.player]: " or ".join(f"{'PQ'[lapse.player]}{run.prime}{k + 1}" for k in lapse.best_replies)
        for lapse in run.lapses
        if lapse.play == play
    }
    lower, upper = _bounds(run, index)
    x, y = run.trace.profile(index)
    tables: dict[int, dict[str, object]] = {
        6: _numbered("P", cumulative_payoffs(run.trace, index, 0)),
        7: _numbered("Q", cumulative_payoffs(run.trace, index, 1)),
        8: {"lower sum": lower * play, "upper sum": upper * play, "lower": lower, "upper": upper},
        9: _numbered("x", x),
        10: _numbered("y", y),
    }
    for number, cells in tables.items():
        row: dict[str, object] = {"run": run.name, "play": play}
        if number in (6, 7):
            letter = "PQ"[number - 6]
            flag = "" if best[letter] == chosen[letter] else f"not a best reply: {best[letter]} is"
            row |= {"choices": ", ".join(chosen.values())} | cells | {"flag": flag}
        else:
            row |= cells | ({"exact value": run.value} if number == 8 else {})
        outputs.tables[f"nim_table_{number}"].append(row)
        if run.in_paper:
            outputs.add(f"Table {number}, {'primed' if run.prime else 'unprimed'}, play {play}", cells)
    if run.in_paper:
        outputs.add(f"choices, play {play}", {letter + run.prime: text for letter, text in best.items()})


def _bounds(run: ShownRun, index: int) -> tuple[Fraction, Fraction]:
    bounds = run.trace.certificate(index).bounds
    assert bounds
    return bounds


def _numbered(letter: str, values: Iterable[Fraction]) -> dict[str, object]:
    return {f"{letter}{k}": value for k, value in enumerate(values, 1)}


def _conclusion(outputs: Outputs, run: ShownRun) -> None:
    lowers, uppers = zip(*(_bounds(run, index) for index in range(len(run.trace.iterations))))
    name = f"v{run.prime}"
    outputs.tables["nim_conclusion"].append(
        {
            "run": run.name,
            "of": name,
            "best lower": max(lowers),
            "best upper": min(uppers),
            "exact value": run.value,
        }
    )
    if run.in_paper:
        outputs.add("conclusion", {name: run.value})
