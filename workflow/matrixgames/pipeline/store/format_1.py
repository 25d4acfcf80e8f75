"""The migration from format 1, which kept a tree in one cell, and an answer only in its derived tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pyarrow as pa

from matrixgames.checks.candidate import Candidate
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.families import sources
from matrixgames.games.choices import Profile
from matrixgames.games.forms import ExplicitGame, explicit
from matrixgames.games.game import Game
from matrixgames.games.trees.tree import GameTree, TreeBuilder
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import answers as stored_answers
from matrixgames.pipeline.store import games, schema
from matrixgames.pipeline.store.games import StoredGame

ByCase = Mapping[str, Sequence[Row]]
_DEFAULTS: Row = dict.fromkeys(("game", "file", "zero_sum_on", "time_limit", "play"))
_DEFAULTS |= {"formulas": [], "explain": False}


def experiment(old: Row) -> Row:
    """Return the keys as format 2 has them."""
    if old.get("game") == "find-the-square" and old["form"] == "natural":
        concept = {"find-the-square": {"method": old["method"], "search": old["search"]}}
    else:
        concept = {"nash": {"all": old["all"], "method": old["method"]}}
    kept = {key: value for key, value in old.items() if key not in ("all", "method", "search")}
    return _DEFAULTS | kept | {"concept": concept}


def game(old: Row) -> StoredGame:
    if old["error"]:
        return games.stored(old["case"], None, old["error"])
    if old["kind"] == "square":
        made = sources.of_family("find-the-square").game({key: old[key] for key in ("n", "win", "lose")})
    else:
        made = _tree(old) if old["kind"] == "tree" else StoredGame(old | {"rules": None}).game()
    return games.stored(old["case"], made)


def _tree(old: Row) -> GameTree:
    tree = TreeBuilder()
    for key, one in enumerate(old["infosets"]):
        tree.infoset(one["player"] - 1, key, one["name"], tuple(one["actions"]))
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


def traces(old: pa.Table, own: Experiment) -> pa.Table:
    """Add the columns that name a run, of which format 1 had only one."""
    names = {"run": own["play"]["method"] if isinstance(own["play"], dict) else None, "run_seed": 0}
    for field in schema.TRACES:
        if field.name not in old.column_names:
            old = old.append_column(field, pa.array([names.get(field.name)] * len(old), field.type))
    return old


def answers(
    own: Experiment, stored: Iterable[StoredGame], summary: ByCase, strategies: ByCase, evidence: ByCase
) -> Iterator[Row]:
    (concept,) = own["concept"]
    for one in stored:
        for row in summary[one.case]:
            # The summary has the errors of solving and of playing in one cell.
            error = f"; {row['error'] or ''}".partition("; play: ")[0].removeprefix("; ") or None
            answer = {"case": one.case, "concept": concept, "runtime_s": row["runtime_s"], "error": error}
            if row["status"] == "failed":
                yield answer | {"candidate": None}
                continue
            try:
                candidate = _candidate(one.game(), row, strategies[one.case], bool(evidence[one.case]))
            except CheckError as fault:
                raise CheckError(f"{one.case}: {fault}") from None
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
        {key: index for index, key in enumerate((one.name, action) for one in own for action in one.actions)}
        for own in made.infosets
    ]
    found: dict[int, list[list]] = {}
    for row in rows:
        if row["role"] == role:
            player = row["player"] - 1
            if (position := positions[player].get((row["infoset"], row["strategy"]))) is None:
                raise CheckError(f"the game has no strategy {row['strategy']!r}")
            if row["number"] not in found:
                found[row["number"]] = [[exact.ZERO] * len(own) for own in positions]
            found[row["number"]][player][position] += exact.from_text(row["probability_exact"])
    return tuple((tuple(found[number][0]), tuple(found[number][1])) for number in sorted(found))
