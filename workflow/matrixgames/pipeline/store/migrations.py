"""How the earlier formats differ from the present one. `Folder` applies this as it reads.

Format 1 kept a tree in one cell, and an answer only in its derived tables. Formats 2 and 3 had fewer keys,
tables and columns. Up to format 3 there was no manifest and no status `conditional`. A tree that was solved
in its normal form was stored so, with mixed strategies. The prior of a game from records was ties.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import cast

import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.checks.candidate import Candidate
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.families import sources
from matrixgames.formats.options import ReadOptions
from matrixgames.games.choices import Profile
from matrixgames.games.forms import ExplicitGame, explicit
from matrixgames.games.game import Game
from matrixgames.games.trees.tree import GameTree, TreeBuilder
from matrixgames.pipeline import targets
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import answers as stored_answers
from matrixgames.pipeline.store import games, schema
from matrixgames.pipeline.store.games import StoredGame

ByCase = Mapping[str, Sequence[Row]]
# The format in which a table first appeared, if that was after format 1.
FIRST_FORMATS = {"nodes": 2, "answers": 2, "learning": 2, "learning_medians": 2, "ratings": 3, "states": 3}
# Columns of words, which an earlier release may have chosen otherwise.
WORDINGS = ("proof", "basis", "name", "dynamic")
_LATER_KEYS: Row = {
    **dict.fromkeys(("game", "file", "zero_sum_on", "time_limit", "play", "published")),
    **dict.fromkeys(("inputs", "cases_file", "measures")),
    **{"formulas": [], "cases": [], "swept_options": [], "headings": {}, "tables": {}},
    **{"exact": True, "figures": list(targets.FIGURE_FORMATS), "explain": False, "optional": False},
}


def experiment(old: Row, version: int) -> Experiment:
    """Return the experiment with each later key at its default."""
    keys = asdict(ReadOptions()) | _LATER_KEYS | old
    if version == 1:
        is_square = keys["game"] == "find-the-square" and keys["form"] == "natural"
        options = {key: keys.pop(key, None) for key in ("all", "method", "search")}
        del options["all" if is_square else "search"]
        keys["concept"] = {"find-the-square" if is_square else "nash": options}
    return cast(Experiment, keys)


def has_table(name: str, old: Experiment, version: int) -> bool:
    """Tell whether a release of this format wrote a table that the experiment has today."""
    is_first_nash = name == "nash" == next(iter(old["concept"]))
    return version >= FIRST_FORMATS.get(name, 1) and not is_first_nash


def as_stored(derived: pa.Table, stored: pa.Table) -> pa.Table:
    """Turn a table that today's checks give into what an earlier release stored of it."""
    derived = derived.select([name for name in derived.column_names if name in stored.column_names])
    if "status" in derived.column_names and "trusts" in derived.column_names:
        statuses = pc.replace_substring(derived["status"], "conditional", "exact")
        derived = derived.set_column(derived.column_names.index("status"), "status", statuses)
    return derived


def run_errors(summary: Iterable[Row]) -> dict[str, str]:
    """Return the error of each case's learning run in format 1, which had it only in the summary's text."""
    return {row["case"]: f"; {row['error'] or ''}".partition("; play: ")[2] for row in summary}


def game(old: Row) -> StoredGame:
    """Migrate a row of `games` from format 1."""
    if old["error"]:
        return games.stored(old["case"], None, old["error"])
    if old["kind"] == "square":
        made = sources.of_family("find-the-square").game({key: old[key] for key in ("n", "win", "lose")})
    else:
        made = _tree(old) if old["kind"] == "tree" else StoredGame(old | {"rules": None}).game()
    return games.stored(old["case"], made)


