"""A game of states as a `Game`, as a template in parameters, and written out as a tree.

`StateGame` adds describing, drawing and storing to the data in `structure`. `unfolded` gives the tree of a
game without cycles, for the concepts and formulas that need a matrix or a tree.
"""

import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import ClassVar, NamedTuple, Self

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import CheckError, InputError, LimitError, at
from matrixgames.core.formula import Term
from matrixgames.documents.blocks import Block, Figure, count, paragraph
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line
from matrixgames.documents.scene import Scene
from matrixgames.games.choices import Profile
from matrixgames.games.game import Game
from matrixgames.games.states import picture
from matrixgames.games.states.graph import END
from matrixgames.games.states.structure import Branches, States, require_discount
from matrixgames.games.templates.template import Template, TreeTemplate, Values, evaluated
from matrixgames.games.trees.structure import Lottery, fault
from matrixgames.games.trees.tree import GameTree, TreeBuilder

_ARRAYS = ("state_menus", "cell_lotteries", "targets")


@dataclass(frozen=True, eq=False, repr=False)
class StateGame(States, Game):
    """A zero-sum stochastic game: each state is a matrix game whose cells lead to other states."""

    kind: ClassVar = "states"
    noun: ClassVar = "a game of states"
    explicit_kind: ClassVar = "tree"

    def __repr__(self) -> str:
        return f"StateGame({count(len(self.states), 'state')}, players={self.players!r})"

    def explicit(self) -> GameTree:
        return unfolded(self)

    def even_share(self, sign: int = 1) -> Fraction | None:
        has_baseline = any(reward < 0 for lottery in self.lotteries for reward in lottery.rewards)
        return exact.ZERO if has_baseline else None

    def extent(self, sum_kind: str) -> str:
        discount = f", with a discount of {exact.as_typed(self.discount)}" if self.discount < 1 else ""
        return f"{sum_kind} game of {count(len(self.states), 'state')}{discount}"

    def blocks(self) -> Iterator[Block]:
        yield from self.introduction()
        yield self.figure() if self.fits_a_page else paragraph("It is too large to draw here.")

    @property
    def fits_a_page(self) -> bool:
        """Whether its picture is small enough for a page."""
        return (
            len(self.states) <= picture.STATES_ON_A_PAGE and len(self.targets) <= picture.BRANCHES_ON_A_PAGE
        )

    def figure(self, profile: Profile | None = None) -> Figure:
        """Return its picture with a caption."""
        caption = line("Each box is a state, with a line for each way to leave it.")
        return Figure(partial(self.picture, profile), caption)

    def drawable(self) -> Self:
        limits.require("states to draw", len(self.states), picture.MOST_STATES)
        limits.require("branches to draw", len(self.targets), picture.MOST_BRANCHES)
        return self

    def picture(self, profile: Profile | None = None, mathematics: bool = False) -> Scene:
        return picture.picture(self, profile, mathematics)

    def records(self) -> Iterator[Row]:
        """Give a record for each branch."""
        graph, names = self.written_graph, self.state_names
        for cell, state in enumerate(graph.cell_states.tolist()):
            actions, *numbers = self.lottery(cell)
            where = {"state": names[state], **dict(zip(("row", "column"), self.cell_actions(cell)))}
            for action, probability, reward, target in zip(
                actions or [None], *numbers, graph.cell_targets(cell)
            ):
                goto = None if target == END else names[target]
                yield where | {"chance": action, "probability": probability, "reward": reward, "goto": goto}

    def stored(self) -> Row:
        rules = {"states": self.state_names, "menus": self.menus, "lotteries": self.lotteries}
        arrays = {name: getattr(self, name).tolist() for name in _ARRAYS}
        document = {"discount": self.discount} | rules | arrays
        return {"rules": json.dumps(document, default=exact.to_text, separators=(",", ":"))}

    @classmethod
    def restored(cls, row: Row) -> Self:
        rules = json.loads(row["rules"])
        game = cls(
            states=rules["states"],
            menus=[(tuple(rows), tuple(columns)) for rows, columns in rules["menus"]],
            lotteries=[
                Branches(tuple(actions), *(tuple(map(exact.from_text, texts)) for texts in numbers))
                for actions, *numbers in rules["lotteries"]
            ],
            **{name: np.array(rules[name], dtype=np.int32) for name in _ARRAYS},
            discount=exact.from_text(rules["discount"]),
            players=tuple(row["players"]),
            title=row["title"],
        )
        graph = game.written_graph
        sizes = len(graph), graph.cell_starts[-1], graph.branch_starts[-1]
        has_targets = END <= game.targets.min() <= game.targets.max() < len(graph)
        if sizes != (len(game.states), len(game.cell_lotteries), len(game.targets)) or not has_targets:
            raise CheckError("the game's states, cells and branches do not fit each other")
        _require_probabilities(game)
        return game