def _tree(old: Row) -> GameTree:
    tree = TreeBuilder()
    for key, infoset in enumerate(old["infosets"]):
        tree.infoset(infoset["player"] - 1, key, infoset["name"], tuple(infoset["actions"]))
    for index, node in enumerate(old["nodes"]):
        if node["payoffs"]:
            tree.leaf(list(map(exact.from_text, node["payoffs"])), node["label"])
        elif node["probabilities"]:
            tree.chance(
                tuple(node["actions"]), list(map(exact.from_text, node["probabilities"])), node["label"]
            )
        else:
            tree.decision(node["player"] - 1, node["infoset"], node["label"])
        for child in node["children"]:
            tree.attach(index, child)
    return tree.finish((old["players"][0], old["players"][1]), old["title"])


def traces(old: pa.Table, experiment: Experiment) -> pa.Table:
    """Add the columns that name a run, of which format 1 had only one."""
    names = {
        "run": experiment["play"]["method"] if isinstance(experiment["play"], dict) else None,
        "run_seed": 0,
    }
    for field in schema.TRACES:
        if field.name not in old.column_names:
            old = old.append_column(field, pa.array([names.get(field.name)] * len(old), field.type))
    return old


def answers(
    experiment: Experiment,
    stored: Iterable[StoredGame],
    summary: ByCase,
    strategies: ByCase,
    evidence: ByCase,
) -> Iterator[Row]:
    """Rebuild the rows of `answers` from the tables of format 1."""
    (concept,) = experiment["concept"]
    for stored_game in stored:
        for row in summary[stored_game.case]:
            # The summary has the errors of solving and of playing in one cell.
            error = f"; {row['error'] or ''}".partition("; play: ")[0].removeprefix("; ") or None
            answer = {
                "case": stored_game.case,
                "concept": concept,
                "runtime_s": row["runtime_s"],
                "error": error,
            }
            if row["status"] == "failed":
                yield answer | {"candidate": None}
                continue
            try:
                candidate = _candidate(
                    stored_game.game(), row, strategies[stored_game.case], bool(evidence[stored_game.case])
                )
            except CheckError as fault:
                raise CheckError(f"{stored_game.case}: {fault}") from None
            yield answer | {"candidate": stored_answers.to_text(candidate)}


def _candidate(game: Game, row: Row, strategies: Sequence[Row], is_proved: bool) -> Candidate:
    if row.get("colouring"):
        evidence = {"colouring": row["colouring"], "solver_bound": row.get("solver_bound")}
        return Candidate(
            row["method"], evidence=evidence | {"to_beat": row["best_found"] if is_proved else None}
        )
    made = explicit(game)
    if bound := _profiles(made, "bound", strategies):
        return Candidate(row["method"], bound, complete=False)
    profiles = _profiles(made, "equilibrium", strategies)
    minimax = _profiles(made, "security", strategies)
    if not any(made.infosets):  # nobody ever moves, so there were no rows to store
        nothing: Profile = ((), ())
        profiles, minimax = (nothing,), (nothing, nothing) if made.total is None else ()
    return Candidate(
        row["method"], profiles, {"security": minimax}, complete=row.get("complete") is not False
    )


def _profiles(made: ExplicitGame, role: str, rows: Sequence[Row]) -> tuple[Profile, ...]:
    positions = [
        {
            key: index
            for index, key in enumerate(
                (infoset.name, action) for infoset in infosets for action in infoset.actions
            )
        }
        for infosets in made.infosets
    ]
    profiles: dict[int, list[list]] = {}
    for row in rows:
        if row["role"] == role:
            player = row["player"] - 1
            if (position := positions[player].get((row["infoset"], row["strategy"]))) is None:
                raise CheckError(f"the game has no strategy {row['strategy']!r}")
            if row["number"] not in profiles:
                profiles[row["number"]] = [[exact.ZERO] * len(actions) for actions in positions]
            profiles[row["number"]][player][position] += exact.from_text(row["probability_exact"])
    return tuple((tuple(profiles[number][0]), tuple(profiles[number][1])) for number in sorted(profiles))