@dataclass(frozen=True, eq=False)
class StatesTemplate(Template):
    """A game of states whose numbers are formulas in parameters."""

    structure: States  # its probabilities, rewards and discount are terms

    @cached_property
    def names(self) -> frozenset[str]:
        return self.structure.names

    def substituted(self, values: Mapping[str, Term]) -> "StatesTemplate":
        return StatesTemplate(self._structure(values))

    def zero_sum(self, player: int) -> "StatesTemplate":
        return StatesTemplate(self.structure.zero_sum(player))

    def at(self, values: Values) -> StateGame:
        return _game(self._structure(values))

    def unfolded(self) -> TreeTemplate:
        """Return the template of its tree, if it has no cycle."""
        return TreeTemplate(unfolded(self.structure))

    def _structure(self, values: Mapping[str, Term]) -> States:
        old = self.structure
        chances, rewards = zip(*(lottery[1:] for lottery in old.lotteries))
        chances = evaluated(chances, values, lambda k: f"{old.lottery_place(k)}: a probability")
        rewards = evaluated(rewards, values, lambda k: f"{old.lottery_place(k)}: a payoff")
        ((discount,),) = evaluated([[old.discount]], values, lambda _: "the discount")
        lotteries = [
            Branches(lottery.actions, *terms) for lottery, *terms in zip(old.lotteries, chances, rewards)
        ]
        made = replace(old, lotteries=lotteries, discount=discount)
        _require_probabilities(made)
        return made


def game_or_template(structure: States) -> StateGame | StatesTemplate:
    """Return the game, or its template if it still has parameters."""
    return StatesTemplate(structure) if structure.names else _game(structure)


def _game(structure: States) -> StateGame:
    return StateGame(**{field.name: getattr(structure, field.name) for field in fields(structure)})


def _require_probabilities(game: States) -> None:
    """Refuse a wrong discount or lottery, as putting in parameters or reading a stored game may give."""
    require_discount(game.discount)
    for number, (actions, probabilities, _) in enumerate(game.lotteries):
        if cause := fault(Lottery(actions or ("",), probabilities)):
            with at(game.lottery_place(number)):
                raise InputError(cause)


# A game of states without cycles, written out as a tree with a node for each way to reach a state.


class _Step(NamedTuple):
    """A state or a cell that is still to be added, below a node of the tree."""

    parent: int | None
    paid: Fraction  # on the way to it
    weight: Fraction  # of its own payoffs
    state: int = END
    cell: int | None = None


def unfolded(game: States) -> GameTree:
    """Write the game as a tree. Where both choose at once, the second player follows without seeing."""
    graph = game.written_graph
    if graph.is_on_cycle.any():
        cycle = game.cycle_name(graph.cycle(graph.is_on_cycle))
        raise InputError(f"this needs the game as a tree, and it is none, since it has the cycle {cycle}")
    if _is_too_large(game):
        raise LimitError(f"this needs the game as a tree, which would have over {limits.TREE_NODES:,} nodes")
    tree, visits = TreeBuilder(), itertools.count()
    stack = [_Step(None, exact.ZERO, exact.ONE, state=0)]
    while stack:
        step = stack.pop()
        if step.cell is not None:
            stack += reversed(_add_cell(game, tree, step, step.cell))
        elif step.state != END:
            stack += reversed(_add_state(game, tree, step, next(visits)))
        else:
            _attached(tree, step.parent, tree.leaf([step.paid, -step.paid]))
    return tree.finish(game.players, game.title)


def _add_state(game: States, tree: TreeBuilder, step: _Step, visit: int) -> list[_Step]:
    """Add the players' moves in one visit to a state, and return the steps to its cells."""
    name, parents = str(game.states[step.state]), [step.parent]
    for player, actions in enumerate(game.menu(step.state)):
        if actions:
            infoset = tree.infoset(player, visit, name, actions)
            nodes = [_attached(tree, parent, tree.decision(player, infoset)) for parent in parents]
            parents = [node for node in nodes for _ in actions]
    cells = game.written_graph.cells(step.state)
    return [_Step(parent, step.paid, step.weight, cell=cell) for parent, cell in zip(parents, cells)]


def _add_cell(game: States, tree: TreeBuilder, step: _Step, cell: int) -> list[_Step]:
    """Add the cell's chance move, if it has one, and return the steps along its branches."""
    actions, probabilities, rewards = game.lottery(cell)
    parent = _attached(tree, step.parent, tree.chance(actions, probabilities)) if actions else step.parent
    return [
        _Step(parent, step.paid + step.weight * reward, step.weight * game.discount, state=target)
        for target, reward in zip(game.written_graph.cell_targets(cell), rewards)
    ]


def _attached(tree: TreeBuilder, parent: int | None, node: int) -> int:
    if parent is not None:
        tree.attach(parent, node)
    return node


def _is_too_large(game: States) -> bool:
    graph, sizes = game.written_graph, {END: 1}
    for state in graph.components.states.tolist():
        rows, columns = game.menu(state)
        size = (1 if rows else 0) + ((len(rows) or 1) if columns else 0)
        for cell in graph.cells(state):
            size += bool(game.lottery(cell).actions) + sum(map(sizes.__getitem__, graph.cell_targets(cell)))
        if size > limits.TREE_NODES:
            return True
        sizes[state] = size
    return False
